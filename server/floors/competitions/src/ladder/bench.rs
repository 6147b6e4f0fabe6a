//! Which versions are fit for the ladder: those that have played their trial, and not lost nearly all of it.

use std::collections::HashMap;

use sqlx::PgConnection;
use stallmanite_entries::bots::{Entrant, queue_trial};
use stallmanite_people::contests::ContestRow;
use stallmanite_types::Result;

#[derive(sqlx::FromRow)]
struct Tried {
    id: i64,
    owner_id: i64,
    trial_fuel: i64,
    benched: bool,
    on_trial: bool,
    other_settings: bool,
}

/// The fuel that a game takes of each of these versions that is fit. One that was benched or whose trial
/// failed under other settings, which may have been the cause, is given a new trial.
pub(super) async fn costs_of_the_fit(
    db: &mut PgConnection,
    contest: &ContestRow,
    active: &[Entrant],
) -> Result<HashMap<i64, u64>> {
    let versions: Vec<Tried> = sqlx::query_as(
        "SELECT v.id, b.owner_id, trial_fuel, benched,
                EXISTS (SELECT FROM queue WHERE match_id = trial_match_id AND NOT failed) AS on_trial,
                EXISTS (SELECT FROM matches WHERE id = trial_match_id AND ruleset_id <> $2
                        AND (benched OR result IS NULL)) AS other_settings
         FROM versions v JOIN bots b ON b.id = bot_id WHERE v.id = ANY($1)",
    )
    .bind(active.iter().map(|entrant| entrant.version_id).collect::<Vec<_>>())
    .bind(contest.ruleset.id)
    .fetch_all(&mut *db)
    .await?;
    let mut costs = HashMap::new();
    for version in versions {
        match version {
            Tried { on_trial: true, .. } => {}
            Tried { other_settings: true, id, owner_id, .. } => {
                queue_trial(db, contest, owner_id, id).await?
            }
            Tried { benched: true, .. } => {}
            Tried { id, trial_fuel, .. } => drop(costs.insert(id, trial_fuel.cast_unsigned())),
        }
    }
    Ok(costs)
}
