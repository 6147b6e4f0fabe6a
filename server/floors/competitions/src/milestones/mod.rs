//! Milestones: every entry against the same opponents on the same seeds, for practice and for marks.

mod results;
mod schedule;

use std::collections::BTreeSet;

use chrono::Utc;
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_entries::bots::{self, BotRow, Entrant, NewVersion, entrants_changed};
use stallmanite_entries::entries::hold_entry;
use stallmanite_ground::changes::announce;
use stallmanite_ground::{chance, text};
use stallmanite_people::access::Access;
use stallmanite_people::caller::{ADMIN_ID, Caller, HOUSE_ID};
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Error, Milestone, NewMilestone, Result};

use crate::Competitions;
pub use results::{Results, entries};
pub(crate) use schedule::feed;

/// The columns of the marks that are no milestone's, and whose names none may take.
pub const BEFORE_MILESTONES: [&str; 8] =
    ["login", "real_name", "email", "student_id", "team", "bot", "version", "status"];
pub const TOTAL: &str = "total";
const MOST_SEEDS: u32 = 200;
const MOST_MILESTONES: usize = 30;

#[derive(sqlx::FromRow)]
pub struct MilestoneRow {
    #[sqlx(flatten)]
    pub shown: Milestone,
    /// Versions.
    opponent_ids: Vec<i64>,
    opponent_bot_ids: Vec<i64>,
    practice_seeds: Vec<i64>,
    secret_seeds: Vec<i64>,
}

impl MilestoneRow {
    pub async fn all(db: &mut PgConnection, contest: &ContestRow) -> Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT id, name, marks, pass, min_score, practice_seeds, secret_seeds,
                    cardinality(secret_seeds) AS seeds, opponents AS opponent_ids,
                    ARRAY(SELECT bot_id FROM versions WHERE id = ANY(opponents)) AS opponent_bot_ids,
                    ARRAY(SELECT b.name FROM unnest(opponents) WITH ORDINALITY o (id, place)
                          JOIN versions v USING (id) JOIN bots b ON b.id = v.bot_id
                          ORDER BY place) AS opponents
             FROM milestones WHERE contest_id = $1 ORDER BY id",
        );
        Ok(query.bind(contest.id).fetch_all(db).await?)
    }

    /// Whether a version plays it. Staff's bots may practise, to try a milestone out, but earn no
    /// marks; and no bot plays itself.
    pub fn is_for(&self, entry: &Entrant, secret: bool) -> bool {
        (entry.competes || !secret) && !self.opponent_bot_ids.contains(&entry.bot_id)
    }

    fn seeds(&self, secret: bool) -> &[i64] {
        if secret { &self.secret_seeds } else { &self.practice_seeds }
    }
}

/// Gives a new contest the milestones of another, on fresh seeds. Staff's bots come along, withdrawn.
pub(crate) async fn copy(db: &mut PgConnection, from: &ContestRow, to: &ContestRow) -> Result<()> {
    for old in MilestoneRow::all(db, from).await? {
        let mut opponents = Vec::new();
        for version_id in old.opponent_ids {
            let query = sqlx::query_as(
                "SELECT owner_id, name, sha256 FROM versions v JOIN bots b ON b.id = bot_id
                 WHERE v.id = $1",
            );
            let (owner_id, name, sha256): (i64, String, _) =
                query.bind(version_id).fetch_one(&mut *db).await?;
            let module = stallmanite_entries::store::read(db, sha256).await?;
            // Its author may be a contestant here, so `admin` takes it over.
            let owner_id = if owner_id == HOUSE_ID { HOUSE_ID } else { ADMIN_ID };
            opponents.push(sparring_partner(db, to, owner_id, &name, &module).await?);
        }
        let Milestone { name, seeds, marks, pass, min_score, .. } = old.shown;
        let seeds = seeds.cast_unsigned();
        let new = NewMilestone { name, seeds, marks, pass, min_score, opponents: Vec::new() };
        store(db, to, &new, &opponents).await?;
    }
    Ok(())
}

/// A version that plays at milestones without being on the leaderboard.
async fn sparring_partner(
    db: &mut PgConnection,
    contest: &ContestRow,
    owner_id: i64,
    name: &str,
    module: &[u8],
) -> Result<i64> {
    let bot = sqlx::query_scalar(
        "INSERT INTO bots (contest_id, owner_id, name, name_key, withdrawn, entry_id)
         VALUES ($1, $2, $3, $4, true, $5) RETURNING id",
    );
    let bot = bot.bind(contest.id).bind(owner_id).bind(name).bind(text::fold(name));
    let entry_id = hold_entry(db, contest.id, owner_id).await?;
    let bot_id = bot.bind(entry_id).fetch_one(&mut *db).await?;
    let version = NewVersion::without_source(module, stallmanite_kit::Language::of_module(module));
    bots::add_version(db, bot_id, version, Utc::now()).await
}

/// A house bot may be named as on the command line.
fn bare(typed: &str) -> &str {
    typed.trim().strip_prefix("house:").unwrap_or(typed.trim())
}

async fn opponent(db: &mut PgConnection, contest: &ContestRow, typed: &str) -> Result<i64> {
    let name = bare(typed);
    let bot = BotRow::named(db, contest, name).await?;
    if let Some(bot) = &bot
        && !sqlx::query_scalar::<_, bool>("SELECT competes($1)")
            .bind(bot.entry_id)
            .fetch_one(&mut *db)
            .await?
    {
        return Ok(bot.active_version_id);
    }
    let house = stallmanite_people::packages::house_bots(db, &contest.ruleset).await?;
    if let Some(bot) = house.iter().find(|bot| bot.name == name) {
        return sparring_partner(db, contest, HOUSE_ID, name, &bot.module).await;
    }
    let problem = match bot {
        Some(_) => cause!("contestants-bot", "is a contestant's, not a house bot or staff's own"),
        None => cause!("no-such-opponent", "is neither a house bot nor a bot of this contest"),
    };
    let name = text::quoted(typed);
    Err(Error::invalid("opponents", cause!("named-bot", "{name} {problem}", name, problem)))
}

fn check(new: &NewMilestone, most_opponents: usize) -> Result<()> {
    let distinct: BTreeSet<_> =
        new.opponents.iter().map(|name| text::fold(bare(name).trim())).collect();
    if !(1..=most_opponents).contains(&new.opponents.len()) || distinct.len() < new.opponents.len()
    {
        let rule =
            cause!("opponents", "must name 1 to {most} different bots", most = most_opponents);
        return Err(Error::invalid("opponents", rule));
    }
    if !(1..=MOST_SEEDS).contains(&new.seeds) {
        return Err(Error::outside("seeds", 1, MOST_SEEDS.into()));
    }
    if !(0.0..=1e6).contains(&new.marks) {
        return Err(Error::outside("marks", 0, 1_000_000));
    }
    if new.pass.is_some_and(|pass| !(0.0..1.0).contains(&pass)) {
        return Err(Error::invalid("pass", cause!("share", "must be at least 0 and below 1")));
    }
    if new.min_score.is_some_and(|score| !score.is_finite()) {
        return Err(Error::invalid("min_score", cause!("decimal", "must be a number")));
    }
    Ok(())
}

async fn store(
    db: &mut PgConnection,
    contest: &ContestRow,
    new: &NewMilestone,
    opponents: &[i64],
) -> Result<()> {
    let seeds = || -> Result<Vec<i64>> {
        (0..new.seeds).map(|_| Ok(chance::seed()?.cast_signed())).collect()
    };
    let key = text::fold(&new.name);
    let stored = sqlx::query(
        "INSERT INTO milestones (contest_id, name, name_key, opponents, practice_seeds,
                                 secret_seeds, marks, pass, min_score)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING",
    )
    .bind(contest.id)
    .bind(&new.name)
    .bind(&key)
    .bind(opponents)
    .bind(seeds()?)
    .bind(seeds()?)
    .bind(new.marks)
    .bind(new.pass.or(new.min_score.is_none().then_some(0.5)))
    .bind(new.min_score);
    if key == TOTAL
        || BEFORE_MILESTONES.contains(&&*key)
        || stored.execute(db).await?.rows_affected() == 0
    {
        let taken = cause!("column-taken", "is already the name of a column of the marks");
        return Err(Error::invalid("name", taken));
    }
    Ok(())
}

impl Competitions {
    /// A contest's milestones, oldest first.
    pub async fn milestones(&self, caller: &Caller, slug: &str) -> Result<Vec<Milestone>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        Ok(MilestoneRow::all(&mut db, &contest).await?.into_iter().map(|row| row.shown).collect())
    }

    /// Adds a milestone, which every entry then plays on its practice seeds. For staff.
    pub async fn create_milestone(
        &self,
        caller: &Caller,
        slug: &str,
        mut new: NewMilestone,
    ) -> Result<Milestone> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        new.name = text::line("name", Some(&new.name), 60)?
            .ok_or_else(|| Error::invalid("name", cause!("blank", "must not be blank")))?;
        check(&new, contest.ruleset.game()?.seats().len() - 1)?;
        let mut opponents = Vec::new();
        for name in &new.opponents {
            opponents.push(opponent(&mut tx, &contest, name).await?);
        }
        store(&mut tx, &contest, &new, &opponents).await?;
        let all = MilestoneRow::all(&mut tx, &contest).await?;
        if all.len() > MOST_MILESTONES {
            let most = MOST_MILESTONES;
            let full = cause!("many-milestones", "a contest has at most {most} milestones", most);
            return Err(Error::Conflict(full));
        }
        rule(&mut tx, &contest, "milestone", &new.name, &new.opponents.join(", ")).await?;
        announce(&mut tx, contest.changed()).await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        let mut all = all.into_iter().map(|row| row.shown);
        all.find(|each| each.name == new.name).ok_or(Error::NotFound("milestone"))
    }

    /// Removes a milestone, and its column from the marks. For staff.
    pub async fn delete_milestone(&self, caller: &Caller, slug: &str, id: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        stallmanite_ground::locks::Lock::Ladder.wait(&mut tx, contest.id).await?;
        let query = sqlx::query_scalar(
            "WITH unqueued AS (DELETE FROM queue q USING milestone_matches p, milestones m
                               WHERE q.match_id = p.match_id AND milestone_id = m.id
                                 AND m.id = $2 AND m.contest_id = $1)
             DELETE FROM milestones WHERE contest_id = $1 AND id = $2 RETURNING name",
        );
        let name: Option<String> = query.bind(contest.id).bind(id).fetch_optional(&mut *tx).await?;
        let name = name.ok_or(Error::NotFound("milestone"))?;
        rule(&mut tx, &contest, "milestone_removal", &name, "").await?;
        announce(&mut tx, contest.changed()).await?;
        Ok(tx.commit().await?)
    }
}
