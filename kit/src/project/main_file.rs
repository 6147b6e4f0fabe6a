//! Finding the one bot among a project's files.

use stallmanite_cause::{Cause, cause};

use super::{Project, language_of, stem};
use crate::archive::File;

/// A file that may be where a bot starts.
struct Candidate<'a> {
    path: &'a str,
    language: &'static str,
    /// The folder of the bot that it would start, with its final `/`.
    folder: &'a str,
    /// It is called `bot`, or after its folder or the zip.
    is_named: bool,
    /// It mentions what the referee calls.
    has_entry: bool,
}

impl<'a> Candidate<'a> {
    fn of((path, bytes): &'a File, zip_name: &str) -> Option<Self> {
        let language = language_of(path)?;
        let mut folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let folder_name = folder.rsplit('/').nth(1).unwrap_or_default();
        let mut is_named = ["bot", folder_name, zip_name].contains(&stem(path));
        if language == "rust" {
            is_named |= stem(path) == "lib";
            folder = if folder_name == "src" { &folder[..folder.len() - 4] } else { folder };
        }
        let signs: &[&str] = match language {
            "python" => &["def play"],
            "javascript" => &["function play", "const play"],
            "rust" => &["bot!", "IaMain"],
            _ => &["IaMain", "Json play("],
        };
        let text = stallmanite_text::decode(bytes).unwrap_or_default();
        let has_entry = signs.iter().any(|sign| text.contains(sign));
        Some(Self { path, language, folder, is_named, has_entry })
    }
}

pub(super) fn find(zip_name: &str, files: Vec<File>) -> Result<Project, Cause> {
    let mut found: Vec<_> = files.iter().filter_map(|file| Candidate::of(file, zip_name)).collect();
    if found.len() > 1 {
        found.retain(|file| file.has_entry || file.is_named);
    }
    // An older copy in a folder below the bot's is no rival, nor is a file beside the named one.
    let outranks = |a: &Candidate, b: &Candidate| {
        let is_neighbour = a.folder == b.folder && a.language == b.language;
        let is_above = a.folder != b.folder && b.folder.starts_with(a.folder);
        let is_script = matches!(a.language, "python" | "javascript");
        let can_start = a.has_entry || is_script || a.language == "rust";
        (is_neighbour && a.is_named && !b.is_named && can_start)
            || (is_neighbour && a.has_entry && !b.has_entry && a.is_named == b.is_named)
            || (is_neighbour && a.has_entry && !b.has_entry && matches!(a.language, "c" | "cpp"))
            || (is_above && (a.has_entry || (is_script && a.is_named && a.language == b.language)))
    };
    let best: Vec<_> = found.iter().filter(|b| !found.iter().any(|a| outranks(a, b))).collect();
    let main = match best[..] {
        [main] => main,
        [] => {
            return Err(cause!(
                "zip-no-bot",
                "these files hold no bot: it needs a `bot.py`, a `bot.js`, a C or C++ file with `IaMain`, or a Rust `src/lib.rs`"
            ));
        }
        [first, second, ..] => {
            return Err(cause!(
                "zip-several-bots",
                "these files hold several bots, such as `{first}` and `{second}`: send one",
                first = first.path,
                second = second.path
            ));
        }
    };
    // C and C++ may include from above, so they lose only the folders that wrap everything.
    let mut folder = main.folder;
    while matches!(main.language, "c" | "cpp") && !files.iter().all(|(p, _)| p.starts_with(folder))
    {
        folder = &folder[..folder[..folder.len() - 1].rfind('/').map_or(0, |slash| slash + 1)];
    }
    let inside =
        |(path, bytes): &File| Some((path.strip_prefix(folder)?.to_owned(), bytes.clone()));
    Ok(Project {
        language: main.language,
        main: main.path[folder.len()..].to_owned(),
        files: files.iter().filter_map(inside).collect(),
    })
}
