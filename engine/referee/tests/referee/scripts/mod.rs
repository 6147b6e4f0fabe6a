//! Python and JavaScript bots, on their real runtimes.

mod errors;
mod files;
mod imports;
mod library;
mod losses;
mod numpy;
mod sdk;
mod turns;

use serde_json::json;

use crate::*;

/// The module of the files, of which the first has `play`.
fn packed(files: &[(&str, &str)]) -> Vec<u8> {
    let (main, _) = files[0];
    let files = files.iter().map(|&(path, text)| (path.to_owned(), text.into()));
    Script::new(ScriptLanguage::of_file(main).unwrap(), main, files).to_module()
}

fn py(code: &str) -> Vec<u8> {
    packed(&[("bot.py", code)])
}

fn js(code: &str) -> Vec<u8> {
    packed(&[("bot.js", code)])
}

/// Four turns.
fn short() -> Settings {
    settings(json!({"duration": 1}))
}

fn journals(module: &[u8], settings: &Settings, seed: u64, seats: usize) -> Vec<Journal> {
    let bot = Entrant { name: "bot".into(), bot: REFEREE.check(module, settings).unwrap() };
    play(settings, seed, &vec![bot; seats]).journals.into_iter().flatten().collect()
}

fn journal(module: &[u8]) -> Journal {
    journals(module, &short(), 1, 1).remove(0)
}

fn logs(journal: &Journal) -> Vec<&str> {
    journal.logs.iter().map(|log| log.text.trim_end()).collect()
}

/// What a bot prints in its first turn, which it must not lose.
#[track_caller]
fn printed(module: &[u8]) -> String {
    let journal = journal(module);
    assert_eq!(journal.losses, []);
    logs(&journal)[0].to_owned()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
