use stallmanite_rules::diplomacy::{Order, Position, Power, State};

use super::state::DiplomacyState;
use super::{rule_settings, track};
use crate::game::{Seats, play};
use crate::sandbox::{Pace, on_bot_stack};
use crate::{Entrant, Fixture, HostFault, Loss, Settings};

/// What a bot made of one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// Its orders, in the sequence given; none if it lost the turn.
    pub orders: Vec<Order>,
    /// Its log, with the referee's remarks on illegal and missing orders.
    pub log: String,
    /// The fuel billed.
    pub fuel: u64,
    /// Why it lost the turn, if it did.
    pub loss: Option<Loss>,
}

/// Has a fresh instance of a bot play one turn as `power`, in a position with no history. If the
/// phase has nothing for that power to order, the bot is not run.
pub fn ask(
    entrant: &Entrant,
    settings: &Settings,
    seed: u64,
    position: &Position,
    power: Power,
) -> Result<Answer, HostFault> {
    let rules = rule_settings(settings);
    let rules = rules.ok_or_else(|| HostFault("only a Diplomacy bot can be asked".into()))?;
    if !position.has_turn(power) {
        return Ok(Answer::default());
    }
    let seat = power as usize;
    let start = State::from_position(rules, position.clone());
    let mut state = DiplomacyState::new(start, Seats::of(|other| other == seat));
    state.is_one_turn = true;
    let seats = Power::ALL.map(|seat| (seat == power).then(|| entrant.clone())).into();
    let fixture = Fixture { settings: settings.clone(), seed, seats, keep_journals: true };
    let record = on_bot_stack(|| play(&mut state, &fixture.seating(Pace::Clocked), None))?;
    let mut record = record.map_err(|error| HostFault(error.to_string()))?;

    let orders = track::read(&mut &record.tracks[seat][..], power).and_then(Result::ok);
    let journal = record.journals[seat].take().unwrap_or_default();
    Ok(Answer {
        orders: orders.unwrap_or_default(),
        log: journal.logs.into_iter().map(|log| log.text).collect(),
        fuel: record.fuel[seat],
        loss: journal.losses.into_iter().next(),
    })
}
