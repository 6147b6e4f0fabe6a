//! Putting clang's messages in the author's terms.

use std::path::Path;

use super::unit::RENAMED_VECTOR;

/// A sign in clang's output, and what to do about it.
const HINTS: &[(&str, &str)] = &[
    ("not found: IaMain", "a bot defines `extern \"C\" void IaMain() { ... }` in place of `main`"),
    (
        "variable length array",
        "LOCAL_SIZE and TERRAIN_SIZE are known only once the game starts: \
         size arrays with MAX_LOCAL_SIZE or MAX_TERRAIN_SIZE",
    ),
    ("with exceptions disabled", "bots have no exceptions: return a value, or call abort()"),
    ("undefined symbol", "only this file is compiled: #include your other .cpp files in it"),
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
