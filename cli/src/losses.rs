//! A bot's lost turns, in words.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use stallmanite_referee::{Journal, Loss};

use crate::terminal::{safe, safe_lines};

const MOST_FRAMES: usize = 16;
const LAST_LOG_LINES: usize = 5;

/// The functions by which the SDKs and standard libraries end a turn. The message says as much.
const PLUMBING: &[&str] = &[
    "__assert_fail",
    "__rustc::",
    "__wasi_",
    "core::panicking::",
    "stallmanite::abi::refuse",
    "stallmanite_sdk::host::",
    "std::panicking::",
    "std::sys::backtrace::",
];

/// How many, and for what reasons: `3 (2 trap, 1 out_of_fuel)`.
pub fn count(reasons: &BTreeMap<impl Display, impl Display + Copy + Into<u64>>) -> String {
    let each: Vec<_> = reasons.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    match reasons.values().map(|&count| count.into()).sum() {
        0_u64 => "0".to_owned(),
        total => format!("{total} ({})", each.join(", ")),
    }
}

/// A journal and its tie-break's, each with the words for its turns.
pub fn legs(journal: &Journal) -> impl Iterator<Item = (&'static str, &Journal)> {
    let tiebreak = journal.tiebreak.as_deref().map(|journal| ("tie-break turn", journal));
    [("turn", journal)].into_iter().chain(tiebreak)
}

/// A paragraph for the first turn that each different error lost.
pub fn explain(who: &str, journal: &Journal) -> Vec<String> {
    let (mut paragraphs, mut told, mut reasons) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for (turn, journal) in legs(journal) {
        for loss in journal.losses.iter().filter(|loss| told.insert((loss.reason, &loss.kind))) {
            let which = if reasons.insert(loss.reason) { "its first" } else { "another" };
            let heading = format!("{who} lost {turn} {}, {which} {}:", loss.turn, loss.reason);
            paragraphs.push([vec![heading], details(loss, journal)].concat().join("\n  "));
        }
    }
    paragraphs
}

fn details(loss: &Loss, journal: &Journal) -> Vec<String> {
    let mut lines: Vec<_> = safe_lines(&loss.message).lines().map(str::to_owned).collect();
    let is_plumbing =
        |name: &&String| *name == "abort" || PLUMBING.iter().any(|prefix| name.starts_with(prefix));
    let own = &loss.backtrace[loss.backtrace.iter().take_while(is_plumbing).count()..];
    // A script's traceback names its frames itself.
    let is_traceback = loss.message.starts_with("Traceback") || loss.message.contains("\n    at ");
    let own = if is_traceback { &[] } else { own };
    for (depth, calls) in own.chunk_by(|a, b| a == b).enumerate() {
        if depth == MOST_FRAMES {
            lines.push("  ...".to_owned());
            break;
        }
        let again = if calls.len() > 1 { ", calling itself" } else { "" };
        lines.push(format!("  in {}{again}", safe(&calls[0])));
    }
    // A failed `assert` says what failed in the log.
    if let Some(log) = journal.logs.iter().find(|log| log.turn == loss.turn) {
        let text = safe_lines(&log.text);
        let earlier = text.lines().count().saturating_sub(LAST_LOG_LINES);
        lines.extend(text.lines().skip(earlier).map(|line| format!("log: {line}")));
    }
    lines
}
