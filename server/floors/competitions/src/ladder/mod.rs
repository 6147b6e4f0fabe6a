//! The ladder: each active version plays ranked matches until it has its games.

mod bench;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::json;
use sqlx::PgConnection;
use stallmanite_entries::bots::{Entrant, Field};
use stallmanite_formats::{Climber, Estimate, Ladder};
use stallmanite_ground::chance;
use stallmanite_ground::connections::keeping_alive;
use stallmanite_ground::jobs::each;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::queue::{self, NewMatch};
use stallmanite_ground::threads::blocking;
use stallmanite_people::contests::{ContestRow, engine};
use stallmanite_referee::Stream;
use stallmanite_types::MatchKind;
use stallmanite_types::Result;

use crate::Competitions;

/// In Elo points: how far a new version may be from the last.
const ERROR_OF_A_GUESS: f64 = 300.;

impl Competitions {
    /// Tops up the ladders and milestones whose bots have changed or whose matches have ended.
    pub async fn feed_ladders(&self) -> Result<()> {
        let due = "SELECT contest_id FROM contest_counters WHERE ladder_asked > ladder_done";
        let feed = |id: i64| async move {
            let mut tx = self.db.begin().await?;
            if Lock::Ladder.try_take(&mut tx, id).await? {
                feed_if_due(&mut tx, id).await?;
            }
            Ok(tx.commit().await?)
        };
        let due = sqlx::query_scalar(due).fetch_all(&mut *self.db.connection().await?).await?;
        each(due, feed).await
    }

    /// The same for one contest, after any process that is already at it.
    pub async fn feed_ladder_now(&self, contest_id: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        Lock::Ladder.wait(&mut tx, contest_id).await?;
        feed_if_due(&mut tx, contest_id).await?;
        Ok(tx.commit().await?)
    }
}

async fn feed_if_due(db: &mut PgConnection, contest_id: i64) -> Result<()> {
    let due = sqlx::query_as(
        "SELECT slug, ladder_asked FROM contests JOIN contest_counters ON contest_id = id
         WHERE id = $1 AND ladder_asked > ladder_done AND carry_from IS NULL",
    );
    let due: Option<(String, i64)> = due.bind(contest_id).fetch_optional(&mut *db).await?;
    let Some((slug, asked)) = due else { return Ok(()) };
    let contest = ContestRow::unguarded(db, &slug).await?;
    Box::pin(feed(db, &contest)).await?;
    Box::pin(crate::milestones::feed(db, &contest)).await?;
    let done = "UPDATE contest_counters SET ladder_done = $2 WHERE contest_id = $1";
    sqlx::query(done).bind(contest_id).bind(asked).execute(db).await?;
    Ok(())
}

async fn feed(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    let game = contest.ruleset.game()?;
    let engine = engine(&game);
    let plays = contest.ladder && contest.archived_at.is_none();
    let mut active = if plays { Field::active(db, contest).await?.eligible() } else { vec![] };
    let costs = bench::costs_of_the_fit(db, contest, &active).await?;
    active.retain(|entrant| costs.contains_key(&entrant.version_id));
    drop_stale(db, contest, &engine, &active).await?;
    let waiting = sqlx::query_scalar(
        "SELECT payer_id FROM lanes l WHERE (contest_id, kind) = ($1, 'ladder')
         AND EXISTS (SELECT FROM queue WHERE lane_id = l.id AND job IS NULL AND NOT failed)",
    );
    let waiting: HashSet<i64> =
        waiting.bind(contest.id).fetch_all(&mut *db).await?.into_iter().collect();
    let seats = game.seats().len();
    let games_of = move |bots| game.lineups(bots).len();
    let mut lot = Stream::new(chance::seed()?, "ladder");
    let mut ladder = Ladder {
        climbers: climbers(db, contest, &active, &costs).await?,
        goal: contest.ladder_games,
        seats,
        games_of: games_of.clone(),
        lot: move |bound: usize| lot.below(bound as u32) as usize,
    };
    let are_new = Vec::from_iter(ladder.climbers.iter().map(Climber::is_new));
    let plan = move || (ladder.next_tables(&waiting), ladder.climbers);
    let (tables, climbers) = keeping_alive(db, blocking(plan)).await?;
    if tables.is_empty() {
        return Ok(());
    }

    let progress = |at: usize| {
        let Climber { games, met, .. } = &climbers[at];
        json!({"original_id": active[at].original_id, "games": games, "met": met})
    };
    let seated: BTreeSet<usize> = tables.iter().flatten().copied().collect();
    sqlx::query(
        "INSERT INTO ladder SELECT original_id, $1, games, met
         FROM jsonb_populate_recordset(NULL::ladder, $2)
         ON CONFLICT (original_id, ruleset_id)
         DO UPDATE SET games = excluded.games, met = excluded.met",
    )
    .bind(contest.ruleset.id)
    .bind(serde_json::Value::from_iter(seated.into_iter().map(progress)))
    .execute(&mut *db)
    .await?;
    let new_match = |table: &Vec<usize>| {
        let mut version_ids: Vec<i64> = table.iter().map(|&at| active[at].version_id).collect();
        // Places at a table are not all as good, so the seed picks that of the bot it is for.
        let seed = chance::seed()?;
        version_ids.rotate_right((seed % table.len() as u64) as usize);
        Result::<_>::Ok(NewMatch { version_ids, seed, games: games_of(table.len()), leg: None })
    };
    let mut by_entry: BTreeMap<i64, Vec<&Vec<usize>>> = BTreeMap::new();
    for table in &tables {
        by_entry.entry(active[table[0]].entry_id).or_default().push(table);
    }
    for (entry_id, tables) in by_entry {
        let mut batch = contest.batch(MatchKind::Ladder, entry_id)?;
        batch.lane.is_late = !are_new[tables[0][0]];
        let matches = tables.into_iter().map(new_match).collect::<Result<Vec<_>>>()?;
        queue::schedule(db, &batch, &matches).await?;
    }
    Ok(())
}

/// Takes out of the queue the matches of old versions, settings or releases, those that are being
/// played too, and gives their bots those games to play again.
async fn drop_stale(
    db: &mut PgConnection,
    contest: &ContestRow,
    engine: &str,
    active: &[Entrant],
) -> Result<()> {
    sqlx::query(
        "WITH dropped AS (
             DELETE FROM queue USING matches m WHERE m.id = match_id AND match_id = ANY(ARRAY(
                 SELECT match_id FROM queue q JOIN lanes l ON l.id = lane_id JOIN matches m ON m.id = match_id
                 WHERE (l.contest_id, l.kind) = ($1, 'ladder') AND (NOT failed OR ruleset_id <> $3)
                   AND (engine <> $2 OR ruleset_id <> $3 OR NOT version_ids <@ $4)
                 FOR UPDATE OF q SKIP LOCKED))
             RETURNING m.id, m.ruleset_id, m.version_ids, cardinality(m.game_ids) AS games),
         gone AS (DELETE FROM matches WHERE id = ANY(ARRAY(SELECT id FROM dropped)))
         UPDATE ladder l SET games = l.games - owed.games
         FROM (SELECT original_id, ruleset_id, sum(games) AS games
               FROM dropped JOIN versions v ON v.id = ANY(version_ids) GROUP BY 1, 2) owed
         WHERE (l.original_id, l.ruleset_id) = (owed.original_id, owed.ruleset_id)",
    )
    .bind(contest.id)
    .bind(engine)
    .bind(contest.ruleset.id)
    .bind(active.iter().map(|entrant| entrant.version_id).collect::<Vec<_>>())
    .execute(db)
    .await?;
    Ok(())
}

async fn climbers(
    db: &mut PgConnection,
    contest: &ContestRow,
    active: &[Entrant],
    costs: &HashMap<i64, u64>,
) -> Result<Vec<Climber>> {
    let rows: Vec<(i64, i32, Vec<i64>)> = sqlx::query_as(
        "SELECT original_id, games, CASE WHEN games < $3 THEN met ELSE '{}' END FROM ladder
         WHERE original_id = ANY($1) AND ruleset_id = $2",
    )
    .bind(active.iter().map(|entrant| entrant.original_id).collect::<Vec<_>>())
    .bind(contest.ruleset.id)
    .bind(contest.ladder_games)
    .fetch_all(&mut *db)
    .await?;
    // Until a version has a rating, that of the bot's last one is the best guess.
    let rated: Vec<(i64, i64, f64, f64, f64)> = sqlx::query_as(
        "SELECT bot_id, r.original_id, rating, low, high FROM ratings r JOIN versions v ON v.id = r.original_id
         WHERE contest_id = $1 ORDER BY r.original_id",
    )
    .bind(contest.id)
    .fetch_all(db)
    .await?;
    let (mut of_versions, mut of_bots) = (HashMap::new(), HashMap::new());
    for (bot_id, original_id, rating, low, high) in rated {
        of_versions.insert(original_id, Estimate::of(rating, low, high));
        of_bots.insert(bot_id, Estimate { rating, error: ERROR_OF_A_GUESS });
    }
    let mut progress: HashMap<_, _> =
        rows.into_iter().map(|(id, games, met)| (id, (games, met))).collect();
    let climber = |entrant: &Entrant| {
        let (games, met) = progress.remove(&entrant.original_id).unwrap_or_default();
        let apart_from_own = entrant.competes;
        let (bot_id, entry_id) = (entrant.bot_id, entrant.entry_id);
        let estimate = of_versions.get(&entrant.original_id).or(of_bots.get(&bot_id)).copied();
        Climber {
            bot_id,
            entry_id,
            apart_from_own,
            games,
            met,
            cost: costs[&entrant.version_id],
            estimate,
        }
    };
    Ok(active.iter().map(climber).collect())
}
