//! Finding the one bot among the files that came in.

use crate::Language;
use stallmanite_cause::{Cause, cause};
use stallmanite_scripts::mistaken_file;

use super::left_out::Why;
use super::listing::{Entry, Listing};
use super::names::Names;
use super::paths::{extension, folder, name, stem};
use super::{BotFiles, limits};

/// How much source is searched for a bot, in bytes.
const MOST_SEARCHED: usize = 16 << 20;

/// A file that may be where a bot starts.
struct Candidate {
    path: String,
    language: Language,
    /// The folder of the bot that it would start, with its final `/`.
    folder: String,
    /// 0 unless it is called `bot`, or after its folder or the zip.
    fame: u8,
    /// It mentions what the referee calls.
    has_entry: bool,
}

impl Candidate {
    fn of(path: &str, language: Language, saved: &[u8], top_name: &str) -> Self {
        let mut folder = folder(path);
        let is_namesake = [name(folder), top_name].contains(&stem(path));
        let fame = match stem(path) {
            "lib" if language == Language::Rust => 3,
            _ if is_namesake && language.is_c_family() => 3,
            "bot" => 2,
            _ => u8::from(is_namesake),
        };
        if language == Language::Rust && name(folder) == "src" {
            folder = &folder[..folder.len() - "src/".len()];
        }
        let signs: &[&str] = match language {
            Language::Python => &["\ndef play(", "\ndef play ("],
            Language::JavaScript => &["function play", "const play"],
            Language::Rust => &["bot!", "IaMain"],
            _ => &["Json play("],
        };
        let text = super::encoding::decode(language, saved).unwrap_or_default();
        // A method of some class may be called `play` too.
        let text = format!("\n{}", text.replace('\r', "\n"));
        let has_entry = signs.iter().any(|sign| text.contains(sign))
            || language.is_c_family() && crate::cpp::has_entry(&text);
        Self { path: path.to_owned(), language, folder: folder.to_owned(), fame, has_entry }
    }

    /// An older copy in a folder below the bot's is no rival, nor is a file beside the named one.
    fn outranks(&self, other: &Candidate) -> bool {
        let (is_c, is_same_language) =
            (self.language.is_c_family(), self.language == other.language);
        if self.folder != other.folder {
            let imports_play = !is_c && self.fame > 0 && is_same_language;
            return other.folder.starts_with(&self.folder) && (self.has_entry || imports_play);
        }
        let is_comparable = is_same_language || other.fame == 0;
        (self.fame > other.fame && is_comparable && (self.has_entry || !is_c))
            || (self.has_entry && !other.has_entry && other.language.is_c_family())
            || (self.has_entry && !other.has_entry && self.fame == other.fame)
    }
}

/// Where a bot starts.
pub(crate) struct Main {
    pub path: String,
    /// The bot's folder, with its final `/`.
    pub folder: String,
    /// Whether its name or its text shows it to be a bot, rather than its having no rival.
    pub is_evident: bool,
}

/// `top_name` is the name of the folder or zip that the files came in.
pub(crate) fn find(listing: &mut Listing, top_name: &str) -> Result<Main, Cause> {
    let found = candidates(listing, top_name)?;
    let main = match cargos(listing, &found) {
        Some(main) => return Ok(main),
        None => best(listing, &found)?,
    };
    // C and C++ may include from above, so they lose only the folders that wrap everything.
    let mut top = &*main.folder;
    while main.language.is_c_family() && !listing.entries.iter().all(|it| it.path.starts_with(top))
    {
        top = folder(&top[..top.len() - 1]);
    }
    if name(top) == "src" && names_a_file_above(listing, main)? {
        top = folder(&top[..top.len() - 1]);
    }
    let is_evident = main.has_entry || main.fame > 0;
    Ok(Main { path: main.path.clone(), folder: top.to_owned(), is_evident })
}

/// Whether a script opens data that lies beside its own folder.
fn names_a_file_above(listing: &mut Listing, main: &Candidate) -> Result<bool, Cause> {
    let own = listing.entries.iter().find(|entry| entry.path == main.path).cloned();
    let Some(own) = own.filter(|_| main.language.is_script()) else {
        return Ok(false);
    };
    let mut names = Names::default();
    names.add(&own.path, &String::from_utf8_lossy(&listing.read(&own)?));
    let above = folder(&main.folder[..main.folder.len() - 1]);
    let is_beside = |path: &str| path.starts_with(above) && !path.starts_with(&main.folder);
    Ok(listing
        .entries
        .iter()
        .any(|it| is_beside(&it.path) && !BotFiles::is_source(&it.path) && names.include(&it.path)))
}

fn candidates(listing: &mut Listing, top_name: &str) -> Result<Vec<Candidate>, Cause> {
    let source = |entry: &Entry| Some((entry.clone(), Language::of_file(&entry.path)?));
    let sources: Vec<_> = listing.entries.iter().filter_map(source).collect();
    let sizes: Vec<_> = sources.iter().map(|(entry, _)| (&*entry.path, entry.size)).collect();
    limits::check_count(&sizes)?;
    if limits::total(&sizes) > MOST_SEARCHED {
        limits::check_source(&sizes)?;
    }
    let candidate = |(entry, language): &(Entry, Language)| {
        Ok(Candidate::of(&entry.path, *language, &listing.read(entry)?, top_name))
    };
    sources.iter().map(candidate).collect()
}

/// A Cargo project is the bot, unless it lies inside another bot's folder.
fn cargos(listing: &Listing, found: &[Candidate]) -> Option<Main> {
    let manifests = listing.entries.iter().filter(|entry| name(&entry.path) == "Cargo.toml");
    let top = manifests.map(|entry| folder(&entry.path)).min_by_key(|folder| folder.len())?;
    let is_rival = |it: &Candidate| !it.path.starts_with(top) && (it.has_entry || it.fame > 0);
    let inside =
        found.iter().filter(|it| it.language == Language::Rust && it.path.starts_with(top));
    let main = inside.min_by_key(|it| {
        (it.folder != top || it.fame < 3, !it.has_entry, 3 - it.fame, it.path.len())
    })?;
    let main = Main { path: main.path.clone(), folder: top.to_owned(), is_evident: true };
    (!found.iter().any(is_rival)).then_some(main)
}

fn best<'a>(listing: &Listing, found: &'a [Candidate]) -> Result<&'a Candidate, Cause> {
    let is_likely = |it: &&Candidate| found.len() == 1 || it.has_entry || it.fame > 0;
    let likely: Vec<_> = found.iter().filter(is_likely).collect();
    let mut best = likely.iter().filter(|b| !likely.iter().any(|a| a.outranks(b)));
    match (best.next(), best.next()) {
        (Some(main), None) => Ok(main),
        (Some(first), Some(second)) => Err(cause!(
            "zip-several-bots",
            "these files hold several bots, such as `{first}` and `{second}`: keep one, or call it `bot`",
            first = &*first.path,
            second = &*second.path
        )),
        _ => Err(near_miss(listing).filter(|_| found.is_empty()).unwrap_or_else(no_bot)),
    }
}

pub(super) fn no_bot() -> Cause {
    cause!(
        "zip-no-bot",
        "these files hold no bot: it needs a `bot.py`, a `bot.js`, a C or C++ file with `IaMain`, or a Rust `src/lib.rs`"
    )
}

/// What to do about a file that may have been meant as the bot, where there is no source.
fn near_miss(listing: &Listing) -> Option<Cause> {
    let mut links = listing.dropped.iter().filter(|it| it.why == Why::Link);
    if let Some(link) = links.find(|link| BotFiles::is_source(&link.path)) {
        let path = &*link.path;
        return Some(cause!("zip-link", "`{path}` is a link: put the file itself there", path));
    }
    listing.entries.iter().find_map(|Entry { path, .. }| {
        let path = &**path;
        if matches!(&*extension(path), "wasm" | "zip") {
            return Some(cause!(
                "zip-inside",
                "these files hold no source, only `{path}`: use that file by itself",
                path
            ));
        }
        let problem = mistaken_file(path, &[])?;
        Some(cause!("zip-mistaken", "these files hold no bot. `{path}`: {problem}", path, problem))
    })
}
