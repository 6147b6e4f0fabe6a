//! Works out, with the SDK's look-ahead, what it takes to bring one packet to the exit.

use stallmanite_sdk::conveyor::model::{self, Part};
use stallmanite_sdk::conveyor::{self, Action, BySeat, Direction, Pos, Seat, global};

use super::steering::{is_harmful, step_towards};

/// A packet that will not score by itself, but that the beam has time to save.
pub struct Rescue {
    /// The packet's value.
    pub value: u32,
    /// The belt where it would go wrong.
    pub belt: Pos,
    /// The turns that the beam needs for all the flips.
    pub effort: u32,
    /// What to do about it this turn.
    pub action: Action,
}

/// The rescues that are open now, the most pressing first.
pub fn candidates() -> Vec<Rescue> {
    let traffic = Traffic::foresee();
    let (mut gone_wrong, mut rescues) = (Vec::new(), Vec::new());
    for ride in &traffic.0 {
        if is_harmful(ride.belt, ride.direction) && !gone_wrong.contains(&ride.packet.id()) {
            gone_wrong.push(ride.packet.id());
            rescues.extend(traffic.rescue(ride));
        }
    }
    rescues
}

/// A packet's arrival on a belt of the zone.
struct Ride {
    /// When, counting this turn as 1.
    time: u32,
    belt: Pos,
    /// Where the belt sends it.
    direction: Direction,
    packet: model::Packet,
}

/// Every ride of the next turns, soonest first, if nobody acts.
struct Traffic(Vec<Ride>);

impl Traffic {
    fn foresee() -> Traffic {
        let seat = conveyor::seat();
        let mut state = model::now();
        // Fewer packets make cheaper steps: keep ours, and those that upstream has passed on.
        let board = state.board().clone();
        state.retain_packets(|packet| {
            board.belt(packet.pos()).is_some_and(|belt| {
                let passed_on = belt.seat().next() == seat && belt.part() == Part::Destination;
                belt.seat() == seat || passed_on
            })
        });

        let mut guess = |_: Seat, links: u32| links / 2;
        let mut rides = Vec::new();
        for time in 1..=2 * conveyor::local_size() as u32 {
            state.step(BySeat::default(), &mut guess);
            for &packet in state.packets() {
                if global::owner(packet.pos()) == Some(seat)
                    && let Some(belt) = global::to_local(packet.pos())
                {
                    let direction = global::direction_to_local(packet.direction());
                    rides.push(Ride { time, belt, direction, packet });
                }
            }
        }
        Traffic(rides)
    }

    /// Follows a packet from the ride where it goes wrong, flipping each harmful belt on its way.
    /// `None` if the beam would be late for one.
    fn rescue(&self, wrong: &Ride) -> Option<Rescue> {
        let (mut belt, mut time) = (wrong.belt, wrong.time);
        let (mut beam, mut effort, mut action) = (conveyor::beam(), 0, None);
        while belt.x < conveyor::local_size() {
            // A packet leaves a belt running the other way, and a flip must wait until it has.
            let (free_at, mut direction) = match self.last_ride(belt, time) {
                Some(ride) => (ride.time, ride.direction.opposite()),
                None => (0, conveyor::belt(belt)?),
            };
            if is_harmful(belt, direction) {
                effort = free_at.max(effort + beam.distance(belt)) + 1;
                if effort > time {
                    return None;
                }
                action.get_or_insert(if effort == 1 {
                    Action::Reverse
                } else {
                    step_towards(belt)
                });
                (beam, direction) = (belt, direction.opposite());
            }
            (belt, time) = (belt.step(direction), time + 1);
        }
        Some(Rescue { value: wrong.packet.value(), belt: wrong.belt, effort, action: action? })
    }

    fn last_ride(&self, belt: Pos, before: u32) -> Option<&Ride> {
        self.0.iter().rfind(|ride| ride.belt == belt && ride.time < before)
    }
}
