//! Contests: finding them, and who may enter when.

mod edit;
mod first_start;
mod ruleset;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;

use crate::changes::announce;
use crate::{Arena, Caller, Change, Contest, Error, Join, Page, Paging, Result, text};
pub(crate) use ruleset::{Ruleset, engine};

#[derive(Debug, Clone, sqlx::FromRow)]
pub(crate) struct ContestRow {
    pub id: i64,
    pub slug: String,
    pub name: String,
    pub description: String,
    #[sqlx(flatten)]
    pub ruleset: Ruleset,
    pub house_bots: bool,
    pub ladder: bool,
    pub ladder_games: i32,
    pub opens_at: Option<DateTime<Utc>>,
    pub deadline: Option<DateTime<Utc>>,
    pub join_code: Option<String>,
    pub hidden: bool,
    pub bots_per_user: i32,
    pub uploads_per_day: i32,
    pub log_cap_mib: i32,
    pub published_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
    pub board_revision: i64,
    pub ranked_games: i64,
}

macro_rules! select_contests {
    ($rest:literal) => {
        concat!(
            "SELECT c.*, r.game, r.settings, n.board_revision, n.ranked_games FROM contests c
             JOIN rulesets r ON r.id = c.ruleset_id
             JOIN contest_counters n ON n.contest_id = c.id ",
            $rest
        )
    };
}

impl ContestRow {
    pub async fn find(db: &mut PgConnection, slug: &str) -> Result<Self> {
        sqlx::query_as(select_contests!("WHERE c.slug = $1"))
            .bind(text::is_slug(slug).then_some(slug))
            .fetch_optional(db)
            .await?
            .ok_or(Error::NotFound("contest"))
    }

    /// Refuses a contestant's change to a bot outside the contest's hours.
    pub fn require_open(&self, caller: &Caller, at: DateTime<Utc>) -> Result<()> {
        match (self.opens_at, self.deadline) {
            _ if caller.is_admin() => Ok(()),
            (Some(opens_at), _) if at < opens_at => Err(Error::NotOpenYet(opens_at)),
            (_, Some(deadline)) if at > deadline => Err(Error::DeadlinePassed(deadline)),
            _ => Ok(()),
        }
    }

    /// Whether its deadline has passed.
    pub fn is_over(&self, at: DateTime<Utc>) -> bool {
        self.deadline.is_some_and(|deadline| at > deadline)
    }

    pub async fn require_joined(&self, db: &mut PgConnection, caller: &Caller) -> Result<()> {
        caller.require_signed_in()?;
        if self.joined(db, caller).await? { Ok(()) } else { Err(Error::JoinRequired) }
    }

    async fn joined(&self, db: &mut PgConnection, caller: &Caller) -> Result<bool> {
        let Some(user_id) = caller.id() else { return Ok(false) };
        if self.join_code.is_none() || caller.is_admin() {
            return Ok(true);
        }
        let query = "SELECT EXISTS (SELECT FROM members WHERE contest_id = $1 AND user_id = $2)";
        Ok(sqlx::query_scalar(query).bind(self.id).bind(user_id).fetch_one(db).await?)
    }

    pub async fn add_member(&self, db: &mut PgConnection, user_id: i64) -> Result<()> {
        let query = sqlx::query("INSERT INTO members VALUES ($1, $2) ON CONFLICT DO NOTHING");
        query.bind(self.id).bind(user_id).execute(db).await?;
        Ok(())
    }

    pub fn changed(&self) -> Change {
        Change::Contest { contest: self.slug.clone() }
    }

    async fn show(self, db: &mut PgConnection, caller: &Caller) -> Result<Contest> {
        let bots = sqlx::query_scalar(
            "SELECT count(*) FROM bots
             WHERE contest_id = $1 AND NOT withdrawn AND NOT disqualified",
        );
        Ok(Contest {
            bots: bots.bind(self.id).fetch_one(&mut *db).await?,
            joined: self.joined(db, caller).await?,
            open: self.require_open(&Caller::stranger(), Utc::now()).is_ok(),
            settings: self.ruleset.settings()?.to_json(),
            has_join_code: self.join_code.is_some(),
            join_code: self.join_code.filter(|_| caller.is_admin()),
            slug: self.slug,
            name: self.name,
            game: self.ruleset.game,
            description: self.description,
            house_bots: self.house_bots,
            ladder: self.ladder,
            ladder_games: self.ladder_games,
            opens_at: self.opens_at,
            deadline: self.deadline,
            hidden: self.hidden,
            bots_per_user: self.bots_per_user,
            uploads_per_day: self.uploads_per_day,
            log_cap_mib: self.log_cap_mib,
            published_at: self.published_at,
            ranked_games: self.ranked_games,
            created_at: self.created_at,
        })
    }
}

impl Arena {
    /// One contest.
    pub async fn contest(&self, caller: &Caller, slug: &str) -> Result<Contest> {
        let mut db = self.connection().await?;
        ContestRow::find(&mut db, slug).await?.show(&mut db, caller).await
    }

    /// The contests, newest first.
    pub async fn contests(&self, caller: &Caller, paging: &Paging) -> Result<Page<Contest>> {
        let mut db = self.connection().await?;
        let rows: Vec<ContestRow> =
            sqlx::query_as(select_contests!("WHERE c.id < $1 ORDER BY c.id DESC LIMIT $2"))
                .bind(paging.cursor()?.unwrap_or(i64::MAX))
                .bind(paging.rows()?)
                .fetch_all(&mut *db)
                .await?;
        let Page { items: rows, next } = paging.page(rows, |row| row.id)?;
        let mut items = Vec::new();
        for row in rows {
            items.push(row.show(&mut db, caller).await?);
        }
        Ok(Page { items, next })
    }

    /// Lets the caller into a contest. A code is compared without regard to letter case.
    pub async fn join(&self, caller: &Caller, slug: &str, join: Join) -> Result<Contest> {
        let user = caller.user()?;
        let contest = ContestRow::find(&mut *self.connection().await?, slug).await?;
        if let Some(code) = contest.join_code.as_deref().filter(|_| !user.admin) {
            let right = text::fold(join.code.unwrap_or_default().trim()) == text::fold(code);
            let judged = async { right.then_some(()).ok_or(Error::WrongJoinCode) };
            self.guess(&[self.0.limits.join_codes(&user.login)], judged).await?;
        }
        let mut db = self.connection().await?;
        contest.add_member(&mut db, user.id).await?;
        contest.show(&mut db, caller).await
    }

    /// Lets anyone download the modules uploaded so far, to verify the games. A contest with no
    /// deadline closes, or a rival's module could be handed in. For admins.
    pub async fn publish(&self, caller: &Caller, slug: &str) -> Result<Contest> {
        caller.require_admin()?;
        let mut tx = self.begin().await?;
        let contest = ContestRow::find(&mut tx, slug).await?;
        let now = Utc::now();
        if contest.deadline.is_some_and(|deadline| deadline > now) {
            let message = cause!(
                "before-deadline",
                "the deadline has not passed: a published module could still be handed in"
            );
            return Err(Error::Conflict(message));
        }
        let query = sqlx::query(
            "UPDATE contests SET published_at = $2, deadline = coalesce(deadline, $2),
                                 opens_at = CASE WHEN opens_at < $2 THEN opens_at END
             WHERE id = $1",
        );
        query.bind(contest.id).bind(now).execute(&mut *tx).await?;
        announce(&mut tx, contest.changed()).await?;
        tx.commit().await?;
        self.contest(caller, slug).await
    }
}
