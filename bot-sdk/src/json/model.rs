//! The rules as a bot's forward model, and the requests with which `game check` tests that.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Game;
use super::exchange::{abi, receive, send};
use super::rules::{answer, step};

/// Rules that a bot can search with: it makes a game from its view, and steps clones of that.
///
/// Put them in the package's `lib/game.rs`, which a bot takes in with `mod game;`. Export them with
/// `game!(MyGame, Model)`, so that `game check` tests that they agree with the real game.
pub trait Model: Game + Clone {
    /// A game that agrees with the view. What the view hides is drawn with [`random`](crate::random).
    fn from_view(view: &Self::View) -> Self;
}

#[derive(Deserialize)]
struct Request {
    probe: Probe,
}

#[derive(Deserialize)]
#[serde(tag = "do", content = "with", rename_all = "snake_case")]
enum Probe {
    Look,
    Step(Value),
    Copy,
    FromView(Value),
    Try(Value),
    Adopt,
}

/// Answers the referee's requests, and the probes of docs/json-abi.md.
pub fn answers_and_probes<G: Model>() -> impl FnMut()
where
    G::View: DeserializeOwned,
{
    let (mut game, mut model) = (None::<G>, None::<G>);
    move || {
        let request = receive(abi::request);
        let is_probe = request.starts_with(br#"{"probe""#);
        let read = || serde_json::from_slice::<Request>(&request).expect("the probe is known");
        let (Some(probe), Some(real)) = (is_probe.then(|| read().probe), &mut game) else {
            return answer(&mut game, &request, true);
        };
        let stepped = |game: &mut G, actions| {
            let actions: BTreeMap<usize, Value> =
                serde_json::from_value(actions).expect("actions come by seat");
            step(game, actions);
        };
        let shown = match probe {
            Probe::Look => real,
            Probe::Step(actions) => {
                stepped(real, actions);
                real
            }
            Probe::Copy => model.insert(real.clone()),
            Probe::FromView(view) => {
                let view = serde_json::from_value(view).expect("a view can be read back");
                model.insert(G::from_view(&view))
            }
            Probe::Try(actions) => {
                let model = model.as_mut().expect("a model is made first");
                stepped(model, actions);
                model
            }
            Probe::Adopt => {
                *real = model.take().expect("a model is made first");
                real
            }
        };
        let to_move = shown.to_move();
        let views = Vec::from_iter(to_move.iter().map(|&seat| shown.view(seat)));
        send(abi::reply, &json!({"to_move": to_move, "views": views, "scores": shown.scores()}));
    }
}
