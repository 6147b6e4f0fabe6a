use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Shape;
use super::exchange::{abi, receive, send};

/// Each acting seat's action. It is `None` if the seat lost its turn, or its action was refused.
pub type Actions<Action> = BTreeMap<usize, Option<Action>>;

/// A line for the logs of some seats.
pub type Remarks = BTreeMap<usize, String>;

/// The rules of an organiser's own game. Seats are numbers from 0. [`game!`](crate::game) exports them.
///
/// ```
/// use stallmanite_sdk::json::{Actions, Game, Remarks, Shape, Value};
///
/// /// Both name a number, and the higher wins.
/// struct Higher(Vec<i64>);
///
/// impl Game for Higher {
///     type Settings = Value;
///     type View = ();
///     type Action = u8;
///
///     fn new(_seats: usize, _settings: Value) -> Higher {
///         Higher(Vec::new())
///     }
///     fn to_move(&self) -> Vec<usize> {
///         if self.0.is_empty() { vec![0, 1] } else { vec![] }
///     }
///     fn view(&self, _seat: usize) {}
///     fn step(&mut self, actions: Actions<u8>) -> Remarks {
///         self.0 = actions.values().map(|number| number.unwrap_or(0).into()).collect();
///         Remarks::new()
///     }
///     fn scores(&self) -> Vec<i64> {
///         if self.0.is_empty() { vec![0, 0] } else { self.0.clone() }
///     }
///     fn draw(&self) -> Vec<Shape> {
///         vec![Shape::text(400., 300., format!("{:?}", self.0), 40.).fill("seat:0")]
///     }
/// }
///
/// stallmanite_sdk::game!(Higher);
///
/// let mut game = Higher::new(2, Value::Null);
/// game.step([(0, Some(7)), (1, None)].into());
/// assert_eq!(game.scores(), [7, 0]);
/// ```
pub trait Game {
    /// With a field for each setting in `game.toml`.
    type Settings: DeserializeOwned;
    /// What a bot is given.
    type View: Serialize;
    /// What a bot answers. JSON of another type is refused, and [`Game::check`] may refuse more.
    type Action: DeserializeOwned;

    /// A game for so many seats. [`random`](crate::random) draws from the seed's stream `game`.
    fn new(seats: usize, settings: Self::Settings) -> Self;

    /// The seats that act now, together; none when the game is over.
    fn to_move(&self) -> Vec<usize>;

    /// All that this seat may know.
    fn view(&self, seat: usize) -> Self::View;

    /// Says why an action is illegal. It is then refused: the turn counts as lost, the bot's log has
    /// the cause, and [`Game::step`] gets `None`.
    fn check(&self, _seat: usize, _action: &Self::Action) -> Result<(), String> {
        Ok(())
    }

    /// Plays one turn. A seat with no action should do worse than with any legal one.
    fn step(&mut self, actions: Actions<Self::Action>) -> Remarks;

    /// One for each seat, at any time. The highest ranks first.
    fn scores(&self) -> Vec<i64>;

    /// The position, for the viewer. It must not draw on chance.
    fn draw(&self) -> Vec<Shape>;
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Start { seats: usize, settings: Value },
    Step(BTreeMap<usize, Value>),
    Draw(serde::de::IgnoredAny),
}

#[derive(Serialize)]
struct Progress<View> {
    to_move: Vec<usize>,
    views: Vec<View>,
    remarks: BTreeMap<usize, Remark>,
    scores: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    takes_probes: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Remark {
    Text(String),
    Refusal { refused: String },
}

/// Answers the referee's requests.
pub fn answers<G: Game>() -> impl FnMut() {
    let mut game: Option<G> = None;
    move || answer(&mut game, &receive(abi::request), false)
}

pub(super) fn answer<G: Game>(game: &mut Option<G>, request: &[u8], takes_probes: bool) {
    let request = serde_json::from_slice(request).expect("the request is known");
    let takes_probes = takes_probes && matches!(request, Request::Start { .. });
    let (game, remarks) = match (request, game) {
        (Request::Start { seats, settings }, slot) => {
            let settings = serde_json::from_value(settings);
            let settings = settings.expect("the settings of game.toml fit their type");
            (slot.insert(G::new(seats, settings)), BTreeMap::new())
        }
        (Request::Step(actions), Some(game)) => {
            let remarks = step(game, actions);
            (game, remarks)
        }
        (Request::Draw(_), Some(game)) => {
            return send(abi::reply, &json!({"shapes": game.draw(), "scores": game.scores()}));
        }
        (_, None) => unreachable!("the referee starts a game first"),
    };
    let to_move = game.to_move();
    let views = to_move.iter().map(|&seat| game.view(seat)).collect();
    let scores = to_move.is_empty().then(|| game.scores());
    send(abi::reply, &Progress { to_move, views, remarks, scores, takes_probes });
}

pub(super) fn step<G: Game>(
    game: &mut G,
    given: BTreeMap<usize, Value>,
) -> BTreeMap<usize, Remark> {
    let (mut actions, mut remarks) = (Actions::new(), BTreeMap::new());
    for (seat, value) in given {
        let action = serde_json::from_value(value);
        let action = action.map_err(|error| format!("this is no action: {error}"));
        let action = action.and_then(|action| game.check(seat, &action).map(|()| action));
        let action = action.map_err(|refused| remarks.insert(seat, Remark::Refusal { refused }));
        actions.insert(seat, action.ok());
    }
    for (seat, own) in game.step(actions) {
        match remarks.get_mut(&seat) {
            Some(Remark::Refusal { refused }) => *refused += &format!("; {own}"),
            _ => _ = remarks.insert(seat, Remark::Text(own)),
        }
    }
    remarks
}
