use std::io::{Cursor, Read};

use stallmanite_cause::{Cause, cause};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

/// A stranger's zip in memory, which unpacks to no more than a given size.
pub struct ZipReader<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    entries: Vec<ZipEntry>,
}

/// A file or a link in a zip.
#[derive(Clone, Debug)]
pub struct ZipEntry {
    /// With `/` between its parts. It is as the zip has it, and may lead anywhere.
    pub path: String,
    /// Whether it is a symbolic link.
    pub is_link: bool,
    /// In bytes, as the zip declares it.
    pub size: usize,
    index: usize,
}

impl<'a> ZipReader<'a> {
    /// Reads the list of entries.
    pub fn open(bytes: &'a [u8]) -> Result<ZipReader<'a>, Cause> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            if bytes.starts_with(b"PK") || bytes.is_empty() {
                return unreadable(error);
            }
            because(cause!(
                "zip-other-format",
                "it is not a zip, whatever its name; compress the folder again, as a zip"
            ))
        })?;
        let count = archive.len();
        let entry = |index| {
            let entry = archive.by_index_raw(index)?;
            // Windows PowerShell writes its own separator.
            let path = entry.name()?.replace('\\', "/").trim_start_matches("./").to_owned();
            let size = usize::try_from(entry.size()).unwrap_or(usize::MAX);
            Ok(ZipEntry { path, is_link: entry.is_symlink(), size, index })
        };
        let entries = (0..count).map(entry).collect::<Result<Vec<_>, ZipError>>();
        let mut entries = entries.map_err(unreadable)?;
        entries.retain(|entry| !entry.path.is_empty() && !entry.path.ends_with('/'));
        Ok(ZipReader { archive, entries })
    }

    /// All but the folders, in the zip's order.
    pub fn entries(&self) -> Vec<ZipEntry> {
        self.entries.clone()
    }

    pub(crate) fn comment(&self) -> &str {
        str::from_utf8(self.archive.comment()).unwrap_or_default()
    }

    /// An entry's content, if it is no larger than the zip declares.
    pub(crate) fn read_whole(&mut self, entry: &ZipEntry) -> Result<Vec<u8>, Cause> {
        let content = self.read(entry, entry.size)?;
        if content.len() > entry.size { Err(damaged()) } else { Ok(content) }
    }

    /// An entry's content, cut one byte past `most`: the sizes that a zip declares may be false.
    pub fn read(&mut self, entry: &ZipEntry, most: usize) -> Result<Vec<u8>, Cause> {
        let mut content = Vec::new();
        let file = self.archive.by_index(entry.index).map_err(unreadable)?;
        // The library would find this out only as it reads, and report it like any damage.
        if !matches!(file.compression(), CompressionMethod::Stored | CompressionMethod::Deflated) {
            return Err(unreadable(ZipError::UnsupportedArchive("compression method")));
        }
        let read = file.take(most as u64 + 1).read_to_end(&mut content);
        read.map_err(|error| unreadable(error.into()))?;
        Ok(content)
    }
}

/// The library's own messages speak of the format's records, which mean nothing to a user.
fn unreadable(error: ZipError) -> Cause {
    because(match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => {
            cause!("zip-password", "it has a password; zip the folder again without one")
        }
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => cause!(
            "zip-method",
            "it is compressed in an unusual way; zip the folder again with the default settings \
             (Deflate)"
        ),
        _ => return damaged(),
    })
}

fn damaged() -> Cause {
    because(cause!("zip-damaged", "it is cut off or damaged; zip the folder again"))
}

/// What to do with an archive that is no zip, known by its name or its first bytes.
pub(crate) fn other_archive(name: &str, bytes: &[u8]) -> Option<Cause> {
    const KINDS: [(&str, &str, &[u8]); 6] = [
        (".tar.gz", "gz tgz", b"\x1f\x8b\x08"),
        (".tar.xz", "xz txz", b"\xfd7zXZ\0"),
        (".tar.bz2", "bz2 tbz2", b"BZh91AY&SY"),
        (".7z", "7z", b"7z\xbc\xaf"),
        (".rar", "rar", b"Rar!\x1a"),
        (".tar", "tar", b"pax_global_header\0"),
    ];
    let extension = crate::files::paths::extension(name);
    let (kind, ..) = KINDS.into_iter().find(|(_, extensions, sign)| {
        bytes.starts_with(sign) || extensions.split(' ').any(|it| it == extension)
    })?;
    Some(cause!(
        "not-a-zip",
        "this is a {kind} archive: compress the folder as a .zip instead",
        kind
    ))
}

fn because(problem: Cause) -> Cause {
    cause!("zip-unreadable", "the zip cannot be read: {problem}", problem)
}
