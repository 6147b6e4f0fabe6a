//! Putting clang's messages in the author's terms.

use crate::builder::{near, placed};
use std::path::Path;

use super::unit::RENAMED_VECTOR;
use crate::builder::MOST_DIAGNOSTICS;
use crate::{BotFiles, Diagnostic};

/// A sign in clang's output, and what to do about it.
const HINTS: &[(&str, &str)] = &[
    ("not found: IaMain", "a bot defines `extern \"C\" void IaMain() { ... }` in place of `main`"),
    (
        "variable length array",
        "LOCAL_SIZE and TERRAIN_SIZE are known only once the game starts: \
         size arrays with MAX_LOCAL_SIZE or MAX_TERRAIN_SIZE",
    ),
    ("with exceptions disabled", "bots have no exceptions: return a value, or call abort()"),
    (
        "undefined symbol",
        "to link several .cpp files, put them side by side in a folder, and name the folder",
    ),
    (
        "duplicate symbol",
        "a function in a header needs `inline`, and older files a folder of their own",
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Severity {
    Error,
    Warning,
}

const SIGNS: [(&str, Severity); 3] = [
    (": error: ", Severity::Error),
    (": fatal error: ", Severity::Error),
    (": warning: ", Severity::Warning),
];

pub(super) fn explain(diagnostics: &str, source: &Path) -> String {
    let diagnostics = diagnostics.replace(RENAMED_VECTOR, "vector");
    let mut out = String::new();
    for line in diagnostics.lines().filter(|line| !line.contains("linker command failed")) {
        out += &match line.split_once(": error: ") {
            // The linker names a temporary object file.
            Some((program, rest)) if program.starts_with("wasm-ld") => {
                let message = rest.split_once(".o: ").map_or(rest, |(_, message)| message);
                format!("{}: error: {message}\n", source.display())
            }
            _ => format!("{line}\n"),
        };
    }
    for (_, hint) in HINTS.iter().filter(|(sign, _)| diagnostics.contains(sign)) {
        out += &format!("hint: {hint}\n");
    }
    out
}

/// An upgrade of the library alone leaves the precompiled prelude stale.
pub(super) fn prelude_is_stale(diagnostics: &str) -> bool {
    ["precompiled header", "PCH file", "AST file"].iter().any(|sign| diagnostics.contains(sign))
}

/// C++17 put `size`, `data` and `byte` into std, where they clash with an older bot's own.
pub(super) fn wants_oldest(diagnostics: &str) -> bool {
    diagnostics.contains("' is ambiguous")
}

/// The errors or the warnings in what [`explain`] gave. One inside a library goes to the author's
/// line that led there.
pub(super) fn locate(explained: &str, bot: &BotFiles, severity: Severity) -> Vec<Diagnostic> {
    struct Error<'a> {
        severity: Severity,
        message: &'a str,
        is_in_library: bool,
        /// The author's own line: the error's, or else that of its first note.
        place: Option<Diagnostic>,
        includer: Option<Diagnostic>,
    }
    let (mut errors, mut includer) = (Vec::new(), None);
    for line in explained.lines() {
        if let Some(place) = line.strip_prefix("In file included from ") {
            includer = at(&format!("{place}1"), bot).or(includer);
        } else if let Some(((place, message), severity)) =
            SIGNS.iter().find_map(|&(sign, severity)| Some((line.split_once(sign)?, severity)))
        {
            let (is_in_library, place) = (place.starts_with('/'), at(place, bot));
            errors.push(Error {
                severity,
                message,
                is_in_library,
                place,
                includer: includer.take(),
            });
        } else if let Some((place, _)) = line.split_once(": note: ")
            && let Some(error @ Error { place: None, .. }) = errors.last_mut()
        {
            error.place = at(place, bot);
        }
    }
    errors.retain(|error| error.severity == severity);
    // One wrong use of a template gives a run of errors inside it.
    errors.dedup_by(|next, last| {
        next.is_in_library && (next.place.is_none() || next.place == last.place)
    });
    let diagnostic = |Error { message, place, includer, .. }| {
        let hint = HINTS.iter().find(|(sign, _)| message.contains(sign));
        let whole = hint.map_or(message.to_owned(), |(_, hint)| format!("{message}\n{hint}"));
        let symbol = message.strip_prefix("undefined symbol: ").and_then(|it| it.split('(').next());
        match place.or(includer) {
            Some(place) => placed(&place.file, place.line, place.column, &whole),
            None => near(bot, symbol.unwrap_or_default(), &whole),
        }
    };
    let mut diagnostics: Vec<_> =
        errors.into_iter().take(MOST_DIAGNOSTICS).map(diagnostic).collect();
    diagnostics.dedup();
    diagnostics
}

/// Reads `FILE:LINE:COLUMN`, if the file is the author's.
fn at(place: &str, bot: &BotFiles) -> Option<Diagnostic> {
    let mut parts = place.rsplitn(3, ':');
    let (column, line): (usize, u32) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let file = crate::files::paths::join("", parts.next()?);
    // clang counts bytes.
    let text = String::from_utf8_lossy(bot.file(&file)?);
    let written = text.lines().nth(line.checked_sub(1)? as usize).unwrap_or_default();
    let before = written.get(..column.saturating_sub(1));
    let column = before.map_or(column, |before| before.chars().count() + 1);
    Some(placed(&file, line, column as u32, ""))
}
