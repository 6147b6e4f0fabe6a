//! Times the adjudicator alone, for `scripts/bench-diplomacy`.
//!
//! Standard input has a line for each game from spring 1901, with `|` between phases and `,`
//! between orders, each of which starts with its power. It prints the seconds that the quickest
//! pass over all the phases took.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use stallmanite_rules::diplomacy::{Order, Position};

const PASSES: usize = 300;

fn main() -> Result<(), Box<dyn Error>> {
    let mut phases = Vec::new();
    for game in std::io::stdin().lines() {
        let mut position = Position::opening();
        for phase in game?.split('|') {
            let mut orders = Vec::new();
            for (power, order) in phase.split(',').filter_map(|order| order.split_once(' ')) {
                orders.push(Order::parse(order, power.parse()?, &position)?);
            }
            phases.push((position.clone(), orders.clone()));
            position.advance(&orders);
        }
    }

    let pass = |_| {
        let start = Instant::now();
        for (position, orders) in black_box(&phases) {
            let mut position = position.clone();
            position.advance(orders);
            black_box(&position);
        }
        start.elapsed()
    };
    println!("{}", (0..PASSES).map(pass).min().unwrap_or_default().as_secs_f64());
    Ok(())
}
