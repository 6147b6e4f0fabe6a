//! An organiser's own game: a folder of files, whose rules run in the sandbox.
//!
//! ```
//! use stallmanite_referee::{Compiler, Package, Referee};
//!
//! let manifest = "name = 'race'\nseats = ['hare', 'tortoise']\nmost_turns = 10";
//! let files = [("game.toml", manifest), ("game.py", "class Game: ...")];
//! let package = Package::new(files.map(|(path, text)| (path.into(), text.into()))).unwrap();
//! let game = Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap().describe(&package).unwrap();
//! assert_eq!(game.lineups(2), [[Some(0), Some(1)], [Some(1), Some(0)]]);
//! ```

mod action;
mod blame;
mod calls;
mod check;
mod download;
mod encoder;
mod files;
mod film;
mod instance;
mod json;
mod junk;
mod manifest;
mod mending;
mod model;
mod parts;
mod rules;
mod run;
mod setting;
mod shapes;
mod state;
mod warnings;

pub(crate) use calls::{BOT_ABI, RULES_ABI};
pub use check::{GameCheck, SampleBot};
pub use encoder::{Encoded, Encoder};
pub use files::{File, Package};
pub use manifest::Manifest;
pub(crate) use rules::PackageRules;
pub use setting::{Setting, SettingKind};
