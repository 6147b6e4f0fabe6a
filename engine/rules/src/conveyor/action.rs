use super::Direction;

/// What a seat does with its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Action {
    /// Nothing.
    #[default]
    Pass,
    /// Flips the belt under the beam.
    Reverse,
    /// Moves the beam one cell in a **local** direction. A move out of the zone is wasted.
    Move(Direction),
}

impl Action {
    /// Every action, in the order of their codes.
    pub const ALL: [Action; 6] = [
        Action::Pass,
        Action::Reverse,
        Action::Move(Direction::Right),
        Action::Move(Direction::Top),
        Action::Move(Direction::Left),
        Action::Move(Direction::Bottom),
    ];

    /// The action's number in the ABI and in replays.
    #[inline]
    pub const fn code(self) -> u8 {
        match self {
            Action::Pass => 0,
            Action::Reverse => 1,
            Action::Move(direction) => 2 + direction as u8,
        }
    }

    /// The action with this number, if there is one.
    #[inline]
    pub fn from_code(code: i32) -> Option<Action> {
        Action::ALL.get(usize::try_from(code).ok()?).copied()
    }
}
