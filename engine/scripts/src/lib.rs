//! The list of [languages](Language), and how a module holds a script or a bot's files.
//!
//! A script needs no compiler. Its module holds its files, and names the runtime that plays them:
//!
//! ```
//! use stallmanite_scripts::{Script, ScriptLanguage};
//!
//! let python = ScriptLanguage::of_file("jdoe.py").unwrap();
//! let files = [("jdoe.py".to_owned(), b"def play(): pass".to_vec())];
//! let module = Script::new(python, "jdoe.py", files).to_module();
//! assert_eq!(ScriptLanguage::of_module(&module), Some(python));
//! ```

#![warn(missing_docs)]

pub mod fields;

mod imports;
mod language;
mod mistaken;
mod runtime;
mod script;
mod section;

pub use imports::Mentions;
pub use language::{Language, ScriptLanguage};
pub use mistaken::mistaken_file;
pub use runtime::Runtime;
pub use script::{Script, UnreadableScript};
pub use section::{split_files, with_files};

/// A path with `/` between its parts, and the file's content.
pub type File = (String, Vec<u8>);
