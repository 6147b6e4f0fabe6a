//! Files and folders by number, and how much of them a bot has written.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The bytes that an instance may write, with those of any packed file that it changes.
pub const MOST_SCRATCH_BYTES: usize = 16 << 20;
/// The files and folders that an instance may make.
pub const MOST_NEW_NODES: usize = 1000;

/// WASI's numbers for what can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errno {
    BadDescriptor = 8,
    Exists = 20,
    Fault = 21,
    Invalid = 28,
    IsFolder = 31,
    TooManyOpen = 33,
    NameTooLong = 37,
    NotFound = 44,
    NoSpace = 51,
    NotFolder = 54,
    NotEmpty = 55,
}

pub type Bytes = Arc<Vec<u8>>;
pub type Id = usize;
pub const ROOT: Id = 0;

#[derive(Clone)]
pub enum Node {
    File { bytes: Bytes, is_scratch: bool },
    Folder(Arc<BTreeMap<Arc<str>, Id>>),
}

impl Node {
    pub fn file() -> Node {
        Node::File { bytes: Bytes::default(), is_scratch: true }
    }

    pub fn folder() -> Node {
        Node::Folder(Arc::default())
    }
}

#[derive(Clone)]
struct Slot {
    node: Node,
    /// None once it has been removed.
    parent: Option<Id>,
    /// Its name, if it still has one, and each descriptor that is open on it.
    holders: u32,
}

#[derive(Clone)]
pub struct Tree {
    slots: Vec<Slot>,
    free: Vec<Id>,
    /// How many slots the packed files take.
    packed: usize,
    scratch_bytes: usize,
}

impl Default for Tree {
    fn default() -> Tree {
        let root = Slot { node: Node::folder(), parent: Some(ROOT), holders: 1 };
        Tree { slots: vec![root], free: Vec::new(), packed: 1, scratch_bytes: 0 }
    }
}

impl Tree {
    /// Adds a file, or with no content a folder, unless its path is taken.
    pub fn pack(&mut self, path: &str, content: Option<&Bytes>) {
        let (mut at, mut names) = (ROOT, path.split('/').peekable());
        while let Some(name) = names.next() {
            let node = match content.filter(|_| names.peek().is_none()) {
                Some(bytes) => Node::File { bytes: bytes.clone(), is_scratch: false },
                None => Node::folder(),
            };
            let Ok(next) = self.child(at, name).or_else(|_| self.create(at, name, node)) else {
                return;
            };
            (at, self.packed) = (next, self.slots.len());
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn scratch_bytes(&self) -> usize {
        self.scratch_bytes
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.slots[id].node
    }

    pub fn entries(&self, folder: Id) -> Result<&BTreeMap<Arc<str>, Id>, Errno> {
        match self.node(folder) {
            Node::Folder(entries) => Ok(entries),
            Node::File { .. } => Err(Errno::NotFolder),
        }
    }

    pub fn bytes(&self, file: Id) -> Result<&[u8], Errno> {
        match self.node(file) {
            Node::File { bytes, .. } => Ok(bytes),
            Node::Folder(_) => Err(Errno::IsFolder),
        }
    }

    /// As anywhere, the root is its own parent, so no path leads out.
    pub fn child(&self, folder: Id, name: &str) -> Result<Id, Errno> {
        let entries = self.entries(folder)?;
        match name {
            "" | "." => Ok(folder),
            ".." => self.slots[folder].parent.ok_or(Errno::NotFound),
            _ => entries.get(name).copied().ok_or(Errno::NotFound),
        }
    }

    /// Whether `inner` is `outer`, or lies in it.
    pub fn is_within(&self, inner: Id, outer: Id) -> bool {
        let up = |&id: &Id| self.slots[id].parent.filter(|_| id != ROOT);
        std::iter::successors(Some(inner), up).any(|id| id == outer)
    }

    pub fn create(&mut self, folder: Id, name: &str, node: Node) -> Result<Id, Errno> {
        match self.child(folder, name) {
            Err(Errno::NotFound) if self.is_named(folder) => {}
            other => return other.and(Err(Errno::Exists)),
        }
        let slot = Slot { node, parent: None, holders: 0 };
        let id = match self.free.pop() {
            Some(id) => id,
            None if self.slots.len() >= self.packed + MOST_NEW_NODES => return Err(Errno::NoSpace),
            None => {
                self.slots.push(slot.clone());
                self.slots.len() - 1
            }
        };
        self.slots[id] = slot;
        self.name(id, folder, name);
        Ok(id)
    }

    /// A folder that was removed while it was open takes no new entries.
    pub fn is_named(&self, folder: Id) -> bool {
        self.slots[folder].parent.is_some()
    }

    /// The name must be free.
    pub fn name(&mut self, id: Id, folder: Id, name: &str) {
        if let Node::Folder(entries) = &mut self.slots[folder].node {
            Arc::make_mut(entries).insert(name.into(), id);
        }
        self.slots[id].parent = Some(folder);
        self.hold(id);
    }

    pub fn unname(&mut self, folder: Id, name: &str) {
        if let Node::Folder(entries) = &mut self.slots[folder].node
            && let Some(id) = Arc::make_mut(entries).remove(name)
        {
            self.slots[id].parent = None;
            self.release(id);
        }
    }

    pub fn hold(&mut self, id: Id) {
        self.slots[id].holders += 1;
    }

    pub fn release(&mut self, id: Id) {
        let slot = &mut self.slots[id];
        slot.holders -= 1;
        if slot.holders > 0 {
            return;
        }
        if let Node::File { bytes, is_scratch: true } = &slot.node {
            self.scratch_bytes -= bytes.len();
        }
        slot.node = Node::file();
        self.free.push(id);
    }

    /// Gives a file this length, in scratch memory. It returns the file, and the bytes that were
    /// copied or cleared for it.
    pub fn resize(&mut self, file: Id, length: u64) -> Result<(&mut [u8], usize), Errno> {
        let Node::File { bytes, is_scratch } = &mut self.slots[file].node else {
            return Err(Errno::IsFolder);
        };
        let counted = if *is_scratch { bytes.len() } else { 0 };
        let others = self.scratch_bytes - counted;
        if length > (MOST_SCRATCH_BYTES - others) as u64 {
            return Err(Errno::NoSpace);
        }
        let length = length as usize;
        if Arc::get_mut(bytes).is_none() {
            *bytes = Arc::new(bytes[..length.min(bytes.len())].to_vec());
        }
        let bytes = Arc::make_mut(bytes);
        bytes.resize(length, 0);
        if bytes.capacity() > 4 * length {
            bytes.shrink_to_fit();
        }
        (self.scratch_bytes, *is_scratch) = (others + length, true);
        Ok((bytes, length.saturating_sub(counted)))
    }
}
