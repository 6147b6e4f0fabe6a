//! The native host, as a contestant's own tests use it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stallmanite_sdk::conveyor::model::{self, Settings};
use stallmanite_sdk::conveyor::testing::Game;
use stallmanite_sdk::conveyor::{self, Action, BySeat, Direction, Pos, Rgb, Seat, global};
use stallmanite_sdk::{fuel_left, log, random, recover_int, recover_tab, save_int, save_tab};

#[track_caller]
fn assert_panics<T>(cause: &str, call: impl FnOnce() -> T) {
    let payload = catch_unwind(AssertUnwindSafe(call)).err().expect("it must panic");
    let message = payload.downcast_ref::<String>().map(String::as_str);
    let message = message.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap();
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
}

#[test]
fn a_seed_gives_the_referees_game() {
    assert_eq!(Game::new(1).play(|_| {}), BySeat([480, 420, 440, 470]));
    let mut two = Game::with_settings(2, &Settings::default(), &[Seat::Red, Seat::Blue]);
    assert_eq!(two.play(|_| {}), BySeat([430, 420, 0, 0]));
}

#[test]
fn supplied_streams_lay_the_board_and_answer_random() {
    let open = |name: &str| {
        let draw = [("link/1", 3), ("bot/1", 7)].into_iter().find(|stream| stream.0 == name);
        move |_| draw.map_or(0, |stream| stream.1)
    };
    Game::with_streams(open, &Settings::default(), &Seat::ALL).ask(Seat::Blue, || {
        assert_eq!(conveyor::belt(Pos::new(0, 0)), Some(Direction::Right));
        assert_eq!(conveyor::belt(Pos::new(1, 0)), Some(Direction::Top));
        assert_eq!((conveyor::entrance(), random(10)), (Pos::new(3, 5), 7));
    });
}

#[test]
fn a_position_reads_back_and_plays_on_in_every_seat() {
    for seat in Seat::ALL {
        let mut game = Game::new(1);
        game.set_turn(401);
        game.place_beam(seat, Pos::new(4, 0));
        game.point_belt(seat, Pos::new(4, 0), Direction::Left);
        game.point_belt(seat, Pos::new(0, 5), Direction::Top);
        game.point_belt(seat, Pos::new(2, 5), Direction::Top);
        game.add_packet(seat, Pos::new(4, 1), Direction::Top, 70);
        game.add_packet(seat.next(), Pos::new(0, 0), Direction::Left, 10);
        game.ask(seat, || {
            assert_eq!((conveyor::turn(), conveyor::round(), conveyor::next_throw()), (401, 2, 7));
            assert_eq!((conveyor::beam(), conveyor::entrance()), (Pos::new(4, 0), Pos::new(2, 5)));
            let lane = [0, 1, 2, 3].map(|x| conveyor::belt(Pos::new(x, 5)) == Some(Direction::Top));
            assert_eq!(lane, [false, false, true, false]);
            let own: Vec<_> = conveyor::packets().map(|p| (p.pos, p.direction, p.value)).collect();
            assert_eq!(own, [(Pos::new(4, 1), Direction::Top, 70)]);
            assert_eq!(global::packets().len(), 2);
            assert_eq!(global::packets().map(|packet| packet.id).collect::<Vec<_>>(), [0, 1]);
        });
        game.play_turn(|_| conveyor::reverse());
        game.play_turn(|_| {});
        game.ask(seat, || assert_eq!(conveyor::score(), 70));
    }
}

#[test]
fn an_impossible_position_is_refused_with_its_cause() {
    let mut game = Game::with_settings(1, &Settings::default(), &[Seat::Red]);
    let (red, corner, far) = (Seat::Red, Pos::new(0, 0), Pos::new(7, 0));
    game.add_packet(red, corner, Direction::Left, 10);
    game.point_belt(red, Pos::new(1, 5), Direction::Top);
    assert_panics("the blue seat is empty", || game.ask(Seat::Blue, || {}));
    assert_panics("the blue seat is empty", || game.place_beam(Seat::Blue, corner));
    assert_panics("not in the zone", || game.place_beam(red, Pos::new(5, 0)));
    assert_panics("not in the zone", || game.point_belt(red, far, Direction::Top));
    assert_panics("cannot run to Top", || game.point_belt(red, corner, Direction::Top));
    assert_panics("close an entrance", || game.point_belt(red, Pos::new(1, 5), Direction::Left));
    assert_panics("cannot run to Top", || game.add_packet(red, corner, Direction::Top, 10));
    assert_panics("already carries", || game.add_packet(red, corner, Direction::Right, 10));
}

#[test]
fn the_model_is_the_game_given_its_draws() {
    let mut game = Game::new(3);
    for _ in 0..300 {
        let mut foreseen = None;
        let actions = game.play_turn(|_| {
            foreseen = Some(model::now());
            conveyor::act(Action::ALL[random(6) as usize]);
        });
        let mut drawn = |seat, _| game.state().player(seat).unwrap().entrance as u32;
        let mut foreseen = foreseen.unwrap();
        foreseen.step(actions, &mut drawn);
        assert_eq!(&foreseen, game.state());
    }
}

#[test]
fn each_seat_has_its_own_saves_log_and_marks() {
    let mut game = Game::new(1);
    game.play_turn(|seat| {
        save_int("n", seat as i32);
        save_tab("n", &[7; 4][..seat as usize]);
        log!("I am {}", seat.name());
        conveyor::label(Pos::new(0, 0), Rgb(1, 2, 3), seat.name());
    });
    assert_eq!(game.log(Seat::Blue), "I am blue\n");
    let [mark] = game.marks(Seat::Green) else { panic!("one mark") };
    assert_eq!((mark.pos, mark.colour, &*mark.text), (Pos::new(12, 12), Rgb(1, 2, 3), "green"));
    game.play_turn(|seat| {
        assert_eq!(recover_int("n"), Some(seat as i32));
        assert_eq!(recover_tab("n"), Some(vec![7; seat as usize]));
        assert_eq!((recover_int("m"), recover_tab("m")), (None, None));
    });
    assert!(game.log(Seat::Blue).is_empty() && game.marks(Seat::Green).is_empty());
}

#[test]
fn a_bad_call_fails_the_test_and_leaves_the_game_usable() {
    let mut game = Game::new(1);
    // With its name, this is exactly 1 MiB.
    let full = vec![0; (1 << 18) - 1];
    game.ask(Seat::Red, || (0..2).for_each(|_| save_tab("full", &full)));
    game.ask(Seat::Blue, || save_int(&"n".repeat(64), 1));
    assert_panics("more than 1 MiB", || game.ask(Seat::Red, || save_int("", 0)));
    assert_panics("over 64 bytes", || game.ask(Seat::Blue, || save_int(&"n".repeat(65), 1)));
    assert_panics("at least 1, not 0", || game.ask(Seat::Red, || _ = random(0)));
    game.ask(Seat::Red, || assert_eq!(recover_tab("full"), Some(full)));
}

#[test]
fn calls_outside_a_turn_say_how_to_test() {
    Game::new(1).play_turn(|_| {});
    assert_panics("`testing` module", conveyor::beam);
    assert_panics("`testing` module", conveyor::reverse);
    assert_panics("`testing` module", || recover_int("n"));
}

#[test]
fn a_search_that_watches_its_fuel_ends() {
    let mut game = Game::new(1);
    game.set_fuel(100_000);
    game.play_turn(|_| assert_eq!((0..).take_while(|_| fuel_left() > 50_000).count(), 4));
}
