//! The conveyor rules, on every board size and with any seats empty.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stallmanite_rules::conveyor::view::{self, View};
use stallmanite_rules::conveyor::*;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(2005),
        failure_persistence: None,
        ..Default::default()
    }
}

#[derive(Clone, Debug)]
struct Script {
    settings: Settings,
    occupied: BySeat<bool>,
    luck: u64,
}

/// Throws as often as every turn, so that packets crowd, bounce and merge.
fn scripts() -> impl Strategy<Value = Script> {
    let intervals = prop::collection::vec(1..6u32, 1..4);
    (3..=9i32, 1..60u32, intervals, 1..16u8, any::<u64>()).prop_map(
        |(size, duration, intervals, seats, luck)| Script {
            settings: Settings::new(size, duration, &intervals).unwrap(),
            occupied: BySeat::from_fn(|seat| seats >> seat as u8 & 1 == 1),
            luck,
        },
    )
}

impl Script {
    /// Plays random actions, and shows `check` each turn's state before, events and state after.
    fn play(&self, mut check: impl FnMut(&State, &[Event], &State)) -> State {
        let luck = std::cell::Cell::new(self.luck);
        let below = |bound: u32| {
            luck.set(luck.get().wrapping_mul(6364136223846793005).wrapping_add(1));
            (luck.get() >> 33) as u32 % bound
        };
        let mut chance = |_, links| below(links);
        let mut state = State::new(&self.settings, self.occupied, || below(2) == 1, &mut chance);
        while !state.is_over() {
            let (before, mut events) = (state.clone(), Vec::new());
            let actions = BySeat::from_fn(|_| Action::ALL[below(6) as usize]);
            state.step_observed(actions, &mut chance, |event| events.push(event));
            check(&before, &events, &state);
        }
        state
    }
}

fn values(state: &State) -> BTreeMap<u32, u32> {
    state.packets().iter().map(|packet| (packet.id(), packet.value())).collect()
}

fn scores(state: &State) -> BySeat<u32> {
    BySeat::from_fn(|seat| state.player(seat).map_or(0, |player| player.score))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn value_is_made_and_lost_only_as_the_rules_say(script in scripts()) {
        script.play(|before, events, after| {
            let (mut ledger, mut points) = (values(before), scores(before));
            for &event in events {
                match event {
                    Event::Thrown { packet, seat } => {
                        assert!(script.occupied[seat]);
                        assert_eq!(ledger.insert(packet, 10), None);
                    }
                    Event::Dropped { packet, seat, to, value } => {
                        assert!(script.occupied[seat] && after.board().belt(to).is_none());
                        assert_eq!(ledger.remove(&packet), Some(value));
                    }
                    Event::Delivered { packet, seat, at, value } => {
                        let belt = after.board().belt(at).unwrap();
                        assert_eq!((belt.seat(), belt.part()), (seat, Part::Destination));
                        assert_eq!(ledger.insert(packet, value + 10), Some(value));
                        points[seat] += value;
                    }
                    Event::Merged { packet, into, .. } => {
                        assert!(into < packet, "the oldest packet survives");
                        *ledger.get_mut(&into).unwrap() += ledger.remove(&packet).unwrap();
                    }
                    Event::Bounced { .. } | Event::Reversed { .. } => {}
                }
            }
            assert_eq!((ledger, points), (values(after), scores(after)));
        });
    }

    #[test]
    fn a_packet_moves_unless_another_aims_at_the_same_cell(script in scripts()) {
        script.play(|before, _, after| {
            let aim = |packet: &Packet| packet.pos().step(packet.direction());
            for packet in after.packets() {
                let Some(was) = before.packets().iter().find(|was| was.id() == packet.id()) else { continue };
                let rivals = before.packets().iter().filter(|other| aim(other) == aim(was)).count();
                assert_eq!(packet.pos(), if rivals > 1 { was.pos() } else { aim(was) });
            }
            let cells: BTreeSet<_> = after.packets().iter().map(Packet::pos).collect();
            assert_eq!(cells.len(), after.packets().len(), "a cell holds one packet");
            assert!(after.packets().is_sorted_by_key(Packet::id), "packets are oldest first");
        });
    }

    #[test]
    fn every_packet_owed_is_thrown_or_waits(script in scripts()) {
        let (mut due, mut thrown) = (0, BySeat([0; 4]));
        let end = script.play(|before, events, _| {
            assert_eq!(before.schedule(), script.settings.schedule(before.turn()));
            due += u32::from(before.schedule().next_throw == 0);
            for event in events {
                if let Event::Thrown { seat, .. } = *event {
                    thrown[seat] += 1;
                }
            }
        });
        for seat in Seat::ALL {
            prop_assert_eq!(end.player(seat).map(|player| player.owed + thrown[seat]), script.occupied[seat].then_some(due));
        }
    }

    #[test]
    fn each_occupied_seat_has_exactly_one_active_belt(script in scripts()) {
        let size = script.settings.local_size();
        script.play(|_, _, state| {
            for seat in Seat::ALL {
                let belt = |x| state.board().belt(state.board().frame(seat).to_global(Pos::new(x, size))).unwrap();
                let active: Vec<_> = (0..size).filter(|&x| belt(x).is_entrance()).collect();
                assert_eq!(active, Vec::from_iter(state.player(seat).map(|player| player.entrance)));
            }
        });
    }

    #[test]
    fn a_view_reads_back_as_the_same_state(script in scripts()) {
        let mut bytes = [0; view::SIZE];
        view::write_settings(&script.settings, Seat::Green, &mut bytes);
        script.play(|_, _, state| {
            view::write_turn(state, &mut bytes);
            assert_eq!((View(&bytes).seat(), &View(&bytes).to_state()), (Seat::Green, state));
        });
    }

    #[test]
    fn the_same_actions_and_chance_give_the_same_game(script in scripts()) {
        prop_assert_eq!(script.play(|_, _, _| {}), script.play(|_, _, _| {}));
    }
}

#[test]
fn crowded_games_have_bounces_and_merges_for_the_properties_to_check() {
    let settings = Settings::new(3, 60, &[1]).unwrap();
    let (mut bounces, mut merges) = (0, 0);
    Script { settings, occupied: BySeat([true; 4]), luck: 1 }.play(|_, events, _| {
        bounces += events.iter().filter(|event| matches!(event, Event::Bounced { .. })).count();
        merges += events.iter().filter(|event| matches!(event, Event::Merged { .. })).count();
    });
    assert!(bounces > 20 && merges > 20, "{bounces} bounces, {merges} merges");
}

#[test]
fn local_and_global_frames_are_inverses_and_share_out_the_belts() {
    for size in MIN_LOCAL_SIZE..=MAX_LOCAL_SIZE {
        let settings = Settings::new(size, 1, &[1]).unwrap();
        let state = State::new(&settings, BySeat([true; 4]), || false, &mut |_, _| 0);
        let span = -2..state.board().terrain_size() + 2;
        for pos in span.clone().flat_map(|x| span.clone().map(move |y| Pos::new(x, y))) {
            for seat in Seat::ALL {
                let frame = state.board().frame(seat);
                assert_eq!(
                    frame.to_local(frame.to_global(pos)),
                    frame.contains(pos).then_some(pos)
                );
                let own = state.board().belt(pos).is_some_and(|belt| belt.seat() == seat);
                assert_eq!(
                    frame.to_local(pos).map(|local| frame.to_global(local)),
                    own.then_some(pos)
                );
                for way in Direction::ALL {
                    assert_eq!(way.to_global(seat).to_local(seat), way);
                    assert_eq!(
                        frame.to_global(pos.step(way)),
                        frame.to_global(pos).step(way.to_global(seat))
                    );
                }
            }
        }
    }
}

#[test]
fn rounds_share_the_turns_and_each_opens_with_a_throw() {
    let leftover = Settings::new(5, 5, &[4, 5, 3]).unwrap();
    // (settings, turn, round, turns until the next throw)
    for (settings, turn, round, next_throw) in [
        (&Settings::default(), 0, 1, 0),
        (&Settings::default(), 1, 1, 11),
        (&Settings::default(), 397, 1, 3),
        (&Settings::default(), 400, 2, 0),
        (&Settings::default(), 801, 3, 3),
        (&Settings::default(), 1199, 3, 1),
        (&leftover, 5, 1, 1),
        (&leftover, 12, 3, 0),
        (&leftover, 19, 3, 2),
    ] {
        assert_eq!(settings.schedule(turn), Schedule { round, next_throw }, "turn {turn}");
    }
}

#[test]
fn impossible_settings_are_named() {
    for (size, duration, intervals, field) in [
        (2, 300, &[4][..], "local_size"),
        (10, 300, &[4], "local_size"),
        (5, 0, &[4], "duration"),
        (5, 3601, &[4], "duration"),
        (5, 300, &[], "throw_intervals"),
        (5, 300, &[4, 0], "throw_intervals"),
        (5, 1, &[1; 5], "throw_intervals"),
    ] {
        assert_eq!(Settings::new(size, duration, intervals).unwrap_err().field, field);
    }
}
