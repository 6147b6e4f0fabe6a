//! One instance's files, by path and by descriptor.

use std::sync::Arc;

use super::tree::{Errno, Id, Node, ROOT, Tree};

/// The descriptor of the root, which libc finds at start-up. Below it are standard input, and the log's.
pub const FIRST_DESCRIPTOR: u32 = 3;
/// Closed until `freopen` makes it a file's.
const INPUT: u32 = 0;
const MOST_OPEN: usize = 256;
const MOST_PATH_BYTES: usize = 1024;
const MOST_NAME_BYTES: usize = 255;

// What work costs, in bytes copied.
const PER_NAME: usize = 400;
const PER_NODE: usize = 100;

/// Cloning is cheap, and the clone goes its own way.
#[derive(Clone)]
pub struct FileSystem {
    tree: Arc<Tree>,
    /// Whether it has paid for a tree of its own. Who else holds the tree must not decide fuel.
    has_changed: bool,
    descriptors: Vec<Option<Open>>,
    input: Option<Open>,
    /// What it has done and not been billed for, in bytes copied.
    pub(super) work: usize,
}

#[derive(Clone, Copy)]
pub struct Open {
    pub id: Id,
    pub position: u64,
    pub access: Access,
}

#[derive(Clone, Copy, Default)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Opening {
    pub creates: bool,
    pub wants_folder: bool,
    pub is_exclusive: bool,
    pub truncates: bool,
}

impl FileSystem {
    pub(super) fn new(tree: Tree) -> FileSystem {
        let root = Open { id: ROOT, position: 0, access: Access::default() };
        let descriptors = vec![Some(root)];
        FileSystem { tree: Arc::new(tree), has_changed: false, descriptors, input: None, work: 0 }
    }

    pub fn scratch_bytes(&self) -> usize {
        self.tree.scratch_bytes()
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    fn tree_mut(&mut self) -> &mut Tree {
        let tree = Arc::make_mut(&mut self.tree);
        if !std::mem::replace(&mut self.has_changed, true) {
            self.work += PER_NODE * tree.len();
            // Until now nothing could be removed, so the tree has not counted who holds what.
            self.descriptors
                .iter()
                .flatten()
                .chain(&self.input)
                .for_each(|open| tree.hold(open.id));
        }
        tree
    }

    fn slot(&mut self, fd: u32) -> Result<&mut Option<Open>, Errno> {
        if fd == INPUT {
            return Ok(&mut self.input);
        }
        let index = fd.checked_sub(FIRST_DESCRIPTOR).ok_or(Errno::BadDescriptor)?;
        self.descriptors.get_mut(index as usize).ok_or(Errno::BadDescriptor)
    }

    pub(super) fn descriptor(&mut self, fd: u32) -> Result<&mut Open, Errno> {
        self.slot(fd)?.as_mut().ok_or(Errno::BadDescriptor)
    }

    /// The folder that a path ends in, and its last name. Windows' backslash parts names too.
    fn split<'a>(&mut self, fd: u32, path: &'a [u8]) -> Result<(Id, &'a str), Errno> {
        if path.len() > MOST_PATH_BYTES {
            return Err(Errno::NameTooLong);
        }
        let path = str::from_utf8(path).ok().filter(|it| !it.is_empty()).ok_or(Errno::NotFound)?;
        let (mut folder, mut last) = (self.descriptor(fd)?.id, "");
        for name in path.split(['/', '\\']).filter(|name| !name.is_empty()) {
            self.work += PER_NAME + 4 * name.len();
            (folder, last) = (self.tree.child(folder, last)?, name);
        }
        if last.len() > MOST_NAME_BYTES { Err(Errno::NameTooLong) } else { Ok((folder, last)) }
    }

    pub(super) fn find(&mut self, fd: u32, path: &[u8]) -> Result<Id, Errno> {
        let (folder, name) = self.split(fd, path)?;
        self.tree.child(folder, name)
    }

    pub(super) fn open(
        &mut self,
        fd: u32,
        path: &[u8],
        how: Opening,
        access: Access,
    ) -> Result<u32, Errno> {
        let (folder, name) = self.split(fd, path)?;
        let index = self.descriptors.iter().position(Option::is_none);
        let index = index.unwrap_or(self.descriptors.len());
        if index == MOST_OPEN {
            return Err(Errno::TooManyOpen);
        }
        let id = match self.tree.child(folder, name) {
            Ok(_) if how.creates && how.is_exclusive => Err(Errno::Exists),
            Err(Errno::NotFound) if how.creates => {
                self.tree_mut().create(folder, name, Node::file())
            }
            found => found,
        }?;
        match self.tree.node(id) {
            Node::File { .. } if how.wants_folder => return Err(Errno::NotFolder),
            Node::Folder(_) if access.writes && !how.wants_folder => return Err(Errno::IsFolder),
            _ if how.truncates => self.resize(id, 0).map(drop)?,
            _ => {}
        }
        if self.has_changed {
            self.tree_mut().hold(id);
        }
        self.descriptors.resize(self.descriptors.len().max(index + 1), None);
        self.descriptors[index] = Some(Open { id, position: 0, access });
        Ok(FIRST_DESCRIPTOR + index as u32)
    }

    pub(super) fn close(&mut self, fd: u32) -> Result<(), Errno> {
        let open = self.slot(fd)?.take().ok_or(Errno::BadDescriptor)?;
        if self.has_changed {
            self.tree_mut().release(open.id);
        }
        Ok(())
    }

    /// Makes `to` stand for what `from` did.
    pub(super) fn renumber(&mut self, from: u32, to: u32) -> Result<(), Errno> {
        self.descriptor(from)?;
        if from != to {
            if to != INPUT || self.input.is_some() {
                self.close(to)?;
            }
            *self.slot(to)? = self.slot(from)?.take();
        }
        Ok(())
    }

    pub(super) fn resize(&mut self, file: Id, length: u64) -> Result<&mut [u8], Errno> {
        self.tree_mut();
        let (bytes, copied) = Arc::make_mut(&mut self.tree).resize(file, length)?;
        // Fresh memory is slower to write than a bot's own.
        self.work += 4 * copied;
        Ok(bytes)
    }

    pub(super) fn read(&mut self, file: Id, at: u64, out: &mut [u8]) -> Result<usize, Errno> {
        let bytes = self.tree.bytes(file)?;
        let rest = &bytes[at.min(bytes.len() as u64) as usize..];
        let length = rest.len().min(out.len());
        out[..length].copy_from_slice(&rest[..length]);
        self.work += length;
        Ok(length)
    }

    pub(super) fn write(&mut self, file: Id, at: u64, bytes: &[u8]) -> Result<(), Errno> {
        if bytes.is_empty() {
            return Ok(());
        }
        let length = at.saturating_add(bytes.len() as u64).max(self.tree.bytes(file)?.len() as u64);
        self.resize(file, length)?[at as usize..][..bytes.len()].copy_from_slice(bytes);
        self.work += bytes.len();
        Ok(())
    }

    pub(super) fn make_folder(&mut self, fd: u32, path: &[u8]) -> Result<(), Errno> {
        let (folder, name) = self.split(fd, path)?;
        self.tree_mut().create(folder, name, Node::folder()).map(drop)
    }

    /// What a name stands for, if it is one that can be taken away.
    fn entry(&self, folder: Id, name: &str) -> Result<Id, Errno> {
        let id = self.tree.child(folder, name)?;
        if matches!(name, "" | "." | "..") { Err(Errno::Invalid) } else { Ok(id) }
    }

    fn expect_removable(&self, id: Id, is_folder: bool) -> Result<(), Errno> {
        match self.tree.node(id) {
            Node::File { .. } if is_folder => Err(Errno::NotFolder),
            Node::Folder(_) if !is_folder => Err(Errno::IsFolder),
            Node::Folder(entries) if !entries.is_empty() => Err(Errno::NotEmpty),
            _ => Ok(()),
        }
    }

    pub(super) fn remove(&mut self, fd: u32, path: &[u8], is_folder: bool) -> Result<(), Errno> {
        let (folder, name) = self.split(fd, path)?;
        self.expect_removable(self.entry(folder, name)?, is_folder)?;
        self.tree_mut().unname(folder, name);
        Ok(())
    }

    pub(super) fn rename(&mut self, from: (u32, &[u8]), to: (u32, &[u8])) -> Result<(), Errno> {
        let ((folder, name), (new_folder, new_name)) =
            (self.split(from.0, from.1)?, self.split(to.0, to.1)?);
        let id = self.entry(folder, name)?;
        let is_folder = self.tree.entries(id).is_ok();
        match self.entry(new_folder, new_name) {
            Ok(same) if same == id => return Ok(()),
            Ok(replaced) => self.expect_removable(replaced, is_folder)?,
            Err(Errno::NotFound) if self.tree.is_named(new_folder) => {}
            Err(other) => return Err(other),
        }
        if is_folder {
            self.work += self.tree.len() * 8;
            if self.tree.is_within(new_folder, id) {
                return Err(Errno::Invalid);
            }
        }
        let tree = self.tree_mut();
        tree.hold(id);
        tree.unname(folder, name);
        tree.unname(new_folder, new_name);
        tree.name(id, new_folder, new_name);
        tree.release(id);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const PATHS: [&str; 9] = ["a", "b", "a/b", "a/b/a", "b/a", "a/..", "../a", "a\\b", "./b/"];

    /// Each file and folder, by path. It would not end if folders came to hold themselves.
    fn walk(tree: &Tree, folder: Id, path: &str, found: &mut BTreeMap<String, Option<Vec<u8>>>) {
        for (name, &id) in tree.entries(folder).into_iter().flatten() {
            found.insert(format!("{path}/{name}"), tree.bytes(id).ok().map(<[u8]>::to_vec));
            walk(tree, id, &format!("{path}/{name}"), found);
        }
    }

    fn contents(files: &FileSystem) -> BTreeMap<String, Option<Vec<u8>>> {
        let mut found = BTreeMap::new();
        walk(files.tree(), ROOT, "", &mut found);
        found
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 1000, ..Config::default() })]

        #[test]
        fn whatever_an_instance_does_its_scratch_is_counted_and_no_other_sees_it(
            steps in prop::collection::vec((0..8u8, 3..6u32, 0..9usize, 0..9usize), 0..60),
        ) {
            let mut tree = Tree::default();
            tree.pack("a/b", Some(&Arc::new(vec![7; 5])));
            let pristine = FileSystem::new(tree);
            let (mut files, before) = (pristine.clone(), contents(&pristine));
            for (kind, fd, one, other) in steps {
                let (path, second) = (PATHS[one].as_bytes(), PATHS[other].as_bytes());
                let how = Opening { creates: other < 5, truncates: other == 0, ..Opening::default() };
                let _ = match kind {
                    0 | 1 => files.open(3, path, how, Access::default()).map(drop),
                    2 if fd > 3 => files.close(fd),
                    3 => files.make_folder(fd, path),
                    4 => files.remove(fd, path, other < 4),
                    5 => files.rename((3, path), (fd, second)),
                    _ => files.descriptor(fd).map(|it| it.id).and_then(|id| files.write(id, one as u64, &[1; 9])),
                };
            }
            for fd in 4..70 {
                files.close(fd).ok();
            }
            let written = contents(&files).into_values().flatten().filter(|it| *it != [7; 5]);
            prop_assert_eq!(files.scratch_bytes(), written.map(|it| it.len()).sum::<usize>());
            prop_assert_eq!(contents(&pristine), before);
        }
    }
}
