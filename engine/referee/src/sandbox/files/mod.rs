//! A bot's files: WASI over bytes in memory. Nothing here touches the host's own.
//!
//! The bot's folder is `/bot`, and the game's library is `/game`. What an instance writes goes to
//! its own scratch memory, and is gone with it.

mod calls;
mod system;
mod tree;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use stallmanite_scripts::{File, ScriptLanguage};

pub use self::calls::{fd_fdstat_get, fd_write, has, link};
pub use self::system::FileSystem;
use self::tree::{Bytes, Tree};

/// The files of a game that its bots may read. Cloning is cheap.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Library(Option<Arc<LibraryFiles>>);

#[derive(PartialEq, Eq)]
struct LibraryFiles {
    all: Vec<(String, Bytes)>,
    /// The scripts among them, with their paths from the root.
    sources: Vec<File>,
}

impl Library {
    pub fn new<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Library {
        let all = Vec::from_iter(files.map(|(path, it)| (path.to_owned(), Arc::new(it.to_vec()))));
        let scripts = all.iter().filter(|(path, _)| ScriptLanguage::of_file(path).is_some());
        let sources = scripts.map(|(path, it)| (format!("/game/{path}"), it.to_vec())).collect();
        Library(Some(Arc::new(LibraryFiles { all, sources })))
    }

    pub(super) fn sources(&self) -> &[File] {
        self.0.as_ref().map_or(&[], |files| &files.sources)
    }

    fn all(&self) -> &[(String, Bytes)] {
        self.0.as_ref().map_or(&[], |files| &files.all)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Library({} files)", self.all().len())
    }
}

/// The files that a bot's module carries.
pub struct Folder {
    files: Vec<(String, Bytes)>,
    pub bytes: usize,
    /// What it last came to beside a library.
    mounted: Mutex<Option<(Library, FileSystem)>>,
}

impl Folder {
    pub fn new(files: Vec<File>) -> Folder {
        let bytes = files.iter().map(|(_, content)| content.len()).sum();
        let files = files.into_iter().map(|(path, content)| (path, Arc::new(content))).collect();
        Folder { files, bytes, mounted: Mutex::default() }
    }

    /// A runtime enters its script's folder itself. Other programs start at their root, which is
    /// therefore their folder.
    pub fn mount(&self, library: &Library, is_script: bool) -> FileSystem {
        let mut mounted = self.mounted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, system)) = mounted.as_ref().filter(|(known, _)| known == library) {
            return system.clone();
        }
        let (mut tree, home) = (Tree::default(), if is_script { "bot/" } else { "" });
        for (path, content) in &self.files {
            tree.pack(&format!("{home}{path}"), Some(content));
        }
        for (path, content) in library.all() {
            tree.pack(&format!("game/{path}"), Some(content));
            // The rules open their data by paths from their own folder, also inside a bot.
            if ScriptLanguage::of_file(path).is_none() && !path.starts_with("lib/") {
                tree.pack(&format!("{home}{path}"), Some(content));
            }
        }
        tree.pack("tmp", None);
        mounted.insert((library.clone(), FileSystem::new(tree))).1.clone()
    }
}
