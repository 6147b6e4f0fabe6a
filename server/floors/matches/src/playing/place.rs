//! Why some work in the queue waits.

use sqlx::PgConnection;
use stallmanite_ground::queue::Pace;
use stallmanite_types::{MatchKind, Result, Wait};

#[derive(sqlx::FromRow)]
pub(crate) struct Place {
    kind: MatchKind,
    pub payer_id: i64,
    is_paused: bool,
    recent: f64,
    is_behind_own: bool,
    has_workers: bool,
}

impl Place {
    /// That of a match or of a run, unless it has ended or failed.
    pub async fn of(
        db: &mut PgConnection,
        match_id: Option<i64>,
        run_id: Option<i64>,
    ) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT kind, payer_id, is_paused, recent,
                    EXISTS (SELECT FROM queue WHERE lane_id = l.id AND id < q.id AND NOT failed) AS is_behind_own,
                    EXISTS (SELECT FROM live_workers) AS has_workers
             FROM queue q JOIN lanes l ON l.id = lane_id JOIN lane_states s ON s.id = l.id
             WHERE (match_id = $1 OR run_id = $2) AND NOT failed",
        );
        Ok(query.bind(match_id).bind(run_id).fetch_optional(db).await?)
    }

    pub fn wait(&self, is_running: bool) -> Option<Wait> {
        match Pace::of(self.kind, self.recent) {
            _ if self.is_paused => Some(Wait::Paused),
            _ if !self.has_workers && !is_running => Some(Wait::NoWorker),
            Pace::Prompt | Pace::Spare if self.is_behind_own && !is_running => Some(Wait::OwnWork),
            Pace::Spare => Some(Wait::OverShare),
            Pace::Idle => Some(Wait::Background),
            Pace::Prompt | Pace::Common => (!is_running).then_some(Wait::Busy),
        }
    }
}
