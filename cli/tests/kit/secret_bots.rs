//! A package's download: it lacks the secret house bots, and plays, shows and proves the same games.

use std::io::{BufRead, BufReader, Cursor};
use std::process::Stdio;

use stallmanite_kit::games;
use stallmanite_referee::Package;

use crate::folder::{Folder, assert_has, edit, forge, new_game};
use crate::support::fixture;

const EXPERT: &str = "def play(view):\n    return view['stones'] % 4 or 1  # MARKER";

/// The game `stones`, and its download as `a.zip` and unpacked in `a/stones`.
fn with_download() -> (Folder, Package) {
    let folder = new_game("python");
    edit(&folder, "game.toml", "picture =", "public_bots = [\"open\"]\npicture =");
    folder.write("stones/bots/expert.py", EXPERT).write("stones/bots/deep/bot.py", EXPERT);
    folder.write("stones/bots/open.py", "def play(view):\n    return 1");
    folder.write("stones/bots/openings.json", "MARKER");
    let whole = games::read_folder(&folder.path("stones")).unwrap();
    unpack(&folder, whole.to_public_zip());
    (folder, whole)
}

fn unpack(folder: &Folder, zip: Vec<u8>) {
    folder.write("a.zip", &zip);
    zip::ZipArchive::new(Cursor::new(zip)).unwrap().extract(folder.path("a")).unwrap();
}

#[test]
fn a_download_holds_only_the_public_bots() {
    let (folder, whole) = with_download();
    let has_marker = |zip: &[u8]| zip.windows(6).any(|bytes| bytes == b"MARKER");
    assert!(has_marker(&whole.to_zip()) && !has_marker(&folder.read("a.zip")));
    let download = games::read_zip(&folder.read("a.zip")).unwrap();
    let bots = Vec::from_iter(download.files_in("bots/").map(|(path, _)| path));
    assert_eq!((bots, download.sha256()), (vec!["open.py", "random.py"], whole.sha256()));
    assert!(download.to_zip() == whole.to_public_zip());

    let said = folder.run("game check stones").succeeds();
    assert_has(&said, &["deep (secret), expert (secret), open, random"]);
    folder.run("game check a.zip").fails(1, "the contestants' download");
    let line = edit(&folder, "game.toml", "[\"open\"]", "[\"opne\"]");
    folder
        .run("game check stones")
        .fails(1, &format!("game.toml:{line}: public_bots names \"opne\""));
}

#[test]
fn a_download_starts_plays_and_proves_games() {
    let (folder, _) = with_download();
    folder.run("new mine --game a.zip --lang python").succeeds();
    folder.run("play mine house:open --game a/stones --replay own").succeeds();
    folder.run("verify own mine house:open --game stones").succeeds();
    folder.run("play mine house:expert --game a.zip").fails(1, "plays only on the server");

    folder.run("play mine house:expert --game stones --replay served").succeeds();
    assert!(!folder.run("verify served --game a.zip").succeeds().contains("trust"));
    folder.run("export served --game a.zip").succeeds();
    let mut command = folder.command("view served mine --game a.zip");
    let mut viewer = command.stdout(Stdio::piped()).spawn().unwrap();
    let address = BufReader::new(viewer.stdout.take().unwrap()).lines().next();
    viewer.kill().and_then(|()| viewer.wait()).unwrap();
    assert!(address.expect("the frames and logs are made first").unwrap().starts_with("http://"));
    assert_eq!(
        folder.run("verify served mine --game a.zip --json").json()["checked"],
        "public_bots"
    );
    folder.run("verify served mine --game stones").fails(1, "a module is missing");
    folder.run("verify served house:open --game a.zip").fails(1, "did not play");
    let fuel =
        &folder.run("verify served --game a.zip --json").json()["outcome"]["seats"][0]["fuel"];
    forge(&folder, "served", &format!("\"fuel\":{fuel},"), "\"fuel\":1,");
    folder.run("verify served mine --game a.zip").fails(1, "red's fuel is 1");
}

#[test]
fn a_changed_download_fits_no_replay_whatever_it_claims() {
    let (folder, whole) = with_download();
    folder.run("play house:open house:expert --game stones --replay r").succeeds();
    folder
        .write("a/stones/game.py", [folder.read("a/stones/game.py"), b"# changed".into()].concat());
    folder.run("verify r --game a/stones").fails(1, "SHA-256");

    let changed = games::read_folder(&folder.path("a/stones")).unwrap();
    let claim = String::from_utf8(folder.read("a/stones/secret-bots.toml")).unwrap();
    let claim = claim.replace(&whole.public_sha256().to_string(), &changed.sha256().to_string());
    folder.write("a/stones/secret-bots.toml", claim);
    assert_eq!(games::read_folder(&folder.path("a/stones")).unwrap().sha256(), whole.sha256());
    folder.run("verify r --game a/stones").fails(1, "SHA-256");
    folder
        .write("a/stones/secret-bots.toml", "bots = 1")
        .run("verify r --game a/stones")
        .fails(1, "damaged");
}

#[test]
fn a_replay_of_an_earlier_release_is_proved_with_a_download_or_with_nothing() {
    let (folder, release) = (Folder::new(), fixture("releases/0.2.0"));
    for file in ["connect-four.replay", "connect-four.zip", "py-four.wasm", "js-four.wasm"] {
        folder.write(file, std::fs::read(release.join(file)).unwrap());
    }
    let whole = games::read_zip(&folder.read("connect-four.zip")).unwrap();
    unpack(&folder, whole.to_public_zip());
    let download = games::read_zip(&folder.read("a.zip")).unwrap();
    assert!(download.withholds("planner") && !download.withholds("random"));
    let line = "verify connect-four.replay py-four.wasm js-four.wasm";
    assert_has(
        &folder.run(&format!("{line} --game a.zip")).succeeds(),
        &["the same fuel", "Taken on trust"],
    );
    assert!(!folder.run(line).succeeds().contains("trust"));
}

/// Replays name them by these.
#[test]
fn the_examples_of_earlier_releases_are_kept() {
    let kept = games::earlier_examples().iter().map(|it| format!("{:.12}", it.sha256()));
    assert_eq!(Vec::from_iter(kept), ["03d884d3f5d9", "8273a7c476f7", "28eec4b25735"]);
}
