//! What a platform says in a launch, and of a member of a course.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use stallmanite_types::Vouched;
use url::Url;

pub(crate) const ROSTER_SCOPE: &str =
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly";
pub(crate) const SCORE_SCOPE: &str = "https://purl.imsglobal.org/spec/lti-ags/scope/score";
pub(crate) const LINE_ITEM_SCOPE: &str = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem";

/// What someone is in a course.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub(crate) enum Role {
    Student,
    Staff,
}

impl Role {
    /// Only roles in the course count: an instructor of the institution may be a student in it.
    /// Moodle's rosters have the short names, and Canvas calls an assistant an instructor too.
    pub fn of(roles: &[String]) -> Option<Self> {
        let role = |name: &String| {
            let own = name.strip_prefix("http://purl.imsglobal.org/vocab/lis/v2/membership");
            match own.map_or(&**name, |own| own.trim_start_matches(['#', '/'])).split('#').next()? {
                "Instructor" | "TeachingAssistant" => Some(Self::Staff),
                "Learner" => Some(Self::Student),
                _ => None,
            }
        };
        roles.iter().filter_map(role).max()
    }
}

/// The fields that a launch and a roster share. A platform may withhold any of them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Person {
    name: Option<String>,
    given_name: Option<String>,
    family_name: Option<String>,
    email: Option<String>,
    #[serde(alias = "ext_user_username")]
    preferred_username: Option<String>,
    lis_person_sourcedid: Option<String>,
}

impl Person {
    pub fn vouched(&self, realm: &str, subject: &str) -> Vouched {
        let said = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let parts = [&self.given_name, &self.family_name].into_iter().filter_map(said);
        Vouched {
            issuer: realm.into(),
            subject: subject.into(),
            email: said(&self.email),
            email_verified: false,
            username: said(&self.preferred_username),
            name: said(&self.name).or_else(|| said(&Some(Vec::from_iter(parts).join(" ")))),
            student_id: said(&self.lis_person_sourcedid),
        }
    }
}

/// A course or a link.
#[derive(Serialize, Deserialize)]
pub(crate) struct Place {
    pub id: String,
    pub title: Option<String>,
    pub label: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Grades {
    #[serde(default)]
    pub scope: Vec<String>,
    pub lineitem: Option<String>,
    pub lineitems: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Roster {
    pub context_memberships_url: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DeepLinking {
    pub deep_link_return_url: String,
    pub data: Option<Value>,
}

/// A launch's claims, but for those that the JOSE library checks.
#[derive(Serialize, Deserialize)]
pub(crate) struct Message {
    pub sub: Option<String>,
    pub aud: Value,
    pub azp: Option<String>,
    pub iat: f64,
    pub nonce: Option<String>,
    #[serde(flatten)]
    person: Person,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/message_type")]
    pub kind: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/version")]
    pub version: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/deployment_id")]
    pub deployment: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/roles", default)]
    pub roles: Vec<String>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/context")]
    pub context: Option<Place>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/resource_link")]
    pub link: Option<Place>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/target_link_uri")]
    target: Option<String>,
    // PHP writes an empty object as `[]`, so these three take any JSON.
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/custom", default)]
    custom: Value,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/lis", default)]
    lis: Value,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/ext", default)]
    ext: Value,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint")]
    pub grades: Option<Grades>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice")]
    pub roster: Option<Roster>,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings")]
    pub deep_linking: Option<DeepLinking>,
}

impl Message {
    pub fn person(&self, realm: &str) -> Vouched {
        // Canvas leaves a variable that it cannot fill as it is.
        let said =
            |value: &Value| value.as_str().filter(|it| !it.starts_with('$')).map(str::to_owned);
        let mut person = self.person.vouched(realm, self.sub.as_deref().unwrap_or_default());
        person.username = person.username.or(said(&self.ext["user_username"]));
        person.student_id = person.student_id.or(said(&self.lis["person_sourcedid"]));
        person
    }

    /// The contest that its link names, if it names one.
    pub fn slug(&self) -> Option<String> {
        let in_address = || {
            let target = Url::parse(self.target.as_ref()?).ok()?;
            target.query_pairs().find(|(name, _)| name == "contest").map(|(_, slug)| slug.into())
        };
        self.custom["contest"].as_str().map(str::to_owned).or_else(in_address)
    }

    pub fn context_id(&self) -> &str {
        self.context.as_ref().map_or("", |context| &context.id)
    }

    pub fn course_title(&self) -> String {
        let title = self.context.as_ref().and_then(|it| it.title.as_ref().or(it.label.as_ref()));
        let title = title.map_or(self.context_id(), String::as_str);
        title.chars().filter(|c| !c.is_control()).take(200).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_roles_in_the_course_count() {
        let role = |names: &[&str]| {
            let whole = |name: &&str| name.replace('~', "http://purl.imsglobal.org/vocab/lis/v2/");
            Role::of(&Vec::from_iter(names.iter().map(whole)))
        };
        for staff in
            ["Instructor", "~membership#Instructor", "~membership/Instructor#TeachingAssistant"]
        {
            assert_eq!(role(&["Learner", staff]), Some(Role::Staff), "{staff}");
        }
        for other in [
            "~institution/person#Instructor",
            "~system/person#Administrator",
            "~membership#Mentor",
            "~membership#ContentDeveloper",
        ] {
            assert_eq!(
                (role(&[other]), role(&[other, "~membership#Learner"])),
                (None, Some(Role::Student))
            );
        }
        assert_eq!(role(&["~membership/Learner#Instructor"]), Some(Role::Student));
    }
}
