//! Sets of files held in memory: starters, hand-ins and a compiler's input.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A path with `/` between its parts, and the file's content.
pub(crate) type File = (String, Vec<u8>);

/// Zips files, whose paths all differ, inside one top folder.
pub(crate) fn zip(folder: &str, files: &[File]) -> Vec<u8> {
    let write = || -> zip::result::ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            zip.start_file(format!("{folder}/{path}"), SimpleFileOptions::default())?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().expect("zipping distinct files in memory cannot fail")
}

/// Writes files under a folder, making the folders they need.
pub(crate) fn write(folder: &Path, files: &[File]) -> io::Result<()> {
    for (path, bytes) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}
