//! Where a true launch leads: into a contest, or first to the teacher's choice of one.

use serde_json::json;
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_people::accounts::{Directory, open_session};
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Error, Result};

use crate::keys::{digest, random_secret};
use crate::launch::used;
use crate::message::{Message, Role};
use crate::registration::PlatformRow;
use crate::{Addresses, Platforms, courses, enrolment, http};

/// What a browser that holds a launch's ticket can do next.
pub struct Arrival {
    /// That of its login.
    pub nonce: String,
    /// As the platform names them, or blank.
    pub person: String,
    pub course: String,
    pub step: Step,
}

pub enum Step {
    /// Into the contest of this name.
    Enter(String),
    /// A teacher must say which contest this is. These are the slugs and names of those that they
    /// need no key for.
    Choose(Vec<(String, String)>),
}

/// A contest that a teacher adds to a course.
pub enum Choice {
    Key(String),
    /// The slug of one that [`Step::Choose`] has offered.
    Own(String),
}

/// A form for the browser to take back to the platform.
pub struct DeepLink {
    pub contest: String,
    pub address: String,
    pub token: String,
}

pub struct Entered {
    pub session: String,
    pub slug: String,
    pub is_staff: bool,
}

/// A launch whose ticket is not spent.
pub(crate) struct Launch {
    nonce: String,
    pub platform: PlatformRow,
    pub message: Message,
    pub role: Role,
}

impl Launch {
    /// It is held until the transaction ends.
    async fn find(db: &mut PgConnection, ticket: &str) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT nonce, platform_id, message FROM launches WHERE ticket = $1 AND expires_at > now() FOR UPDATE",
        );
        let found = query.bind(digest(ticket)).fetch_optional(&mut *db).await?;
        let (nonce, platform_id, message): (_, _, String) = found.ok_or_else(used)?;
        let message: Message = serde_json::from_str(&message).map_err(Error::internal)?;
        let role = Role::of(&message.roles).ok_or(Error::LaunchRefused(cause!(
            "launch-role",
            "you are neither a student nor a teacher in this course"
        )))?;
        Ok(Self { nonce, platform: PlatformRow::find(db, platform_id).await?, message, role })
    }

    async fn spend(&self, db: &mut PgConnection) -> Result<()> {
        let query = sqlx::query("UPDATE launches SET ticket = NULL, message = '' WHERE nonce = $1");
        query.bind(&self.nonce).execute(db).await?;
        Ok(())
    }

    /// The course that its link leads to, and that course's contest.
    async fn course(&self, db: &mut PgConnection) -> Result<Option<(i64, ContestRow)>> {
        let Some(link) = self.message.link.as_ref().filter(|_| self.message.deep_linking.is_none())
        else {
            return Ok(None);
        };
        let query = sqlx::query_as(
            "SELECT k.id, slug FROM courses k JOIN contests c ON c.id = contest_id
             WHERE (platform_id, deployment, context) = ($1, $2, $3) AND ($4 = ANY(links) OR slug = $5)
             ORDER BY (slug = $5) IS TRUE DESC LIMIT 1",
        );
        let query = query.bind(self.platform.shown.id).bind(&self.message.deployment);
        let slug = self.message.slug().filter(|slug| stallmanite_ground::text::is_slug(slug));
        let query = query.bind(self.message.context_id()).bind(&link.id).bind(slug);
        let Some((id, slug)): Option<(i64, String)> = query.fetch_optional(&mut *db).await? else {
            return Ok(None);
        };
        Ok(Some((id, ContestRow::unguarded(db, &slug).await?)))
    }

    fn require_teacher(&self) -> Result<()> {
        let early =
            cause!("launch-early", "your teacher has not yet chosen the contest for this link");
        if self.role == Role::Staff { Ok(()) } else { Err(Error::LaunchRefused(early)) }
    }

    /// The contests that this course has already, and those that the teacher's account runs by some
    /// other right than a platform's word.
    async fn own_contests(&self, db: &mut PgConnection) -> Result<Vec<(String, String)>> {
        let query = sqlx::query_as(
            "SELECT slug, name FROM contests c WHERE archived_at IS NULL AND (
                 id IN (SELECT contest_id FROM courses WHERE (platform_id, deployment, context) = ($1, $2, $3))
                 OR EXISTS (
                     SELECT FROM identities i JOIN users u ON u.id = user_id WHERE (issuer, subject) = ($4, $5)
                     AND (admin OR u.id IN (SELECT user_id FROM members WHERE contest_id = c.id AND staff)
                          AND NOT EXISTS (SELECT FROM course_members m JOIN courses k ON k.id = course_id
                                          WHERE contest_id = c.id AND m.subject = $5 AND appointed))))
             ORDER BY id DESC LIMIT 100",
        );
        let query = query.bind(self.platform.shown.id).bind(&self.message.deployment);
        let query = query.bind(self.message.context_id()).bind(&self.platform.realm);
        Ok(query.bind(&self.message.sub).fetch_all(db).await?)
    }
}

impl Platforms {
    pub async fn arrival(&self, ticket: &str) -> Result<Arrival> {
        let mut db = self.db.connection().await?;
        let launch = Launch::find(&mut db, ticket).await?;
        let step = match launch.course(&mut db).await? {
            Some((_, contest)) => Step::Enter(contest.name),
            None => {
                launch.require_teacher()?;
                Step::Choose(launch.own_contests(&mut db).await?)
            }
        };
        let person = launch.message.person(&launch.platform.realm);
        let person = person.name.or(person.email).unwrap_or_default();
        Ok(Arrival { course: launch.message.course_title(), nonce: launch.nonce, person, step })
    }

    /// Adds a contest to the launch's course. If the platform asked for a link, this gives it, and
    /// spends the ticket.
    pub async fn choose(
        &self,
        ticket: &str,
        choice: Choice,
        origin: &str,
    ) -> Result<Option<DeepLink>> {
        let mut tx = self.db.begin().await?;
        let launch = Launch::find(&mut tx, ticket).await?;
        launch.require_teacher()?;
        let slug = match choice {
            Choice::Key(key) => courses::spend_key(&mut tx, &key).await?,
            Choice::Own(slug) => {
                let own = launch.own_contests(&mut tx).await?;
                own.iter()
                    .any(|(own, _)| *own == slug)
                    .then_some(slug)
                    .ok_or(Error::NotFound("contest"))?
            }
        };
        let contest = ContestRow::unguarded(&mut tx, &slug).await?;
        contest.require_live()?;
        let course_id = courses::add(&mut tx, &contest, &launch).await?;
        courses::note_services(&mut tx, course_id, &launch).await?;
        announce(&mut tx, contest.changed()).await?;
        let Some(asked) = &launch.message.deep_linking else {
            tx.commit().await?;
            return Ok(None);
        };
        let address = http::address(&asked.deep_link_return_url).map_err(Error::LaunchRefused)?;
        let out_of = sqlx::query_scalar(
            "SELECT coalesce(nullif(sum(marks), 0), 100) FROM milestones WHERE contest_id = $1",
        );
        let out_of: f64 = out_of.bind(contest.id).fetch_one(&mut *tx).await?;
        launch.spend(&mut tx).await?;
        tx.commit().await?;
        let mut claims = json!({
            "iss": launch.platform.shown.client_id,
            "aud": launch.platform.shown.issuer,
            "nonce": random_secret()?,
            "https://purl.imsglobal.org/spec/lti/claim/message_type": "LtiDeepLinkingResponse",
            "https://purl.imsglobal.org/spec/lti/claim/version": "1.3.0",
            "https://purl.imsglobal.org/spec/lti/claim/deployment_id": launch.message.deployment,
            "https://purl.imsglobal.org/spec/lti-dl/claim/content_items": [{
                "type": "ltiResourceLink",
                "title": contest.name,
                "url": Addresses::at(origin).launch,
                "custom": {"contest": slug},
                "lineItem": {"label": contest.name, "scoreMaximum": out_of, "resourceId": slug},
                "window": {"targetName": "_blank"},
            }],
        });
        if let Some(data) = &asked.data {
            claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] = data.clone();
        }
        Ok(Some(DeepLink {
            contest: contest.name,
            address: address.into(),
            token: self.sign(claims).await?,
        }))
    }

    /// Spends the ticket: its holder is enrolled, and gets a session.
    pub async fn enter(&self, ticket: &str) -> Result<Entered> {
        let mut tx = self.db.begin().await?;
        let launch = Launch::find(&mut tx, ticket).await?;
        let (course_id, contest) = launch.course(&mut tx).await?.ok_or_else(used)?;
        let person = launch.message.person(&launch.platform.realm);
        let account = Directory::new(&person.issuer).admit(&mut tx, &person).await?;
        courses::note_services(&mut tx, course_id, &launch).await?;
        enrolment::note_visit(&mut tx, course_id, &person.subject, launch.role).await?;
        let Some((user_id, _)) = account else {
            announce(&mut tx, contest.changed()).await?;
            tx.commit().await?;
            return Err(Error::SignOnWaits);
        };
        let session = open_session(&mut tx, user_id).await?;
        launch.spend(&mut tx).await?;
        tx.commit().await?;
        self.give_roles(course_id, &contest, Some(&person.subject)).await?;
        Ok(Entered { session, slug: contest.slug, is_staff: launch.role == Role::Staff })
    }
}
