use serde::Deserialize;
use stallmanite_sdk::json::{Value, json};

stallmanite_sdk::json_bot!(play);

/// The fields of the view that this bot reads.
#[derive(Deserialize)]
struct View {
    dice: Vec<u32>,
    counts: Vec<u32>,
    bids: Vec<Bid>,
}

#[derive(Deserialize)]
struct Bid {
    count: u32,
}

/// Calls any bid on over a third of the dice, and else raises. Start improving here.
fn play(view: View) -> Value {
    let count = view.bids.last().map_or(0, |bid| bid.count);
    if 3 * count > view.counts.iter().sum() {
        return json!("call");
    }
    json!({"count": count + 1, "face": view.dice.into_iter().fold(2, u32::max)})
}
