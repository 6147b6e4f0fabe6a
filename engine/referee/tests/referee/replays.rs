//! Replay files, and what `verify` says of those that were tampered with.

use serde_json::json;

use crate::*;

pub const PREFIX: &[u8] = b"STLMREPLAY\x01";

pub fn unpack(replay: &Replay) -> Vec<u8> {
    zstd::decode_all(&replay.to_bytes()[PREFIX.len()..]).unwrap()
}

pub fn pack(unpacked: &[u8]) -> Vec<u8> {
    [PREFIX, &zstd::encode_all(unpacked, 1).unwrap()].concat()
}

fn edited(
    replay: &Replay,
    edit: impl FnOnce(&mut Value, &mut Vec<u8>),
) -> Result<Replay, ReplayError> {
    let unpacked = unpack(replay);
    let (header, actions) =
        unpacked.split_at(unpacked.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    let (mut header, mut actions) = (serde_json::from_slice(header).unwrap(), actions.to_vec());
    edit(&mut header, &mut actions);
    Replay::read(
        &pack(&[format!("{header}\n").as_bytes(), &actions].concat()),
        Registry::built_in(),
    )
}

/// A seal as a forger who has read the format would compute it.
fn seal(bytes: &[u8]) -> Value {
    json!(u32::from_le_bytes(Digest::of(bytes).0[..4].try_into().unwrap()))
}

fn game() -> (Replay, [Entrant; 2]) {
    let bots = [erratic(), idle()];
    (play(&settings(json!({})), 5, &bots).replay, bots)
}

#[track_caller]
fn assert_says(result: Result<Proof, VerifyError>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_replay_reads_back_and_four_random_bots_fit_in_4_kib() {
    let replay = play(&settings(json!({})), 5, &[(); 4].map(|()| erratic())).replay;
    let bytes = replay.to_bytes();
    assert!(bytes.len() <= 4096, "{} bytes", bytes.len());
    assert_eq!(Replay::read(&bytes, Registry::built_in()), Ok(replay));
}

#[test]
fn a_changed_score_seed_action_or_module_is_named_without_the_bots() {
    let (replay, _) = game();
    assert_eq!(replay.verify(), Ok(Proof::Rules));
    let verify = |edit: fn(&mut Value, &mut Vec<u8>)| edited(&replay, edit).unwrap().verify();
    assert_says(
        verify(|header, _| header["outcome"]["seats"][1]["score"] = json!(9000)),
        "blue's score is 9000",
    );
    assert_says(
        verify(|header, _| header["outcome"]["seats"][0]["lost_turns"] = json!(1)),
        "red's lost_turns",
    );
    assert_says(
        verify(|header, _| header["outcome"]["winner"] = json!("green")),
        "the winner is \"green\"",
    );
    assert_says(verify(|header, _| header["outcome"]["seed"] = json!(6)), "the seed was changed");
    assert_says(
        verify(|header, _| header["modules"][0] = header["modules"][1].clone()),
        "module's SHA-256",
    );
    assert_says(verify(|_, actions| actions[1200 + 77] = 2), "an action was changed");
    assert_says(
        verify(|header, _| header["settings"]["local_size"] = json!(6)),
        "but the rules give",
    );
}

#[test]
fn a_forger_who_mends_the_seals_is_caught_by_the_rules_or_the_bots() {
    let (replay, bots) = game();
    let reseeded = edited(&replay, |header, _| {
        header["outcome"]["seed"] = json!(6);
        header["seals"]["seed"] = seal(&6u64.to_le_bytes());
    });
    assert_says(reseeded.unwrap().verify(), "but the rules give");

    // An idle beam's move changes no score, so only the bots can tell.
    let moved = edited(&replay, |header, actions| {
        actions[1200 + 77] = 2;
        header["seals"]["actions"] = seal(actions);
    })
    .unwrap();
    assert_eq!(moved.verify(), Ok(Proof::Rules));
    let difference =
        "blue's action in turn 77 is a move to the right in the replay, but the bot gives a pass";
    assert_says(REFEREE.verify(&moved, &bots), difference);

    let thrifty =
        edited(&replay, |header, _| header["outcome"]["seats"][0]["fuel"] = json!(1)).unwrap();
    assert_says(
        REFEREE.verify(&thrifty, &bots),
        "red's fuel is 1 in the replay, but the bots give",
    );
}

#[test]
fn the_bots_come_in_any_order_but_must_be_the_very_modules() {
    let (replay, [red, blue]) = game();
    assert_eq!(REFEREE.verify(&replay, &[blue.clone(), red.clone()]), Ok(Proof::Bots));
    assert_says(
        REFEREE.verify(&replay, std::slice::from_ref(&red)),
        "a module is missing: blue was played by",
    );
    let rebuilt = Entrant { name: "rebuilt".into(), ..bot("nop") };
    assert_says(REFEREE.verify(&replay, &[red.clone(), rebuilt.clone()]), "the module rebuilt");
    assert_says(REFEREE.verify(&replay, &[red, blue, rebuilt]), "did not play in this game");
}

#[test]
fn under_a_metering_that_this_release_lacks_the_bots_are_not_proved() {
    let (replay, bots) = game();
    let newer = edited(&replay, |header, _| header["versions"]["metering"] = json!(99)).unwrap();
    assert_eq!(newer.verify(), Ok(Proof::Rules));
    let refusal = REFEREE.verify(&newer, &bots).unwrap_err().to_string();
    assert!(refusal.contains("metering version 99"), "{refusal}");
}

#[test]
fn a_replay_from_before_a_setting_existed_is_still_proved() {
    let (replay, bots) = game();
    let older = edited(&replay, |header, _| {
        header["settings"].as_object_mut().unwrap().remove("script_fuel_factor").unwrap();
    });
    assert_eq!(REFEREE.verify(&older.unwrap(), &bots), Ok(Proof::Bots));
}

#[test]
fn a_replay_cut_anywhere_is_called_cut_off() {
    let bytes = game().0.to_bytes();
    for length in 0..bytes.len() {
        assert_eq!(
            Replay::read(&bytes[..length], Registry::built_in()),
            Err(ReplayError::CutOff),
            "{length} bytes"
        );
    }
}

#[test]
fn newer_oversized_and_foreign_files_are_refused_as_such() {
    let (replay, _) = game();
    let mut bytes = replay.to_bytes();
    bytes[PREFIX.len() - 1] = 2;
    assert_eq!(
        Replay::read(&bytes, Registry::built_in()),
        Err(ReplayError::Newer("replay format 2".into()))
    );
    let newer_rules = edited(&replay, |header, _| header["versions"]["rules"] = json!(2));
    assert_eq!(newer_rules, Err(ReplayError::Newer("version 2 of the conveyor rules".into())));
    let newer_game = edited(&replay, |header, _| header["outcome"]["game"] = json!("chess"));
    assert_eq!(newer_game, Err(ReplayError::Newer("a game of chess".into())));

    let mebibyte = zstd::encode_all(&[0; 1 << 20][..], 1).unwrap();
    let bomb = [PREFIX, &mebibyte.repeat(100_000)].concat();
    assert_eq!(Replay::read(&bomb, Registry::built_in()), Err(ReplayError::TooLarge));
    assert_eq!(
        Replay::read(b"{\"game\": \"conveyor\"}", Registry::built_in()),
        Err(ReplayError::NotAReplay)
    );
}

#[test]
fn a_replay_whose_bots_are_renamed_is_still_proved() {
    let (mut replay, bots) = game();
    let names =
        |replay: &Replay| Vec::from_iter(replay.result().seats.iter().map(|it| it.bot.clone()));
    let before = names(&replay);
    replay.rename_bots(|name| (name == before[0]).then(|| "someone".into()));
    replay.rename_bots(|name| (name == before[0]).then(|| "nobody".into()));
    let read = Replay::read(&replay.to_bytes(), Registry::built_in()).unwrap();
    assert_eq!(names(&read), ["someone", "someone"]);
    assert_eq!(REFEREE.verify(&read, &bots), Ok(Proof::Bots));
}
