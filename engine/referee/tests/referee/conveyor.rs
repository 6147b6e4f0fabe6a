//! Whole conveyor games: chance, the winner, and the games of a match.

use std::collections::BTreeSet;

use serde_json::json;
use stallmanite_referee::conveyor::Playback;
use stallmanite_rules::conveyor::{Pos, Seat};

use crate::*;

#[test]
fn four_idle_bots_follow_the_trace_of_seed_1() {
    let replay = play(&settings(json!({})), 1, &[(); 4].map(|()| idle())).replay;
    let mut playback = Playback::new(&replay).unwrap();
    for line in include_str!("trace-seed-1.jsonl").lines() {
        let state = playback.state();
        let players = Seat::ALL.map(|seat| *state.player(seat).unwrap());
        let arrow = |x, y| {
            ['>', '^', '<', 'v'][state.board().belt(Pos::new(x, y)).unwrap().direction() as usize]
        };
        let packets = state
            .packets()
            .iter()
            .map(|p| json!([p.pos().x, p.pos().y, p.value(), p.direction() as u8]));
        let actual = json!({
            "turn": state.turn(),
            "scores": players.map(|player| player.score),
            "active": players.map(|player| player.entrance),
            "red_zone": Vec::from_iter((1..6).map(|y| String::from_iter((1..6).map(|x| arrow(x, y))))),
            "packets": Vec::from_iter(packets),
        });
        assert_eq!(actual, serde_json::from_str::<Value>(line).unwrap());
        playback.step().unwrap();
    }
    assert_eq!(playback.state().turn(), 121);
}

#[test]
fn the_same_seed_gives_the_same_game_and_another_seed_another() {
    let mut draws = Stream::new(7, "cases");
    for _ in 0..40 {
        let settings =
            settings(json!({"local_size": 3 + draws.below(7), "duration": 5 + draws.below(60)}));
        let (seed, bots) = (draws.draw() & MAX_SEED, vec![erratic(); 1 + draws.below(4) as usize]);
        let replay = play(&settings, seed, &bots).replay;
        let unlogged = Fixture { keep_journals: false, ..fixture(&settings, seed, &bots) };
        assert_eq!(REFEREE.run(&unlogged).unwrap().replay, replay);
        assert_eq!(REFEREE.verify(&replay, &bots[..1]), Ok(Proof::Bots));
        let other = play(&settings, seed ^ 1, &bots).replay;
        let [mut one, mut other] = [&replay, &other].map(|replay| Playback::new(replay).unwrap());
        assert!((0..20).any(|_| one.step() != other.step()));
    }
}

#[test]
fn sudden_death_names_the_winner_and_its_losers_share_a_rank() {
    let settings = settings(json!({"duration": 5}));
    let (mut decided, mut drawn) = (0, 0);
    for seed in 0..100 {
        let replay = play(&settings, seed, &[(); 4].map(|()| idle())).replay;
        let outcome = replay.result();
        let best = outcome.seats.iter().map(|seat| seat.score).max().unwrap();
        let mut ranks: Vec<_> =
            outcome.seats.iter().filter(|seat| seat.score == best).map(|seat| seat.rank).collect();
        ranks.sort();
        assert_eq!(outcome.tiebreak, ranks.len() > 1);
        match &outcome.winner {
            Some(_) => assert!(ranks[0] == 1 && ranks[1..].iter().all(|&rank| rank == 2)),
            None => assert!(outcome.tiebreak && ranks.iter().all(|&rank| rank == 1)),
        }
        decided += u32::from(outcome.tiebreak && outcome.winner.is_some());
        drawn += u32::from(outcome.winner.is_none());
        for seat in outcome.seats.iter().filter(|seat| seat.score < best) {
            let ahead = outcome.seats.iter().filter(|other| other.score > seat.score).count();
            assert_eq!(seat.rank as usize, ahead + 1);
        }
        assert_eq!(replay.verify(), Ok(Proof::Rules));
    }
    assert!(decided > 0 && drawn > 0, "{decided} decided, {drawn} drawn");
}

#[test]
fn a_match_plays_every_cyclic_order_and_moves_the_bots_round() {
    let lineups = |bots| Registry::default_game().lineups(bots);
    assert_eq!(lineups(2), [[Some(0), None, Some(1), None], [Some(1), None, Some(0), None]]);
    assert!(lineups(3).iter().all(|lineup| lineup[3].is_none()));
    for (bots, games) in [(3, 2), (4, 6)] {
        let cycle = |lineup: Lineup| {
            let mut order: Vec<_> = lineup.into_iter().flatten().collect();
            let first = order.iter().position(|&bot| bot == 0).unwrap();
            order.rotate_left(first);
            order
        };
        assert_eq!(lineups(bots).len(), games);
        assert_eq!(BTreeSet::from_iter(lineups(bots).into_iter().map(cycle)).len(), games);
    }
    for (bot, seat) in (0..4).flat_map(|bot| (0..4).map(move |seat| (bot, seat))) {
        let times = lineups(4).iter().filter(|lineup| lineup[seat] == Some(bot)).count();
        assert!((1..=2).contains(&times), "bot {bot} has seat {seat} {times} times");
    }
}

#[test]
fn results_follow_the_bots_through_a_lineup() {
    let lineup = &Registry::default_game().lineups(2)[1];
    let seats = lineup.iter().map(|bot| bot.map(|_| idle())).collect();
    let played = REFEREE.run(&Fixture { seats, ..fixture(&settings(json!({})), 2, &[]) }).unwrap();
    let outcome = played.replay.result();
    let [red, green] = [0, 2].map(|seat| outcome.seat(seat).unwrap());
    let result = |seat: &SeatOutcome| BotResult { rank: seat.rank, score: seat.score as f64 };
    assert_eq!(outcome.by_bot(lineup), [result(green), result(red)]);
    assert_ne!(red.rank, green.rank);
}
