//! A contest's unfinished work, when it will be done, and who is using the CPU.

use stallmanite_ground::queue::Payer;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Result, Work, Workload};

use crate::Reports;

/// A row for each piece of work, whose `seconds_left` are CPU seconds. A tournament and the ladder
/// queue only their next games, so theirs are counted from what they still owe.
const WORK: &str = "
    WITH pieces AS (
        SELECT kind, CASE WHEN payer IN ('account', 'tournament') THEN payer_id END AS payer_id,
               sum(waiting.count)::bigint AS unfinished, sum(waiting.games)::bigint AS queued_games,
               bool_or(is_paused) AS paused, sum(total) / nullif(sum(l.games), 0)::float8 AS per_game
        FROM lanes l JOIN lane_states USING (id), LATERAL (
            SELECT count(*), coalesce(sum(coalesce(cardinality(game_ids), 1)), 0) AS games
            FROM queue LEFT JOIN matches m ON m.id = match_id WHERE lane_id = l.id AND NOT failed) waiting
        WHERE contest_id = $1 GROUP BY 1, 2),
    listed AS (
        SELECT * FROM pieces p WHERE unfinished > 0
        UNION ALL
        SELECT kind, payer_id, 0, 0, true, NULL FROM pauses p WHERE contest_id = $1 AND NOT EXISTS (
            SELECT FROM pieces WHERE unfinished > 0 AND kind = p.kind AND payer_id IS NOT DISTINCT FROM p.payer_id)
            AND (kind <> 'tournament' OR payer_id IN (SELECT id FROM tournaments WHERE ended_at IS NULL))),
    counted AS (
        SELECT kind, t.id AS tournament_id, u.login, unfinished, paused,
               coalesce(per_game, (SELECT sum(total) / nullif(sum(games), 0)::float8 FROM lanes
                                   WHERE contest_id = $1)) AS per_game,
               CASE kind WHEN 'tournament' THEN greatest(t.games_total - t.games_done, queued_games)
                    WHEN 'ladder' THEN queued_games + (
                        SELECT coalesce(sum(greatest(0, $3 - games)), 0) FROM ladder
                        WHERE ruleset_id = $2 AND original_id IN (
                            SELECT original_id FROM bots b JOIN versions v ON v.id = active_version_id
                            WHERE contest_id = $1 AND NOT withdrawn AND NOT disqualified AND NOT benched))
                    ELSE queued_games END::bigint AS games_left
        FROM listed LEFT JOIN tournaments t ON kind = 'tournament' AND t.id = payer_id
        LEFT JOIN users u ON kind <> 'tournament' AND u.id = payer_id)
    SELECT *, games_left * per_game AS seconds_left FROM counted
    ORDER BY login IS NOT NULL, games_left * per_game DESC NULLS LAST, kind, login";

const USERS: &str = "
    SELECT coalesce(CASE payer WHEN 'account' THEN (SELECT login FROM users WHERE id = payer_id)
               ELSE (SELECT string_agg(login, ', ' ORDER BY login) FROM authors JOIN users u ON u.id = user_id
                     WHERE entry_id = payer_id) END, '') AS name,
           payer = 'account' AS asked, sum(faded(used, used_at)) AS recent_seconds, sum(total) AS total_seconds
    FROM lanes WHERE contest_id = $1 AND payer IN ('account', 'entry') GROUP BY payer, payer_id
    ORDER BY round(sum(faded(used, used_at))::numeric, 1) DESC, total_seconds DESC LIMIT 100";

impl Reports {
    /// What the workers have still to do in a contest, and who has used them. For staff.
    pub async fn workload(&self, caller: &Caller, slug: &str) -> Result<Workload> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let threads = "SELECT coalesce(sum(threads), 0) FROM live_workers";
        let threads = sqlx::query_scalar(threads).fetch_one(&mut *db).await?;
        let work = sqlx::query_as(WORK)
            .bind(contest.id)
            .bind(contest.ruleset.id)
            .bind(contest.ladder_games);
        let work = on_the_clock(work.fetch_all(&mut *db).await?, threads);
        let users = sqlx::query_as(USERS).bind(contest.id).fetch_all(&mut *db).await?;
        Ok(Workload { threads, work, users })
    }
}

/// Turns CPU seconds into a wait. Tournaments and marking share the threads evenly, a person has one,
/// and the ladder and practice come after the first.
fn on_the_clock(mut work: Vec<Work>, threads: i64) -> Vec<Work> {
    let rank = |it: &Work| match Payer::of(it.kind) {
        Payer::Account => None,
        payer => Some(payer == Payer::Entry),
    };
    let going = Vec::from_iter(
        work.iter().filter(|it| !it.paused).filter_map(|it| rank(it).zip(it.seconds_left)),
    );
    for each in &mut work {
        let own = each.seconds_left.filter(|_| !each.paused && threads > 0);
        each.seconds_left = own.map(|own| {
            let Some(is_idle) = rank(each) else { return own };
            let before = going.iter().map(|&(other, cpu)| match (is_idle, other) {
                (true, false) => cpu,
                (false, true) => 0.,
                _ => cpu.min(own),
            });
            before.sum::<f64>() / threads as f64
        });
    }
    work
}

#[cfg(test)]
mod tests {
    use stallmanite_types::MatchKind::*;

    use super::*;

    #[test]
    fn a_short_final_shares_with_marking_and_the_ladder_comes_last() {
        let work = |(kind, cpu, paused)| {
            let (tournament_id, login, seconds_left) = (None, None, Some(cpu));
            Work { kind, tournament_id, login, unfinished: 1, games_left: 1, paused, seconds_left }
        };
        let all = [
            (Tournament, 10., false),
            (Marking, 100., false),
            (Ladder, 50., false),
            (Practice, 9., true),
            (Run, 7., false),
        ];
        let left = on_the_clock(all.map(work).into(), 2).into_iter().map(|it| it.seconds_left);
        assert_eq!(Vec::from_iter(left), [Some(10.), Some(55.), Some(80.), None, Some(7.)]);
    }
}
