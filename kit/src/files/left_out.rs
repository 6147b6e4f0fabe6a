//! What was not packed, and why.

use std::collections::{BTreeMap, HashSet};

use stallmanite_cause::{Cause, cause};

/// How many files and folders are listed. One more line counts the rest.
const MOST_LINES: usize = 50;

/// A file or a folder that lay among a bot's or a package's files, and is no part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// A folder's ends in `/`. It is the user's text, and may hold control characters.
    pub path: String,
    /// In a few words.
    pub why: Cause,
    /// Whether the source seems to name it, so that it may be missed.
    pub is_named: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Why {
    Hidden,
    System,
    Cache,
    Packages,
    Built,
    Replay,
    Log,
    Backup,
    Document,
    Picture,
    Archive,
    Settings,
    Sdk,
    Game,
    OtherLanguage,
    NotText,
    Link,
    Outside,
    Unnamed,
    NotInRules,
    Neighbour,
}

impl Why {
    pub fn cause(self) -> Cause {
        match self {
            Why::Hidden => cause!("left-hidden", "hidden"),
            Why::System => cause!("left-system", "made by the operating system"),
            Why::Cache => cause!("left-cache", "a cache"),
            Why::Packages => cause!("left-packages", "a virtual environment or installed packages"),
            Why::Built => cause!("left-built", "build output"),
            Why::Replay => cause!("left-replay", "a replay"),
            Why::Log => cause!("left-log", "a log"),
            Why::Backup => cause!("left-backup", "an editor's backup"),
            Why::Document => cause!("left-document", "a document"),
            Why::Picture => cause!("left-picture", "a picture or a recording"),
            Why::Archive => cause!("left-archive", "an archive"),
            Why::Settings => cause!("left-settings", "for your own tools"),
            Why::Sdk => cause!("left-sdk", "a copy of the SDK"),
            Why::Game => cause!("left-game", "the game's own, which every bot is given"),
            Why::OtherLanguage => cause!("left-language", "source in another language"),
            Why::NotText => cause!("left-not-text", "named like source, but not plain text"),
            Why::Link => cause!("left-link", "a link, which is not followed"),
            Why::Outside => cause!("left-outside", "outside the folder"),
            Why::Unnamed => cause!("left-unnamed", "the source does not name it"),
            Why::NotInRules => cause!("left-not-in-rules", "the rules do not name it"),
            Why::Neighbour => cause!("left-neighbour", "beside the bot, so maybe someone else's"),
        }
    }
}

/// A path that is left out, before the list is shortened.
#[derive(Clone, Debug)]
pub(crate) struct Dropped {
    pub path: String,
    pub why: Why,
    pub is_named: bool,
}

/// The list for people: what is named comes first, and a folder that keeps nothing is one line.
pub(crate) fn summarise<'a>(
    dropped: Vec<Dropped>,
    kept: impl Iterator<Item = &'a str>,
) -> Vec<LeftOut> {
    let in_use: HashSet<_> = kept.flat_map(super::paths::folders_of).collect();
    let mut groups = BTreeMap::<_, Vec<&Dropped>>::new();
    for each in &dropped {
        let unused = super::paths::folders_of(&each.path).find(|it| !in_use.contains(it));
        let shown = unused.filter(|it| !each.is_named && *it != "../").unwrap_or(&each.path);
        groups.entry((!each.is_named, shown)).or_default().push(each);
    }
    let line = |((_, shown), all): (&(bool, &str), &Vec<&Dropped>)| {
        // A folder's hidden files say least about it.
        let why = all.iter().map(|it| it.why).max().unwrap_or(all[0].why);
        let path = if all.len() == 1 { &all[0].path } else { *shown };
        LeftOut {
            path: path.chars().take(200).collect(),
            why: why.cause(),
            is_named: all[0].is_named,
        }
    };
    let mut lines: Vec<_> = groups.iter().take(MOST_LINES).map(line).collect();
    if let count @ 1.. = groups.len() - lines.len() {
        let why = cause!("left-more", "and {count} more", count);
        lines.push(LeftOut { path: "…".into(), why, is_named: false });
    }
    lines
}
