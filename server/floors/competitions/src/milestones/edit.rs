//! Adding, changing, copying and removing milestones.

use serde_json::json;
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_entries::bots::entrants_changed;
use stallmanite_ground::changes::announce;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::{chance, text};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Error, Milestone, MilestoneChanges, NewMilestone, Result};

use super::{AFTER_MILESTONES, BEFORE_MILESTONES, MilestoneRow, opponents, scheme};
use crate::Competitions;

const MOST_MILESTONES: usize = 30;

/// Gives a new contest the milestones of another, on fresh seeds and with no tournament named.
pub(crate) async fn copy(db: &mut PgConnection, from: &ContestRow, to: &ContestRow) -> Result<()> {
    for old in MilestoneRow::all(db, from).await? {
        let opponents = opponents::copy(db, &old.opponent_ids, to).await?;
        let untied = MilestoneChanges { tournament: Some(None), ..MilestoneChanges::default() };
        store(db, to, None, &scheme::changed(&old.shown, untied), &opponents).await?;
    }
    Ok(())
}

/// Refuses what would not do beside the contest's `others`.
async fn checked(
    db: &mut PgConnection,
    contest: &ContestRow,
    new: NewMilestone,
    others: &[MilestoneRow],
    old: Option<&Milestone>,
) -> Result<NewMilestone> {
    let new = scheme::checked(new, contest.ruleset.game()?.seats().len() - 1)?;
    let (key, names) = (text::fold(&new.name), others.iter().map(|it| &*it.shown.name));
    let mut columns = names.chain(BEFORE_MILESTONES).chain(AFTER_MILESTONES);
    if old.is_none_or(|old| old.name != new.name) && columns.any(|it| text::fold(it) == key) {
        let taken = cause!("column-taken", "is already the name of a column of the marks");
        return Err(Error::invalid("name", taken));
    }
    if new.tournament.is_some() && new.tournament != old.and_then(|old| old.tournament) {
        let query = sqlx::query(
            "SELECT FROM tournaments WHERE (id, contest_id) = ($1, $2) AND status <> 'cancelled'",
        );
        let found = query.bind(new.tournament).bind(contest.id).fetch_optional(db).await?;
        let rule =
            cause!("no-such-tournament", "is not a tournament of this contest, or was cancelled");
        found.ok_or(Error::invalid("tournament", rule))?;
    }
    Ok(new)
}

/// Adds a milestone, or replaces `old` and keeps as many of its seeds as it can.
async fn store(
    db: &mut PgConnection,
    contest: &ContestRow,
    old: Option<&MilestoneRow>,
    new: &NewMilestone,
    opponents: &[i64],
) -> Result<Milestone> {
    let seeds = |secret| -> Result<Vec<i64>> {
        let kept = old.into_iter().flat_map(|old| old.seeds(secret)).map(|&seed| Ok(seed));
        let fresh = std::iter::repeat_with(|| Ok(chance::seed()?.cast_signed()));
        kept.chain(fresh).take(new.seeds as usize).collect()
    };
    let query = sqlx::query_scalar(
        "WITH changed AS (
             UPDATE milestones SET (name, name_key, opponents, practice_seeds, secret_seeds, marks, pass,
                                    min_score, scale, tournament_id, places)
                 = ($3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) WHERE id = $1 RETURNING id),
         added AS (
             INSERT INTO milestones (contest_id, name, name_key, opponents, practice_seeds, secret_seeds,
                                     marks, pass, min_score, scale, tournament_id, places)
             SELECT $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13 WHERE $1 IS NULL RETURNING id)
         TABLE changed UNION ALL TABLE added",
    )
    .bind(old.map(|old| old.shown.id))
    .bind(contest.id)
    .bind(&new.name)
    .bind(text::fold(&new.name))
    .bind(opponents)
    .bind(seeds(false)?)
    .bind(seeds(true)?)
    .bind(new.marks)
    .bind(new.pass)
    .bind(new.min_score)
    .bind(&new.scale)
    .bind(new.tournament)
    .bind(&new.places);
    let id: i64 = query.fetch_one(&mut *db).await?;
    let mut all = MilestoneRow::all(db, contest).await?.into_iter().map(|row| row.shown);
    all.find(|each| each.id == id).ok_or(Error::NotFound("milestone"))
}

/// Forgets a milestone's matches, played or not: `all` of them, or those of seeds that it has no more.
async fn forget_matches(db: &mut PgConnection, id: i64, all: bool) -> Result<()> {
    let query = sqlx::query(
        "WITH forgotten AS (
             DELETE FROM milestone_matches p USING milestones m, versions v
             WHERE m.id = $1 AND milestone_id = m.id AND v.id = p.original_id
               AND ($2 OR NOT CASE WHEN secret THEN seed # seed_mask = ANY(secret_seeds)
                                   ELSE seed = ANY(practice_seeds) END)
             RETURNING match_id)
         DELETE FROM queue WHERE match_id = ANY(ARRAY(TABLE forgotten ORDER BY 1))",
    );
    query.bind(id).bind(all).execute(db).await?;
    Ok(())
}

/// The fields that differ, for the list of rulings.
fn differences(old: &Milestone, new: &Milestone) -> Vec<String> {
    let (old, new) = (json!(old), json!(new));
    let fields = new.as_object().into_iter().flatten().filter(|&(name, value)| old[name] != *value);
    fields.map(|(name, value)| format!("{name}: {} → {value}", old[name])).collect()
}

/// A contest with its milestones, which no one else changes or schedules until the transaction ends.
async fn hold(
    db: &mut PgConnection,
    caller: &Caller,
    slug: &str,
) -> Result<(Access, Vec<MilestoneRow>)> {
    let contest = Access::for_ruling(db, caller, slug).await?;
    Lock::Ladder.wait(db, contest.id).await?;
    let all = MilestoneRow::all(db, &contest).await?;
    Ok((contest, all))
}

fn take(all: &mut Vec<MilestoneRow>, id: i64) -> Result<MilestoneRow> {
    all.extract_if(.., |row| row.shown.id == id).next().ok_or(Error::NotFound("milestone"))
}

async fn tell(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    announce(db, contest.changed()).await?;
    entrants_changed(db, contest.id, &contest.slug).await
}

impl Competitions {
    /// Adds a milestone, which every entry then plays on its practice seeds. For staff.
    pub async fn create_milestone(
        &self,
        caller: &Caller,
        slug: &str,
        new: NewMilestone,
    ) -> Result<Milestone> {
        let mut tx = self.db.begin().await?;
        let (contest, others) = hold(&mut tx, caller, slug).await?;
        let new = checked(&mut tx, &contest, new, &others, None).await?;
        if others.len() >= MOST_MILESTONES {
            let most = MOST_MILESTONES;
            let full = cause!("many-milestones", "a contest has at most {most} milestones", most);
            return Err(Error::Conflict(full));
        }
        let opponents = opponents::freeze(&mut tx, &contest, &new.opponents, &[]).await?;
        let milestone = store(&mut tx, &contest, None, &new, &opponents).await?;
        rule(&mut tx, &contest, "milestone", &new.name, &new.opponents.join(", ")).await?;
        tell(&mut tx, &contest).await?;
        tx.commit().await?;
        Ok(milestone)
    }

    /// Changes a milestone, and keeps the games that still count. For staff.
    pub async fn update_milestone(
        &self,
        caller: &Caller,
        slug: &str,
        id: i64,
        changes: MilestoneChanges,
    ) -> Result<Milestone> {
        let caller = &caller.clone().because(changes.reason.clone());
        let mut tx = self.db.begin().await?;
        let (contest, mut others) = hold(&mut tx, caller, slug).await?;
        let (old, names_opponents) = (take(&mut others, id)?, changes.opponents.is_some());
        let new = scheme::changed(&old.shown, changes);
        let new = checked(&mut tx, &contest, new, &others, Some(&old.shown)).await?;
        let opponents = match names_opponents {
            true => opponents::freeze(&mut tx, &contest, &new.opponents, &old.opponent_ids).await?,
            false => old.opponent_ids.clone(),
        };
        let milestone = store(&mut tx, &contest, Some(&old), &new, &opponents).await?;
        forget_matches(&mut tx, id, opponents != old.opponent_ids).await?;
        let mut changed = differences(&old.shown, &milestone);
        if opponents != old.opponent_ids && milestone.opponents == old.shown.opponents {
            changed.push("opponents".into());
        }
        if !changed.is_empty() {
            rule(&mut tx, &contest, "milestone_change", &new.name, &changed.join(", ")).await?;
            tell(&mut tx, &contest).await?;
        }
        tx.commit().await?;
        Ok(milestone)
    }

    /// Removes a milestone, and its column from the marks. For staff.
    pub async fn delete_milestone(&self, caller: &Caller, slug: &str, id: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let (contest, mut all) = hold(&mut tx, caller, slug).await?;
        let name = take(&mut all, id)?.shown.name;
        forget_matches(&mut tx, id, true).await?;
        sqlx::query("DELETE FROM milestones WHERE id = $1").bind(id).execute(&mut *tx).await?;
        rule(&mut tx, &contest, "milestone_removal", &name, "").await?;
        announce(&mut tx, contest.changed()).await?;
        Ok(tx.commit().await?)
    }
}
