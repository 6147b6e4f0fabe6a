use stallmanite_rules::conveyor::{self as rules, Action, BySeat, Seat, view};

use super::leg::Leg;
use super::{calls, rule_settings, track};
use crate::game::{Record, Track};
use crate::sandbox::{Hall, Table};
use crate::{HostFault, Settings};

fn own(settings: &Settings) -> &rules::Settings {
    rule_settings(settings).expect("a game is given its own settings")
}

pub fn play(hall: &mut Hall) -> Result<Record, HostFault> {
    let fixture = hall.fixture;
    let occupied = BySeat::from_fn(|seat| fixture.entrant(seat as usize).is_some());
    let mut main = Leg::new(own(&fixture.settings), fixture.seed, occupied, false);
    let mut tracks = Vec::from(play_leg(hall, &mut main)?.0);
    let mut tiebreak = main.tiebreak();
    if let Some(leg) = &mut tiebreak {
        tracks.extend(play_leg(hall, leg)?.0);
    }
    Ok((main.verdict(tiebreak.as_ref(), &tracks), tracks))
}

fn play_leg(hall: &mut Hall, leg: &mut Leg) -> Result<BySeat<Track>, HostFault> {
    let turns = leg.state.settings().turns();
    let seated = |seat| leg.seats(Seat::ALL[seat]);
    let mut table = hall.open(leg.sudden_death, seated, turns, whole_view(leg));
    let mut tracks = BySeat::from_fn(|_| Track::with_capacity(turns as usize));
    while !leg.is_over() {
        let actions = ask_all(&mut table, leg, &mut tracks)?;
        leg.step(actions, |_| {});
    }
    hall.close(table);
    Ok(tracks)
}

#[inline]
fn ask_all(
    table: &mut Table,
    leg: &Leg,
    tracks: &mut BySeat<Track>,
) -> Result<BySeat<Action>, HostFault> {
    table.show(|bytes| {
        view::write_turn(&leg.state, bytes.try_into().expect("a view keeps its size"))
    });
    let mut actions = BySeat::default();
    for seat in Seat::ALL {
        if leg.seats(seat) {
            let play = table.ask(seat as usize, leg.state.turn())?.map(calls::action);
            tracks[seat].push(track::encode(play));
            actions[seat] = play.unwrap_or_default();
        }
    }
    Ok(actions)
}

fn whole_view(leg: &Leg) -> Vec<u8> {
    let mut bytes = [0; view::SIZE];
    view::write_settings(leg.state.settings(), Seat::Red, &mut bytes);
    view::write_turn(&leg.state, &mut bytes);
    bytes.into()
}

pub fn opening_view(settings: &Settings) -> Vec<u8> {
    whole_view(&Leg::new(own(settings), 0, BySeat([true; 4]), false))
}
