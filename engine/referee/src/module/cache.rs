//! Keeps compiled modules, in memory and on the local disk.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::sandbox::{Code, Runtime};
use crate::{Bot, Digest, sys};

/// Each one holds a file descriptor, of which a process often has 1,024.
const MOST_IN_MEMORY: usize = 256;
/// Of the bots' files.
const MOST_BYTES_IN_MEMORY: usize = 256 << 20;
const MOST_BYTES_ON_DISK: u64 = 1 << 30;
const EXTENSION: &str = "compiled";

/// The most recently used values. Threads that miss the same key make its value once.
pub struct MemoryCache<T>(Mutex<Slots<T>>);

struct Slots<T> {
    uses: u64,
    by_digest: HashMap<Digest, Slot<T>>,
}

struct Slot<T> {
    last_use: u64,
    bytes: usize,
    value: Arc<Mutex<Option<T>>>,
}

impl<T> Default for MemoryCache<T> {
    fn default() -> Self {
        MemoryCache(Mutex::new(Slots { uses: 0, by_digest: HashMap::new() }))
    }
}

/// What the cache can keep.
pub trait Kept: Clone {
    /// The bytes that it holds besides its code.
    fn bytes(&self) -> usize;
}

impl Kept for Arc<Code> {
    fn bytes(&self) -> usize {
        0
    }
}

impl Kept for Bot {
    fn bytes(&self) -> usize {
        self.bytes_of_files()
    }
}

impl<T: Kept> MemoryCache<T> {
    pub fn get_or_make<E>(
        &self,
        digest: &Digest,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let slot = self.slot(digest);
        let mut value = slot.lock().unwrap_or_else(PoisonError::into_inner);
        match &*value {
            Some(value) => Ok(value.clone()),
            None => {
                let made = value.insert(make()?);
                self.make_room(digest, made.bytes());
                Ok(made.clone())
            }
        }
    }

    fn make_room(&self, digest: &Digest, bytes: usize) {
        let by_digest = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner).by_digest;
        by_digest.entry(*digest).and_modify(|slot| slot.bytes = bytes);
        while by_digest.values().map(|slot| slot.bytes).sum::<usize>() > MOST_BYTES_IN_MEMORY {
            drop_least_recent(by_digest);
        }
    }

    /// Whether the value is there. One that is being made is not.
    pub fn has(&self, digest: &Digest) -> bool {
        self.slot(digest).try_lock().is_ok_and(|value| value.is_some())
    }

    fn slot(&self, digest: &Digest) -> Arc<Mutex<Option<T>>> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Slots { uses, by_digest } = &mut *slots;
        *uses += 1;
        if by_digest.len() >= MOST_IN_MEMORY && !by_digest.contains_key(digest) {
            drop_least_recent(by_digest);
        }
        let slot = by_digest.entry(*digest).or_insert_with(|| Slot {
            last_use: 0,
            bytes: 0,
            value: Arc::default(),
        });
        slot.last_use = *uses;
        slot.value.clone()
    }
}

fn drop_least_recent<T>(by_digest: &mut HashMap<Digest, Slot<T>>) {
    if let Some((&oldest, _)) = by_digest.iter().min_by_key(|(_, slot)| slot.last_use) {
        by_digest.remove(&oldest);
    }
}

/// A folder of native code, which is why only this user may write to it.
///
/// A failure here costs a compilation and nothing else, so none is reported.
pub struct DiskCache {
    dir: PathBuf,
    /// Tells apart what different releases and CPUs compiled.
    compatibility: u64,
}

impl DiskCache {
    pub fn open(dir: &Path, runtime: &Runtime) -> Option<DiskCache> {
        let dir = sys::private_folder(dir)?;
        let mut hasher = DefaultHasher::new();
        (runtime.target.metering.version, env!("CARGO_PKG_VERSION")).hash(&mut hasher);
        runtime.engine.precompile_compatibility_hash().hash(&mut hasher);
        Some(DiskCache { dir, compatibility: hasher.finish() })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    fn path(&self, digest: &Digest) -> PathBuf {
        self.dir.join(format!("{digest}-{:016x}.{EXTENSION}", self.compatibility))
    }

    pub fn has(&self, digest: &Digest) -> bool {
        self.path(digest).is_file()
    }

    /// Waits for any other process that holds this module's lock, until the file is dropped.
    pub fn lock(&self, digest: &Digest) -> Option<fs::File> {
        let file = fs::File::create(self.path(digest).with_extension("lock")).ok()?;
        file.lock().ok()?;
        Some(file)
    }

    pub fn read(&self, digest: &Digest) -> Option<Vec<u8>> {
        let mut file = fs::File::open(self.path(digest)).ok()?;
        // The folder may have been open to others before it was made private.
        file.metadata().ok().filter(sys::is_ours)?;
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut file, &mut bytes).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(32)?);
        (checksum == Self::checksum(digest, &bytes)).then_some(bytes)
    }

    /// Covers the module's digest too, so that one bot's file cannot stand in for another's.
    fn checksum(digest: &Digest, compiled: &[u8]) -> [u8; 32] {
        Digest::of([digest.0, Digest::of(compiled).0].as_flattened()).0
    }

    pub fn write(&self, digest: &Digest, compiled: &[u8]) {
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.dir)?;
            file.write_all(compiled)?;
            file.write_all(&Self::checksum(digest, compiled))?;
            file.persist(self.path(digest))?;
            self.drop_oldest()
        };
        let _ = write();
    }

    fn drop_oldest(&self) -> io::Result<()> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.dir)? {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == EXTENSION) {
                let metadata = entry.metadata()?;
                files.push((metadata.modified()?, metadata.len(), entry.path()));
            }
        }
        files.sort();
        let mut kept = 0;
        for (_, size, path) in files.into_iter().rev() {
            kept += size;
            if kept > MOST_BYTES_ON_DISK {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
