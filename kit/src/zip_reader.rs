use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

/// A stranger's zip in memory, which unpacks to no more than a given size.
pub struct ZipReader<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    entries: Vec<ZipEntry>,
}

/// A file or a link in a zip.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ZipEntry {
    /// With `/` between its parts. It is as the zip has it, and may lead anywhere.
    pub path: String,
    /// Whether it is a symbolic link.
    pub is_link: bool,
    index: usize,
}

impl<'a> ZipReader<'a> {
    /// Reads the list of entries.
    pub fn open(bytes: &'a [u8]) -> std::io::Result<ZipReader<'a>> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        let count = archive.len();
        let entry = |index| {
            let entry = archive.by_index_raw(index)?;
            // Windows PowerShell writes its own separator.
            let path = entry.name()?.replace('\\', "/").trim_start_matches("./").to_owned();
            Ok(ZipEntry { path, is_link: entry.is_symlink(), index })
        };
        let mut entries = (0..count).map(entry).collect::<Result<Vec<_>, ZipError>>()?;
        entries.retain(|entry| !entry.path.is_empty() && !entry.path.ends_with('/'));
        Ok(ZipReader { archive, entries })
    }

    /// All but the folders, in the zip's order.
    pub fn entries(&self) -> Vec<ZipEntry> {
        self.entries.clone()
    }

    /// An entry's content, cut one byte past `most`: the sizes that a zip declares may be false.
    pub fn read(&mut self, entry: &ZipEntry, most: usize) -> std::io::Result<Vec<u8>> {
        let mut content = Vec::new();
        self.archive.by_index(entry.index)?.take(most as u64 + 1).read_to_end(&mut content)?;
        Ok(content)
    }
}
