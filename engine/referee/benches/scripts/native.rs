//! The baselines: native Python, which is `PYTHON` or else `python3`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::json;
use stallmanite_referee::Replay;
use stallmanite_referee::conveyor::Playback;
use stallmanite_rules::conveyor::{Frame, Pos, Seat, State};

use crate::{HERE, STARTER};

pub fn python() -> Command {
    let mut command = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    command.env("OPENBLAS_NUM_THREADS", "1");
    command
}

pub fn has_numpy() -> bool {
    python().args(["-c", "import numpy"]).output().unwrap().status.success()
}

pub fn output(arguments: &[&str]) -> String {
    let output = python().args(arguments).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// Less than a bot can see, to the pipes' advantage: of the belts, only its own zone's.
fn view(state: &State, seat: Seat) -> String {
    let size = state.settings().local_size();
    let belt = |x, y| {
        let cell = Frame::new(seat, size).to_global(Pos::new(x, y));
        state.board().belt(cell).unwrap().direction().to_local(seat) as u8
    };
    let belts: Vec<Vec<_>> = (0..size).map(|y| (0..size).map(|x| belt(x, y)).collect()).collect();
    let packets = state.packets().iter();
    let packets: Vec<_> =
        packets.map(|p| (p.pos().x, p.pos().y, p.direction() as u8, p.value())).collect();
    let player = state.player(seat).unwrap();
    let view = json!({"turn": state.turn(), "score": player.score, "belts": belts,
        "beam": [player.beam.x, player.beam.y], "packets": packets});
    format!("{view}\n")
}

/// Has four processes play a game of starters again. They must give the replay's actions.
pub fn game_over_pipes(replay: &Replay) {
    let mut command = python();
    command.args([&format!("{HERE}/over_pipes.py"), STARTER]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut bots = [(); 4].map(|()| command.spawn().unwrap());
    let mut answers = bots.each_mut().map(|bot| BufReader::new(bot.stdout.take().unwrap()).lines());
    let mut playback = Playback::new(replay).unwrap();
    while !playback.state().is_over() {
        for (bot, seat) in bots.iter_mut().zip(Seat::ALL) {
            bot.stdin.as_mut().unwrap().write_all(view(playback.state(), seat).as_bytes()).unwrap();
        }
        let turn = playback.step().unwrap().unwrap();
        for (answers, play) in answers.iter_mut().zip(turn.plays.0) {
            assert_eq!(answers.next().unwrap().unwrap(), play.unwrap().unwrap().code().to_string());
        }
    }
    assert!(bots.iter_mut().all(|bot| bot.wait().unwrap().success()));
}
