//! `stallmanite verify`.

use std::fs;

use stallmanite_referee::{Digest, Replay};

use crate::support::run;

#[test]
fn a_replay_is_proved_with_and_without_its_bots_and_anything_else_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run(folder.path(), line.split(' '));
    let outcome = run("play --seed 3 --replay game --json house:save-all - house:idle").json();

    assert!(run("verify game").succeeds().contains("under the rules"));
    assert!(run("verify game house:save-all - house:idle").succeeds().contains("the same fuel"));
    let proved = run("verify --json game house:idle house:save-all").json();
    assert_eq!((proved["checked"].as_str(), &proved["outcome"]), (Some("bots"), &outcome));
    run("verify game house:big-ones house:idle").fails(1, "the module big-ones");
    run("verify game house:idle").fails(1, "red was played by save-all");

    let mut bytes = fs::read(folder.path().join("game")).unwrap();
    fs::write(folder.path().join("cut"), &bytes[..bytes.len() / 2]).unwrap();
    run("verify cut").fails(1, "cut off");
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(folder.path().join("flipped"), bytes).unwrap();
    run("verify flipped").fails(1, "damaged");
    run("verify /dev/zero").fails(1, "not a Stallmanite replay");
    run("verify nothing").fails(1, "nothing: No such file");
}

#[test]
fn a_huge_replay_that_does_not_shrink_is_called_too_large_and_not_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    let noise = (0..(Replay::MAX_UNPACKED + (1 << 20)) as u32 / 32)
        .flat_map(|block| Digest::of(&block.to_le_bytes()).0);
    let frame = zstd::encode_all(&*noise.collect::<Vec<u8>>(), 1).unwrap();
    assert!(frame.len() > Replay::MAX_UNPACKED);
    fs::write(folder.path().join("huge"), [b"STLMREPLAY\x01", &*frame].concat()).unwrap();
    for command in ["verify", "view"] {
        run(folder.path(), [command, "huge"]).fails(1, "unpacks to more than 8 MiB");
    }
}

#[test]
fn bots_that_cannot_be_run_under_the_replays_metering_are_not_verified() {
    let folder = tempfile::tempdir().unwrap();
    let (run, file) =
        (|line: &str| run(folder.path(), line.split(' ')), folder.path().join("game"));
    run("play --set duration=3 --replay game house:idle").succeeds();
    let bytes = fs::read(&file).unwrap();
    let mut unpacked = zstd::decode_all(&bytes[11..]).unwrap();
    let at = unpacked.windows(11).position(|bytes| bytes == b"\"metering\":").unwrap();
    unpacked.insert(at + 11, b'9');
    fs::write(&file, [&bytes[..11], &zstd::encode_all(&*unpacked, 1).unwrap()].concat()).unwrap();
    run("verify game house:idle").fails(1, "metering version 9");
    run("verify game house:idle --json").fails(1, "is not verified");
}
