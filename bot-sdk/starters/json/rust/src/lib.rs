use stallmanite_sdk::json::{Value, json};
use stallmanite_sdk::{json_bot, log};

json_bot!(play);

/// Called once a turn. The game's rules say what the view holds, and what to return.
///
/// Any serde types will do in place of `Value`, and a struct of your own uses less fuel.
fn play(view: Value) -> Value {
    log!("{view}");
    json!(null)
}
