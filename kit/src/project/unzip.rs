//! Taking the sources out of a zip, and leaving what else people zip with them.

use std::io::{Cursor, Read};

use stallmanite_cause::{Cause, cause};
use zip::ZipArchive;

use super::{Project, check_path, check_size, extension, language_of};
use crate::archive::File;

/// The extensions of what a bot may include or read as it is built, besides its language's own.
const INCLUDED: &[&str] = &[
    "h", "hh", "hpp", "hxx", "inc", "inl", "tpp", "def", "toml", "txt", "json", "csv", "dat", "bin",
];

/// Folders that tools make.
const PRODUCTS: &[&str] =
    &["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "CMakeFiles"];

pub(super) fn sources(bytes: &[u8]) -> Result<Vec<File>, Cause> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(unreadable)?;
        // Windows PowerShell writes its own separator.
        let path = entry.name().map_err(unreadable)?.replace('\\', "/");
        entries.push((path.trim_start_matches("./").to_owned(), entry.is_symlink()));
    }
    let crates = entries.iter().filter_map(|(path, _)| path.strip_suffix("Cargo.toml"));
    let cargo_folder = crates.min_by_key(|folder| folder.len());

    let (mut files, mut total) = (Vec::new(), 0);
    for (index, (path, is_link)) in entries.iter().enumerate() {
        if path.is_empty() || path.ends_with('/') || is_product(path, cargo_folder) {
            continue;
        }
        check_path(path)?;
        if *is_link {
            let path = path.clone();
            return Err(cause!("zip-link", "`{path}` is a link: zip the file itself", path));
        }
        if language_of(path).is_none() && !INCLUDED.contains(&&*extension(path)) {
            continue;
        }
        // The sizes that a zip declares may be false.
        let room = (Project::MAX_BYTES - total + 1) as u64;
        let mut content = Vec::new();
        let entry = zip.by_index(index).map_err(unreadable)?;
        total += entry.take(room).read_to_end(&mut content).map_err(unreadable)?;
        files.push((path.clone(), content));
        check_size(files.len(), total)?;
    }
    Project::check_files(files.iter().map(|(path, bytes)| (path.as_str(), bytes.len())))?;
    files.sort();
    Ok(files)
}

/// A Rust starter carries the SDK's sources, and the server has its own.
fn is_product(path: &str, cargo_folder: Option<&str>) -> bool {
    let in_crate = cargo_folder.and_then(|folder| path.strip_prefix(folder)).unwrap_or_default();
    let is_hidden = |part: &str| part.starts_with('.') && part != "..";
    path.split('/').any(|part| is_hidden(part) || PRODUCTS.contains(&part))
        || ["target/", "sdk/"].iter().any(|folder| in_crate.starts_with(folder))
}

fn unreadable(error: impl std::fmt::Display) -> Cause {
    cause!("zip-unreadable", "the zip cannot be read: {problem}", problem = error.to_string())
}
