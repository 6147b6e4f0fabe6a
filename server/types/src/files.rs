use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;
use utoipa::ToSchema;

/// One file as it is uploaded or downloaded.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The bot of a hand-in or a run.
#[derive(Debug, Clone)]
pub enum Upload {
    /// A source file, a zip or a module; or several files, each named by its path.
    Files(Vec<NamedFile>),
    Draft(DraftFiles),
}

/// One text file of a bot.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    /// From the bot's folder, with `/` between its parts.
    pub path: String,
    pub text: String,
}

impl SourceFile {
    /// The file at this path.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    /// A file as the editor holds it, whose lines end in `\n`. `None` unless it is text.
    pub fn read(path: &str, bytes: &[u8]) -> Option<Self> {
        let text = stallmanite_text::decode(bytes)?;
        Some(Self::new(path, text.replace("\r\n", "\n").replace('\r', "\n")))
    }
}

/// One data file of a bot, without its content.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DataFile {
    /// From the bot's folder, with `/` between its parts.
    pub path: String,
    /// Of its content. It must be a file that you have sent, or that your team has.
    pub sha256: String,
    /// In bytes. A request may leave it out.
    #[serde(default)]
    pub size: u32,
}

/// A bot as the editor sends it.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DraftFiles {
    /// The bot starts in the first.
    pub files: Vec<SourceFile>,
    #[serde(default)]
    pub data: Vec<DataFile>,
}

/// A bot's source, as the editor opens it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct SourceFiles {
    pub language: String,
    /// The bot starts in the first.
    pub files: Vec<SourceFile>,
    pub data: Vec<DataFile>,
}

/// Files that were sent for a draft.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct SentFiles {
    /// The sources among them. These are not stored.
    pub files: Vec<SourceFile>,
    pub data: Vec<DataFile>,
    pub left_out: Vec<LeftOut>,
}

/// A file or a folder that is no part of the bot.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LeftOut {
    /// A folder's ends in `/`.
    pub path: String,
    /// What it was taken for.
    #[schema(value_type = String)]
    pub why: Cause,
    /// Whether the bot's source names it, and so may miss it.
    pub named: bool,
}
