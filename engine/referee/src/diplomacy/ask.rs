use stallmanite_rules::diplomacy::{ByPower, Order, Position, Power, State};

use super::remarks::Remarks;
use super::{Turn, play, rule_settings};
use crate::sandbox::{Hall, Pace, on_bot_stack};
use crate::{Entrant, Fixture, HostFault, Loss, Settings};

/// What a bot made of one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
    let mut state = State::from_position(rules, position.clone());
    let seats = Power::ALL.map(|seat| (seat == power).then(|| entrant.clone())).into();
    let fixture = Fixture { settings: settings.clone(), seed, seats, keep_journals: true };
    let mut hall = Hall::new(&fixture, Pace::Clocked);
    let play = on_bot_stack(|| {
        let mut table = hall.open(false, |_| true, 1, play::whole_view(&state));
        play::show(&mut table, &state);
        let play = play::ask(&mut table, &state, power);
        hall.close(table);
        play
    })??;

    let mut remarks = Remarks::new(settings.limits());
    let plays = ByPower::from_fn(|seat| (seat == power).then(|| play.clone()));
    remarks.note(0, &Turn::play(&mut state, plays));
    remarks.file(&mut hall.journals);
    let journal = hall.journals[power as usize].take().unwrap_or_default();
    Ok(Answer {
        orders: play.unwrap_or_default(),
        log: journal.logs.into_iter().map(|log| log.text).collect(),
        fuel: hall.fuel[power as usize],
        loss: journal.losses.into_iter().next(),
    })
}
