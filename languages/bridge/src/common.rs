//! The calls of every game.

use stallmanite_sdk as sdk;

use crate::call::Part;
use crate::value::Number;

pub const PART: Part = Part {
    calls: calls! {
        "" {
            random(max: i32) => sdk::random(max);
            fuel_left() => sdk::fuel_left();
            bank_left() => sdk::bank_left();
            param(name: &str, default: Number) => Number { value: sdk::param(name, default.value), ..default };
            save_int(name: &str, value: i32) => sdk::save_int(name, value);
            recover_int(name: &str) => sdk::recover_int(name);
            save_tab(name: &str, values: Vec<i32>) => sdk::save_tab(name, &values);
            recover_tab(name: &str) => sdk::recover_tab(name);
        }
    },
    constants: Vec::new,
};
