use stallmanite_rules::diplomacy::{ByPower, FIRST_YEAR, Power, Stage, State, sheet, view};

use super::remarks::Remarks;
use super::score::Score;
use super::track::{self, Play};
use super::{Turn, rule_settings};
use crate::game::{Record, Track};
use crate::sandbox::{Hall, Table};
use crate::{HostFault, Settings};

fn opening(settings: &Settings) -> State {
    State::new(rule_settings(settings).expect("a game is given its own settings"))
}

pub fn play(hall: &mut Hall) -> Result<Record, HostFault> {
    let fixture = hall.fixture;
    let mut state = opening(&fixture.settings);
    let mut score = Score::new(|power| fixture.entrant(power as usize).is_some());
    let mut remarks = fixture.keep_journals.then(|| Remarks::new(fixture.settings.limits()));
    let mut tracks = ByPower::<Track>::default();

    let years = u32::from(state.settings().last_year() - FIRST_YEAR) + 1;
    let mut table = hall.open(false, |_| true, years * Stage::ALL.len() as u32, whole_view(&state));
    while !state.is_over() {
        show(&mut table, &state);
        let mut plays = ByPower::default();
        for power in score.asked(&state) {
            let play = ask(&mut table, &state, power)?;
            track::write(&mut tracks[power], &play);
            plays[power] = Some(play);
        }
        let number = state.turn();
        let turn = Turn::play(&mut state, plays);
        score.count(&turn);
        if let Some(remarks) = &mut remarks {
            remarks.note(number, &turn);
        }
    }
    hall.close(table);
    if let Some(remarks) = remarks {
        remarks.file(&mut hall.journals);
    }
    Ok((score.verdict(&state), tracks.0.into()))
}

pub fn show(table: &mut Table, state: &State) {
    table.show(|bytes| {
        view::write_turn(state, bytes.try_into().expect("a view keeps its size"));
        // A power may have sat out the last phase, so all but the seat is copied.
        4..view::SIZE
    });
}

pub fn ask(table: &mut Table, state: &State, power: Power) -> Result<Play, HostFault> {
    Ok(table.ask(power as usize, state.turn())?.map(|answer| sheet::read(answer, power)))
}

pub fn whole_view(state: &State) -> Vec<u8> {
    let mut bytes = [0; view::SIZE];
    view::write_turn(state, &mut bytes);
    bytes.into()
}

pub fn opening_view(settings: &Settings) -> Vec<u8> {
    whole_view(&opening(settings))
}
