//! The English and French messages match each other, and what the pages ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

fn read_all(folder: &Path) -> String {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        if path.is_dir() { read_all(&path) } else { fs::read_to_string(path).unwrap() }
    };
    fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().map(read).collect()
}

/// Each message's text by key.
fn messages(language: &str) -> BTreeMap<String, String> {
    let source = read_all(&Path::new("../../web/locales").join(language)).replace("\n ", " ");
    let mut messages = BTreeMap::new();
    for line in source.lines().filter(|line| !line.is_empty()) {
        let (key, text) = line.split_once(" =").expect(line);
        assert!(messages.insert(key.to_owned(), text.to_owned()).is_none(), "{key} is there twice");
    }
    messages
}

/// The English that the code gives to `cause!`, by key, with its gaps marked as a message's are.
fn causes() -> BTreeMap<String, String> {
    let crates = [
        "../../engine/cause",
        "../../engine/formats",
        "../../engine/scripts",
        "../../engine/referee",
        "../../kit",
        "../floors/competitions",
        "../floors/entries",
        "../floors/ground",
        "../floors/matches",
        "../floors/people",
        "../floors/platforms",
        "../floors/reports",
        "../operations",
        "../types",
        "../viewer",
        ".",
        "..",
        "../../cli",
    ];
    let source = crates.map(|folder| read_all(&Path::new(folder).join("src"))).concat();
    let source: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let mut causes = BTreeMap::new();
    let source = source.replace("\\\"", "'");
    // The macro calls itself with `@`.
    for call in source.split("cause!(").skip(1).filter(|call| !call.starts_with('@')) {
        let mut literals = call.split('"').skip(1).step_by(2);
        let (key, text) = (literals.next().unwrap(), literals.next().unwrap());
        let text = text.replace('{', "{ $").replace('}', " }");
        let key = if key.starts_with("said-") { key.to_owned() } else { format!("cause-{key}") };
        let known = causes.entry(key.clone()).or_insert(text.clone());
        assert_eq!(*known, text, "{key} has two meanings");
    }
    causes
}

/// The key of each of the arena's errors that a page can meet.
fn error_keys() -> Vec<String> {
    let source = include_str!("../../types/src/error.rs");
    let arms = source.lines().filter(|line| line.contains(" => (") && line.ends_with("\"),"));
    let codes = arms.filter_map(|arm| arm.split('"').nth(1)).filter(|&code| code != "wrong_token");
    codes.map(|code| format!("error-{code}")).collect()
}

/// The words that come straight after each `marker`.
fn words_after<'a>(text: &'a str, marker: &str) -> BTreeSet<&'a str> {
    let ends = |c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_';
    text.split(marker).skip(1).filter_map(|rest| rest.split(ends).next()).collect()
}

#[test]
fn both_languages_have_every_key_with_the_same_arguments() {
    let (mut english, mut french) = (messages("en"), messages("fr"));
    // These errors' English is the arena's own.
    for key in error_keys().into_iter().filter(|key| !english.contains_key(key)) {
        assert!(french.remove(&key).is_some(), "{key} has no French");
    }
    // Their English is the referee's, against which the viewer's tests check them.
    french.retain(|key, _| !key.starts_with("phrase-"));
    for (key, text) in causes() {
        match key.starts_with("said-") {
            // A journal's English is recognised by these, so they must agree to the letter.
            true => assert_eq!(english[&key].trim(), text, "{key}"),
            false => drop(english.insert(key, text)),
        }
    }
    assert_eq!(english.keys().collect::<Vec<_>>(), french.keys().collect::<Vec<_>>());
    for (key, text) in &english {
        assert_eq!(words_after(text, "$"), words_after(&french[key], "$"), "{key}");
    }
}

#[test]
fn every_key_that_a_page_names_exists() {
    let source = read_all(Path::new("src")) + &read_all(Path::new("../../web/templates"));
    let english = messages("en");
    for (marker, prefix) in [
        (".t(\"", ""),
        (".message(\"", ""),
        ("m::empty(\"", ""),
        ("m::scroll(\"", ""),
        (".done(\"", "notice-"),
        (".field(\"", "field-"),
        (".called(\"", "field-"),
    ] {
        let names = words_after(&source, marker);
        assert!(!names.is_empty(), "nothing uses {marker}");
        for key in names.into_iter().map(|name| format!("{prefix}{name}")) {
            assert!(english.contains_key(&key), "{key} is missing");
        }
    }
}

#[test]
fn every_key_that_the_viewer_names_exists() {
    let (source, english) = (read_all(Path::new("../../web/viewer")), messages("en"));
    let names = &words_after(&source, "words.say(\"") | &words_after(&source, "words.count(\"");
    assert!(names.len() > 40, "{names:?}");
    for name in names {
        assert!(english.contains_key(&format!("viewer-{name}")), "{name} is missing");
    }
}

#[test]
fn french_punctuation_stays_on_its_line() {
    for (key, text) in messages("fr") {
        for fault in [" :", " ;", " ?", " !", " %", " »", "« ", "'", "\""] {
            assert!(!text.contains(fault), "{key} has {fault:?}");
        }
    }
}
