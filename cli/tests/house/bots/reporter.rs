//! Uses the calls whose effects show in the journal, a different one each turn.

use stallmanite_sdk::conveyor::{self, Pos, Rgb, global};
use stallmanite_sdk::{bot, fuel_left, log, random, recover_int, recover_tab, save_int, save_tab};

bot!({
    let mut played = 0;
    move || {
        played += 1;
        play(played);
    }
});

fn play(played: u32) {
    let turn = conveyor::turn();
    match turn {
        // The import `log` must not be taken for the logarithm.
        0 => log!("é {:.3}", (f64::from(turn) + 2.0).ln()),
        1 => {
            conveyor::mark(Pos::new(0, 1), Rgb(0x12, 0x34, 0x56));
            conveyor::label(Pos::new(2, 2), Rgb(255, 0, 0), "here");
            global::label(Pos::new(6, 7), Rgb(0, 0, 255), "factory");
        }
        2 => {
            let before = fuel_left();
            let belt = conveyor::belt(std::hint::black_box(Pos::new(1, 2)));
            std::hint::black_box(belt);
            log!("{before} {}", fuel_left());
        }
        3 => {
            save_int("lowest", i32::MIN);
            save_tab("long", &Vec::from_iter(0..1000));
            save_tab("empty", &[]);
            log!("played {played}");
            panic!("no plan for turn {turn}");
        }
        4 => {
            let long = recover_tab("long") == Some(Vec::from_iter(0..1000));
            let (empty, lowest) = (recover_tab("empty"), recover_int("lowest"));
            let unsaved = (recover_int("long"), recover_tab("lowest"));
            log!("played {played} {long} {empty:?} {lowest:?} {unsaved:?}");
        }
        5 => log!("{}", random(0)),
        _ => {}
    }
}
