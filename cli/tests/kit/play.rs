//! `play`, and its report.

use std::process::Stdio;

use stallmanite_referee::{Registry, Replay};

use crate::folder::{Folder, assert_has};
use crate::support::Ran;

const TROUBLED: &str = r#"
    #include "ia_user.h"
    #include <assert.h>
    int far_packet() { return GetPacket(99).score; }
    void IaMain() {
      if (Turn() == 1) printf("\x1b[2J\xc2\x9b\rone\ntwo");
      assert(Turn() != 2 && Turn() != 3);
      if (Turn() == 4) ActionMove(far_packet());
      while (Turn() == 5);
    }"#;

#[test]
fn the_report_says_why_turns_were_lost() {
    let folder = Folder::new();
    folder.write("a.cpp", TROUBLED);
    let report = folder.run("play a.cpp house:idle --seed 2 --set fuel=100000").succeeds();
    let rows: Vec<_> =
        report.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_has(
        &rows.join("\n"),
        &[
            "seed 2: red (a) wins",
            "rank seat bot score delivered dropped mean fuel peak fuel of budget lost turns",
            "\n1 red a 430 41 ",
            " 100,000 100% 4 (2 trap, 1 out_of_fuel, 1 bad_call)\n2 blue idle 420 37 ",
            "red (a) lost turn 2, its first trap:",
            "log: Assertion failed: Turn() != 2 && Turn() != 3 (a.cpp: IaMain: 7)",
            "lost turn 4, its first bad_call:\nGetPacket(99) is out of range: NumPacket() is 1\nin far_packet (a.cpp:4)\nin IaMain (a.cpp:8)",
            "lost turn 5, its first out_of_fuel:",
            "Add --logs",
            "Add --debug for",
        ],
    );
    assert!(!report.contains("lost turn 3"));
    let debugged = folder.run("play a.cpp --debug --set duration=2").succeeds();
    assert_has(
        &debugged,
        &["in GetPacket(int)\n    in far_packet() (a.cpp:4)\n    in IaMain (a.cpp:8)"],
    );
}

#[test]
fn the_dropped_points_are_traced_to_their_belts() {
    // One packet is thrown, and on this seed it falls off; a bot follows it to see where.
    let follower = r#"
        #include "ia_user.h"
        void IaMain() { if (NumPacket()) printf("(%d, %d)", GetPacket(0).pos.x, GetPacket(0).pos.y); }"#;
    let folder = Folder::new();
    let line = "play - a.cpp --seed 1 --set throw_intervals=9999";
    let game = folder.write("a.cpp", follower).run(&format!("{line} --json --logs")).json();
    let seat = &game["seats"][0];
    let last =
        seat["journal"]["logs"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap();
    let worth = 10 + 10 * seat["delivered"].as_u64().unwrap();
    assert_has(
        &folder.run(line).succeeds(),
        &[&format!("blue (a): {worth}, with {worth} at {last}")],
    );
}

#[test]
fn logs_come_by_turn_and_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("a.cpp", TROUBLED);
    let shown = folder.run("play a.cpp a.cpp --logs=BLUE --set duration=1").succeeds();
    assert!(
        shown.starts_with("turn 1 blue: \\u{1b}[2J\\u{9b}\\rone\nturn 1 blue: two\n"),
        "{shown}"
    );
    assert!(!shown.contains("turn 1 red"));
    let json = folder.run("play a.cpp --logs --json --set duration=1").succeeds();
    assert!(!(shown + &json).contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn the_seed_that_is_picked_plays_the_game_again() {
    let folder = Folder::new();
    let first = folder.run("play house:save-all --json --replay a.replay").json();
    assert_eq!(
        folder.run(&format!("play house:save-all --json --seed {}", first["seed"])).json(),
        first
    );
    let replay = Replay::read(&folder.read("a.replay"), Registry::built_in()).unwrap();
    assert_eq!(serde_json::to_value(replay.result()).unwrap(), first);
}

#[test]
fn a_replay_never_costs_a_result_or_a_bot() {
    let folder = Folder::new();
    let ran = folder.module("a.wasm").run("play a --replay no/where");
    assert_has(&ran.stdout, &["red (a) wins"]);
    ran.fails(1, "cannot write the replay to no/where");
    folder.run("play --replay a.wasm house:idle").fails(2, "would overwrite the bot");
    folder.run("check a").succeeds();
}

#[test]
fn wrong_usage_is_status_2() {
    let folder = Folder::new();
    folder.module("a.wasm");
    for (line, cause) in [
        ("play", "<BOT>"),
        ("play a a a a a", "4 seats"),
        ("play - -", "every seat is empty"),
        ("play a --seed 9007199254740992", "9007199254740991"),
        ("play a --game chess", "conveyor"),
        ("play a --set fuel", "needs a value"),
        ("play a --set local_size=12", "local_size"),
        ("play a --set speed=2", "speed"),
        ("play a --logs=pink", "red, blue"),
    ] {
        folder.run(line).fails(2, cause);
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::from(Folder::new().command("play house:idle").stdout(Stdio::from(writer)));
    assert_eq!((ran.status, &*ran.stderr), (Some(0), ""));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let folder = Folder::new();
    folder.write("script", folder.run("completions bash").succeeds());
    let complete = "source ./script; COMP_WORDS=(stallmanite play --rep); COMP_CWORD=2; \
                    _stallmanite stallmanite --rep play; echo ${COMPREPLY[@]}";
    let mut bash = std::process::Command::new("bash");
    assert_eq!(
        Ran::from(bash.args(["-c", complete]).current_dir(folder.path(""))).succeeds(),
        "--replay\n"
    );
}
