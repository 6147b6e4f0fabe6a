use stallmanite_marking::{Attempt, Game, Ranked, by_games, by_rank, late_penalty, total};
use stallmanite_types::{MarkStatus, Milestone};

fn duel() -> Milestone {
    Milestone { opponents: vec![String::new()], seeds: 1, marks: 3.0, ..Milestone::default() }
}

fn game(id: i64, rank: u32, score: f64) -> Game {
    Game { id, rank, others: vec![3 - rank], score, forfeited: false }
}

#[test]
fn an_entry_passes_above_the_points_or_at_the_score_and_only_once_all_is_played() {
    let level = |milestone| by_games(&milestone, 1, [game(7, 1, 10.0), game(8, 2, 20.0)]);
    let passed = |seeds, pass, min_score| level(Milestone { seeds, pass, min_score, ..duel() });
    assert_eq!(passed(1, Some(0.5), None).marks, Some(0.0));
    assert_eq!(passed(1, Some(0.49), None).marks, Some(3.0));
    assert_eq!(passed(1, None, Some(15.0)).passed, Some(true));
    assert_eq!(passed(1, None, Some(15.1)).passed, Some(false));
    let half_way = passed(2, Some(0.1), None);
    assert_eq!((half_way.passed, half_way.points, half_way.games[0].id), (None, Some(0.5), 8));
    let on = |scale: [f64; 2]| level(Milestone { scale: Some(scale.into()), ..duel() });
    let scales = [[0.0, 1.0], [0.2, 0.5], [0.5, 0.9], [0.6, 0.7], [0.1, 1.0]];
    assert_eq!(scales.map(|scale| on(scale).marks.unwrap()), [1.5, 3.0, 0.0, 0.0, 1.33]);
}

#[test]
fn a_game_of_mostly_lost_turns_earns_neither_points_nor_score() {
    let judged = |lost: [bool; 2], min_score| {
        let milestone = Milestone { pass: Some(0.5), min_score, ..duel() };
        let result =
            by_games(&milestone, 1, lost.map(|forfeited| Game { forfeited, ..game(7, 1, 8.0) }));
        (result.points.unwrap(), result.mean_score.unwrap(), result.passed.unwrap())
    };
    assert_eq!(judged([false, false], None), (1.0, 8.0, true));
    assert_eq!(judged([true, false], None), (0.5, 4.0, false));
    assert_eq!(judged([true, true], None), (0.0, 0.0, false));
    assert_eq!(judged([true, true], Some(-5.0)), (0.0, 0.0, false));
}

#[test]
fn level_entries_share_their_places_and_others_bots_take_none() {
    let bot = |rank, entry_id| Ranked { rank, entry_id, competes: true, disqualified: false };
    let ranked = [
        Ranked { competes: false, ..bot(1, 9) },
        bot(2, 1),
        Ranked { disqualified: true, ..bot(3, 8) },
        bot(4, 1),
        bot(5, 2),
        bot(5, 3),
        bot(7, 4),
        bot(8, 5),
    ];
    let marks = |scale, places| {
        let results =
            by_rank(&Milestone { marks: 8.0, scale, places, ..Milestone::default() }, &ranked);
        assert_eq!(results.len(), 5);
        assert_eq!([1, 2, 3, 4, 5].map(|id| results[&id].rank.unwrap()), [1, 2, 2, 4, 5]);
        [1, 2, 3, 4, 5].map(|id| results[&id].marks.unwrap())
    };
    assert_eq!(marks(None, None), [8.0, 5.0, 5.0, 2.0, 0.0]);
    assert_eq!(marks(Some(vec![0.0, 0.5]), None), [8.0, 8.0, 8.0, 4.0, 0.0]);
    assert_eq!(marks(None, Some(vec![8.0, 6.0, 3.0])), [8.0, 4.5, 4.5, 3.0, 3.0]);
}

#[test]
fn late_work_counts_only_if_it_is_worth_more_and_no_total_is_negative() {
    let milestones = [duel(), Milestone { by_rank: true, ..duel() }];
    let attempt = |played, penalty| Attempt {
        marks: vec![Some(played), Some(2.0)],
        penalty,
        disqualified: false,
    };
    let of = |late, adjustment| {
        let found = total(
            &[attempt(2.0, 0.0), attempt(late, late_penalty(10.0, 2))],
            &milestones,
            adjustment,
            false,
        );
        (found.attempt.unwrap(), found.total.unwrap())
    };
    assert_eq!([of(2.5, 0.0), of(3.0, 0.0), of(3.0, -9.0)], [(0, 4.0), (1, 4.4), (1, 0.0)]);
    assert_eq!(late_penalty(30.0, 4), 100.0);
    let awaited = total(&[attempt(2.0, 0.0)], &milestones, 0.0, true);
    assert_eq!((awaited.status, awaited.total), (MarkStatus::Pending, None));
}
