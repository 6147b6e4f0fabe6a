//! The look-ahead model, whose steps call back into the script.

use std::cell::{Ref, RefCell, RefMut};

use stallmanite_sdk::conveyor::model::{Belt, Event, State};
use stallmanite_sdk::conveyor::{self as sdk, Action, BySeat, Pos, Seat};

use crate::types::Type;
use crate::value::{Error, Give, Take, Value};

const BUSY: &str = "a state cannot be used by a function that it is calling";

pub struct Model(&'static RefCell<State>);

/// One action, which is the bot's own, or a list of them by seat.
pub struct Actions(BySeat<Action>);

impl Model {
    pub fn read(&self) -> Result<Ref<'static, State>, Error> {
        self.0.try_borrow().map_err(|_| Error::value(BUSY))
    }

    fn change(&self) -> Result<RefMut<'static, State>, Error> {
        self.0.try_borrow_mut().map_err(|_| Error::value(BUSY))
    }

    pub fn belt(&self, pos: Pos) -> Result<Option<Belt>, Error> {
        Ok(self.read()?.board().belt(pos))
    }

    pub fn retain_packets(&self, keep: Value) -> Result<(), Error> {
        let ask = |packet: &_| Ok(keep.call(&[Give::give(packet)])?.truth());
        let kept = self.read()?.packets().iter().map(ask).collect::<Result<Vec<_>, Error>>()?;
        let mut kept = kept.into_iter();
        self.change()?.retain_packets(|_| kept.next().unwrap_or(true));
        Ok(())
    }

    /// With no `chance`, the guess for a new entrance is the middle one.
    pub fn step(
        &self,
        actions: Option<Actions>,
        chance: Option<Value>,
        observe: impl FnMut(Event),
    ) -> Result<(), Error> {
        let mut result = Ok(());
        let mut guess = |seat: Seat, links: u32| match chance.filter(|_| result.is_ok()) {
            Some(chance) => guess(chance, seat, links).unwrap_or_else(|error| {
                result = Err(error);
                0
            }),
            None => links / 2,
        };
        let actions = actions.map(|Actions(actions)| actions).unwrap_or_default();
        self.change()?.step_observed(actions, &mut guess, observe);
        result
    }
}

fn guess(chance: Value, seat: Seat, links: u32) -> Result<u32, Error> {
    let guess = chance.call(&[seat.give(), links.give()])?.int();
    let guess = guess.and_then(|x| u32::try_from(x).ok()).filter(|&x| x < links);
    guess.ok_or_else(|| Error::Value(format!("chance must return a whole number below {links}")))
}

impl Give for State {
    fn give(self) -> Value {
        Value::of_class(Type::State, self)
    }
}

impl Take for Model {
    fn take(value: Value) -> Result<Model, Error> {
        value.object().map(Model).ok_or(Error::Wanted("a State"))
    }
}

impl Take for Actions {
    fn take(value: Value) -> Result<Actions, Error> {
        let mut actions = BySeat::default();
        if let Ok(own) = Action::take(value) {
            actions[sdk::seat()] = own;
        } else {
            let list = value.pairs().is_none().then(|| value.items()).flatten();
            let list = list.filter(|list| list.len() == Seat::ALL.len());
            let list = list.ok_or(Error::Wanted("an Action, or a list of four by seat"))?;
            for (action, given) in actions.0.iter_mut().zip(list) {
                *action = given.argument("each action")?;
            }
        }
        Ok(Actions(actions))
    }
}
