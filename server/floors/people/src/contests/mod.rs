//! Contests: finding, showing, joining and publishing them.

mod ruleset;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_ground::queue::{Batch, Lane};
use stallmanite_ground::text;
use stallmanite_types::MatchKind;
use stallmanite_types::{Change, Contest, Error, Join, Page, Paging, Result, Visibility};

use crate::People;
use crate::access::Access;
use crate::caller::Caller;
pub use ruleset::{Ruleset, engine, engines};

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct ContestRow {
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
    pub late_until: Option<DateTime<Utc>>,
    pub late_penalty: f64,
    pub join_code: Option<String>,
    pub hidden: bool,
    pub bots_per_user: i32,
    pub uploads_per_day: i32,
    pub log_cap_mib: i32,
    pub languages: Option<Vec<String>>,
    pub source_only: bool,
    pub published_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
    pub visibility: Visibility,
    pub show_owners: bool,
    pub team_size: i32,
    pub marking_since: Option<DateTime<Utc>>,
    pub marks_released_at: Option<DateTime<Utc>>,
    pub archived_at: Option<DateTime<Utc>>,
    pub board_revision: i64,
    pub ranked_games: i64,
}

macro_rules! select_contests {
    ($rest:literal) => {
        concat!(
            "SELECT c.*, r.game, r.settings, r.package, p.manifest, n.board_revision, n.ranked_games
             FROM contests c JOIN rulesets r ON r.id = c.ruleset_id
             LEFT JOIN game_packages p ON p.sha256 = r.package
             JOIN contest_counters n ON n.contest_id = c.id ",
            $rest
        )
    };
}

impl ContestRow {
    /// For the server's own work. A call on someone's behalf goes through [`Access`].
    pub async fn unguarded(db: &mut PgConnection, slug: &str) -> Result<Self> {
        sqlx::query_as(select_contests!("WHERE c.slug = $1"))
            .bind(text::is_slug(slug).then_some(slug))
            .fetch_optional(db)
            .await?
            .ok_or(Error::NotFound("contest"))
    }

    /// Holds off other changes to the contest until the transaction ends, and reads it anew.
    pub async fn lock(&self, db: &mut PgConnection) -> Result<Self> {
        let lock = sqlx::query("SELECT FROM contests WHERE id = $1 FOR NO KEY UPDATE");
        lock.bind(self.id).execute(&mut *db).await?;
        Self::unguarded(db, &self.slug).await
    }

    /// Whether the deadline of this entry has passed.
    pub async fn is_over_for(
        db: &mut PgConnection,
        entry_id: i64,
        at: DateTime<Utc>,
    ) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT coalesce($2 > deadline_of($1), false)");
        Ok(query.bind(entry_id).bind(at).fetch_one(db).await?)
    }

    /// The contest's deadline, its extensions and the end of late work, earliest first.
    pub async fn deadlines(&self, db: &mut PgConnection) -> Result<Vec<DateTime<Utc>>> {
        let query = sqlx::query_scalar(
            "SELECT extension FROM entries e WHERE contest_id = $1 AND extension > $2
             AND EXISTS (SELECT FROM authors JOIN users author ON author.id = user_id
                       WHERE entry_id = e.id AND author.deleted_at IS NULL)",
        );
        let mut all = query.bind(self.id).bind(self.deadline).fetch_all(db).await?;
        all.extend(self.deadline.into_iter().chain(self.late_until));
        all.sort();
        Ok(all)
    }

    /// When those who have this deadline can hand in no more, even late.
    pub fn closing_for(&self, deadline: Option<DateTime<Utc>>) -> Option<DateTime<Utc>> {
        deadline.map(|deadline| deadline.max(self.late_until.unwrap_or(deadline)))
    }

    pub async fn last_deadline(&self, db: &mut PgConnection) -> Result<Option<DateTime<Utc>>> {
        Ok(self.deadlines(db).await?.pop())
    }

    pub fn require_live(&self) -> Result<()> {
        self.archived_at.map_or(Ok(()), |_| Err(Error::Archived))
    }

    /// For what would let someone hand in again.
    pub fn require_unpublished(&self) -> Result<()> {
        self.published_at.map_or(Ok(()), |_| {
            Err(Error::Conflict(cause!(
                "published",
                "the modules are published, so the contest cannot open again: anyone could hand one in"
            )))
        })
    }

    /// What `invited` and `disclosed` grant is never taken back. The table `members` explains both.
    pub async fn add_member(
        &self,
        db: &mut PgConnection,
        user_id: i64,
        invited: bool,
        disclosed: bool,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO members AS m (contest_id, user_id, invited, disclosed) VALUES ($1, $2, $3, $4)
             ON CONFLICT (contest_id, user_id) DO UPDATE
             SET invited = m.invited OR $3, disclosed = m.disclosed OR $4
             WHERE $3 > m.invited OR $4 > m.disclosed",
        );
        query.bind(self.id).bind(user_id).bind(invited).bind(disclosed).execute(db).await?;
        Ok(())
    }

    /// Lets whoever sees the contest have a package that it plays, for good.
    pub async fn share_package(&self, db: &mut PgConnection, ruleset: &Ruleset) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO contest_packages SELECT $1, $2 WHERE $2::bytea IS NOT NULL ON CONFLICT DO NOTHING",
        );
        query.bind(self.id).bind(ruleset.package).execute(db).await?;
        Ok(())
    }

    /// The lane for one payer's work of a kind, under the contest's present game.
    pub fn lane(&self, kind: MatchKind, payer_id: i64) -> Result<Lane> {
        let engine =
            if kind == MatchKind::Run { String::new() } else { engine(&self.ruleset.game()?) };
        Ok(Lane { contest_id: self.id, kind, payer_id, engine, is_late: false })
    }

    /// For matches in that lane, under its present settings.
    pub fn batch(&self, kind: MatchKind, payer_id: i64) -> Result<Batch> {
        Ok(Batch { ruleset_id: self.ruleset.id, lane: self.lane(kind, payer_id)? })
    }

    pub fn changed(&self) -> Change {
        Change::Contest { contest: self.slug.clone() }
    }
}

async fn show(db: &mut PgConnection, access: &Access) -> Result<Contest> {
    let query = sqlx::query_as(
        "SELECT count(*), (SELECT count(*) FROM milestones WHERE contest_id = $1),
                (SELECT count(*) FROM queue JOIN matches m ON m.id = match_id
                 WHERE $2 AND failed AND contest_id = $1)
                + (SELECT count(*) FROM crashes JOIN versions v ON v.id = version_id
                   JOIN bots b ON b.id = bot_id WHERE $2 AND contest_id = $1 AND ruleset_id = $3)
         FROM bots WHERE contest_id = $1 AND NOT withdrawn AND NOT disqualified",
    );
    let query = query.bind(access.id).bind(access.is_staff()).bind(access.ruleset.id);
    let (bots, milestones, faults) = query.fetch_one(&mut *db).await?;
    let package = match access.ruleset.package {
        Some(sha256) => Some(crate::packages::show(db, access.caller(), sha256).await?),
        None => None,
    };
    let row = ContestRow::clone(access);
    Ok(Contest {
        bots,
        joined: access.joined(),
        open: access.require_hours(Utc::now()).is_ok(),
        settings: row.ruleset.settings()?.to_json(),
        has_join_code: row.join_code.is_some(),
        join_code: row.join_code.filter(|_| access.is_staff()),
        slug: row.slug,
        name: row.name,
        game: row.ruleset.game,
        description: row.description,
        house_bots: row.house_bots,
        ladder: row.ladder,
        ladder_games: row.ladder_games,
        opens_at: row.opens_at,
        deadline: row.deadline,
        late_until: row.late_until,
        late_penalty: row.late_penalty,
        marks_released_at: row.marks_released_at,
        hidden: row.hidden,
        bots_per_user: row.bots_per_user,
        uploads_per_day: row.uploads_per_day,
        log_cap_mib: row.log_cap_mib,
        published_at: row.published_at,
        ranked_games: row.ranked_games,
        created_at: row.created_at,

        package,
        visibility: row.visibility,
        show_owners: row.show_owners,
        team_size: row.team_size,
        languages: row.languages.clone(),
        source_only: row.source_only,
        archived_at: row.archived_at,
        milestones,
        faults,
        staff: access.is_staff(),
        extension: access.own_deadline().filter(|&own| Some(own) != row.deadline),
    })
}

impl People {
    /// One contest, and the caller's place in it.
    pub async fn contest(&self, caller: &Caller, slug: &str) -> Result<Contest> {
        let mut db = self.db.connection().await?;
        let access = Access::to(&mut db, caller, slug).await?;
        show(&mut db, &access).await
    }

    /// Refuses all but a contest's staff. Every call checks for itself; this refuses before a body
    /// is read.
    pub async fn require_staff(&self, caller: &Caller, slug: &str) -> Result<()> {
        Access::to(&mut *self.db.connection().await?, caller, slug).await?.require_staff()
    }

    /// The contests that the caller can see, newest first: the archived ones, the others, or all.
    pub async fn contests(
        &self,
        caller: &Caller,
        archived: Option<bool>,
        paging: &Paging,
    ) -> Result<Page<Contest>> {
        let mut db = self.db.connection().await?;
        let rows: Vec<ContestRow> = sqlx::query_as(select_contests!(
            "WHERE c.id < $1 AND sees(c, $3) AND coalesce($4 = (archived_at IS NOT NULL), true)
             ORDER BY c.id DESC LIMIT $2"
        ))
        .bind(paging.cursor()?.unwrap_or(i64::MAX))
        .bind(paging.rows()?)
        .bind(caller.id())
        .bind(archived)
        .fetch_all(&mut *db)
        .await?;
        let Page { items: rows, next } = paging.page(rows, |row| row.id)?;
        let mut items = Vec::new();
        for row in rows {
            if let Some(access) = Access::of(&mut db, caller, row).await? {
                items.push(show(&mut db, &access).await?);
            }
        }
        Ok(Page { items, next })
    }

    /// Lets the caller into a contest. A code is compared without regard to letter case. With a
    /// wrong one, a private contest is still like one that does not exist.
    pub async fn join(&self, caller: &Caller, slug: &str, join: Join) -> Result<Contest> {
        const UNKNOWN: Error = Error::NotFound("contest with this join code");
        let user = caller.user()?;
        let judged = async {
            let mut db = self.db.connection().await?;
            let contest = match ContestRow::unguarded(&mut db, slug).await {
                Err(Error::NotFound(_)) => return Err(UNKNOWN),
                contest => contest?,
            };
            let given = text::fold(join.code.as_deref().unwrap_or_default().trim());
            let right = contest.join_code.as_deref().is_some_and(|code| text::fold(code) == given);
            match Access::of(&mut db, caller, contest.clone()).await? {
                _ if right => Ok(contest),
                Some(access) if access.is_staff() || contest.join_code.is_none() => Ok(contest),
                Some(access) if access.joined() && given.is_empty() => Ok(contest),
                Some(_) => Err(Error::WrongJoinCode),
                None => Err(UNKNOWN),
            }
        };
        let contest = self.guess(&[self.limits.join_codes(&user.login)], judged).await?;
        contest.require_live()?;
        let mut db = self.db.connection().await?;
        contest.add_member(&mut db, user.id, contest.join_code.is_some(), true).await?;
        announce(&mut db, contest.changed()).await?;
        drop(db);
        self.contest(caller, slug).await
    }
}
