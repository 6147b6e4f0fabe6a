//! How much room a disk has.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The file system that holds a folder, in bytes.
pub(crate) struct Disk {
    pub device: u64,
    pub size: u64,
    /// What an ordinary user may still write.
    pub free: u64,
}

impl Disk {
    /// The folder need not exist yet.
    pub fn of(folder: &Path) -> io::Result<Self> {
        let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
        let found = rustix::fs::statvfs(existing)?;
        let (size, free) = (found.f_blocks * found.f_frsize, found.f_bavail * found.f_frsize);
        Ok(Self { device: existing.metadata()?.dev(), size, free })
    }

    /// What no backup may take: 2 GiB, or a tenth of a small disk.
    pub fn reserve(&self) -> u64 {
        (self.size / 10).min(2 << 30)
    }
}
