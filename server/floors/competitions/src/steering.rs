//! Staff pause, resume and cancel a contest's work.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_entries::bots::entrants_changed;
use stallmanite_ground::changes::announce;
use stallmanite_ground::queue::Payer;
use stallmanite_matches::runs::cancel_runs;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Change, ContestChanges, Error, MatchKind, Result, WorkChoice};

use crate::Competitions;

/// Work that staff have named.
struct Chosen {
    contest: Access,
    kind: MatchKind,
    /// `None` for all of that kind.
    payer_id: Option<i64>,
    /// For the list of rulings.
    subject: String,
}

impl Chosen {
    async fn of(
        db: &mut PgConnection,
        caller: &Caller,
        slug: &str,
        choice: WorkChoice,
    ) -> Result<Self> {
        let WorkChoice { kind, tournament_id, login, reason } = choice;
        let contest = Access::for_ruling(db, &caller.clone().because(reason), slug).await?;
        let misfit = |field| {
            Error::invalid(field, cause!("work-misfit", "does not go with this kind of work"))
        };
        let (payer_id, subject) = match (Payer::of(kind), tournament_id, login) {
            (Payer::Tournament, Some(id), None) => {
                let query = sqlx::query_scalar(
                    "SELECT id FROM tournaments WHERE (id, contest_id) = ($1, $2)",
                );
                let found = query.bind(id).bind(contest.id).fetch_optional(db).await?;
                (Some(found.ok_or(Error::NotFound("tournament"))?), format!("#{id}"))
            }
            (Payer::Tournament, None, _) => {
                return Err(Error::invalid(
                    "tournament_id",
                    cause!("field-missing", "is required"),
                ));
            }
            (Payer::Account, None, Some(login)) => {
                let query = sqlx::query_scalar(
                    "SELECT u.id FROM users u WHERE login = $1 AND u.id IN (
                         SELECT user_id FROM members WHERE contest_id = $2
                         UNION ALL SELECT payer_id FROM lanes WHERE (contest_id, payer) = ($2, 'account'))",
                );
                let found = query
                    .bind(login.replace('\0', " "))
                    .bind(contest.id)
                    .fetch_optional(db)
                    .await?;
                (Some(found.ok_or(Error::NotFound("user"))?), login)
            }
            (_, None, None) => (None, String::new()),
            (Payer::Tournament, ..) | (_, None, _) => return Err(misfit("login")),
            _ => return Err(misfit("tournament_id")),
        };
        Ok(Self { contest, kind, payer_id, subject })
    }

    async fn record(&self, db: &mut PgConnection, ruling: &str) -> Result<()> {
        rule(db, &self.contest, ruling, &self.subject, self.kind.name()).await?;
        announce(db, Change::Queue).await?;
        announce(db, self.contest.changed()).await
    }
}

impl Competitions {
    /// Holds some work, and more of it that comes later, until it is resumed. A game that is being
    /// played is stopped, and will start again. For staff.
    pub async fn pause_work(&self, caller: &Caller, slug: &str, choice: WorkChoice) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let chosen = Chosen::of(&mut tx, caller, slug, choice).await?;
        let query = sqlx::query("INSERT INTO pauses SELECT $1, $2, $3 EXCEPT TABLE pauses");
        let query = query.bind(chosen.contest.id).bind(chosen.kind).bind(chosen.payer_id);
        if query.execute(&mut *tx).await?.rows_affected() > 0 {
            chosen.record(&mut tx, "pause").await?;
        }
        Ok(tx.commit().await?)
    }

    /// Ends such a pause. For staff.
    pub async fn resume_work(&self, caller: &Caller, slug: &str, choice: WorkChoice) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let chosen = Chosen::of(&mut tx, caller, slug, choice).await?;
        let of_all = sqlx::query(
            "SELECT FROM pauses WHERE (contest_id, kind) = ($1, $2) AND payer_id IS NULL",
        );
        let of_all =
            of_all.bind(chosen.contest.id).bind(chosen.kind).fetch_optional(&mut *tx).await?;
        if of_all.is_some() && chosen.payer_id.is_some() {
            return Err(Error::Conflict(cause!(
                "paused-for-all",
                "this kind of work is paused for everyone: resume that"
            )));
        }
        let query = sqlx::query(
            "DELETE FROM pauses WHERE (contest_id, kind) = ($1, $2) AND ($3 IS NULL OR payer_id = $3)",
        );
        let query = query.bind(chosen.contest.id).bind(chosen.kind).bind(chosen.payer_id);
        if query.execute(&mut *tx).await?.rows_affected() > 0 {
            chosen.record(&mut tx, "resumption").await?;
        }
        tx.commit().await?;
        self.db.wake_lanes().await
    }

    /// Drops some work. What has been played stays. For staff.
    pub async fn cancel_work(&self, caller: &Caller, slug: &str, choice: WorkChoice) -> Result<()> {
        let caller = &caller.clone().because(choice.reason.clone());
        let mut tx = self.db.begin().await?;
        let chosen = Chosen::of(&mut tx, caller, slug, choice).await?;
        let (contest_id, payer_id) = (chosen.contest.id, chosen.payer_id);
        match chosen.kind {
            MatchKind::Tournament => {
                drop(tx);
                return self.cancel(caller, payer_id.unwrap_or_default()).await;
            }
            MatchKind::Ladder => {
                drop(tx);
                let off = ContestChanges { ladder: Some(false), ..ContestChanges::default() };
                return self.update_contest(caller, slug, off).await.map(drop);
            }
            MatchKind::Practice => {
                return Err(Error::Conflict(cause!(
                    "practice-stays",
                    "every new version plays the milestones' practice: pause it, or remove a milestone"
                )));
            }
            MatchKind::Marking if chosen.contest.marks_released_at.is_some() => {
                return Err(Error::Conflict(cause!(
                    "marks-are-out",
                    "the marks are released: take them back first, or pause the marking"
                )));
            }
            MatchKind::Marking => {
                // Teams may have seen their marked games, so later versions must still be flagged.
                let query = sqlx::query(
                    "UPDATE contests SET marking_since = NULL, seeds_shown_at = coalesce(seeds_shown_at,
                         CASE WHEN greatest(deadline, late_until) < now()
                              THEN greatest(deadline, late_until, marking_since) END)
                     WHERE id = $1 AND marking_since IS NOT NULL",
                );
                query.bind(contest_id).execute(&mut *tx).await?;
            }
            MatchKind::Run => cancel_runs(&mut tx, contest_id, payer_id, None).await?,
            MatchKind::Trial | MatchKind::Challenge => {
                let query = sqlx::query(
                    "DELETE FROM queue USING lanes l WHERE l.id = lane_id AND NOT failed
                     AND (contest_id, kind) = ($1, $2) AND coalesce(payer_id = $3, true)",
                );
                query.bind(contest_id).bind(chosen.kind).bind(payer_id).execute(&mut *tx).await?;
            }
        }
        entrants_changed(&mut tx, contest_id, slug).await?;
        chosen.record(&mut tx, "cancellation").await?;
        Ok(tx.commit().await?)
    }
}
