//! A course's people, by the platform's Names and Roles service.

use std::collections::{BTreeMap, HashSet};

use chrono::Utc;
use reqwest::Method;
use serde::Deserialize;
use stallmanite_cause::cause;
use stallmanite_people::accounts::Directory;

use crate::Platforms;
use crate::http::{self, Setback};
use crate::message::{Person, ROSTER_SCOPE, Role};
use crate::sync::Exchange;

const MOST_MEMBERS: usize = 10_000;
const MOST_PAGES: usize = 2_000;
const TEST_STUDENT: &str = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser";

#[derive(Deserialize)]
struct Page {
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    user_id: String,
    #[serde(default)]
    roles: Vec<String>,
    status: Option<String>,
    #[serde(flatten)]
    person: Person,
}

impl Member {
    fn role(&self) -> Option<Role> {
        let is_active = self.status.as_ref().is_none_or(|status| status == "Active");
        Role::of(&self.roles)
            .filter(|_| is_active && !self.roles.iter().any(|it| it == TEST_STUDENT))
    }
}

impl Platforms {
    /// Every page, or nothing: half a roster would look as if the other half had left.
    async fn members(
        &self,
        exchange: &Exchange,
        url: &str,
    ) -> Result<BTreeMap<String, (Role, Person)>, Setback> {
        let token = self.access_token(&exchange.platform.shown, ROSTER_SCOPE).await?;
        let (mut next, mut read, mut members) =
            (Some(http::address(url)?), HashSet::new(), BTreeMap::new());
        while let Some(url) = next {
            if !read.insert(url.clone()) || read.len() > MOST_PAGES || members.len() > MOST_MEMBERS
            {
                let most = MOST_MEMBERS;
                return Err(cause!(
                    "roster-long",
                    "the roster has no end, or more than {most} people",
                    most
                )
                .into());
            }
            let request = self.http.request(Method::GET, url)?.bearer_auth(&token);
            let request = request
                .header("accept", "application/vnd.ims.lti-nrps.v2.membershipcontainer+json");
            let answer = http::send(request).await?;
            for member in answer.json::<Page>()?.members {
                // Someone may be listed once for each of their roles.
                if let Some(role) = member.role() {
                    let known = members.entry(member.user_id).or_insert((role, member.person));
                    known.0 = role.max(known.0);
                }
            }
            next = answer.next()?;
            self.renew_lease(exchange).await?;
        }
        Ok(members)
    }

    pub(crate) async fn read_roster(&self, exchange: &Exchange, url: &str) -> Result<(), Setback> {
        let (started, members) = (Utc::now(), self.members(exchange, url).await?);
        let (realm, mut tx) = (&exchange.platform.realm, self.db.begin().await?);
        let mut directory = Directory::new(realm);
        for (subject, (_, person)) in &members {
            // Of someone nameless, nothing tells whether they have an account. Their launch may.
            let person = person.vouched(realm, subject);
            if person.name.is_some() || person.email.is_some() {
                directory.admit(&mut tx, &person).await?;
            }
        }
        let query = sqlx::query(
            "WITH read AS (UPDATE courses SET roster_read_at = $4 WHERE id = $1),
                  left_it AS (UPDATE course_members SET role = NULL WHERE course_id = $1 AND subject <> ALL($2))
             INSERT INTO course_members (course_id, subject, role) SELECT $1, * FROM unnest($2::text[], $3::text[])
             ON CONFLICT (course_id, subject) DO UPDATE SET role = excluded.role",
        );
        let (subjects, roles): (Vec<_>, Vec<_>) =
            members.into_iter().map(|(subject, (role, _))| (subject, role)).collect();
        query
            .bind(exchange.course.id)
            .bind(subjects)
            .bind(roles)
            .bind(started)
            .execute(&mut *tx)
            .await?;
        Ok(tx.commit().await?)
    }
}
