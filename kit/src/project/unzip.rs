//! Taking the sources out of a zip, and leaving what else people zip with them.

use stallmanite_cause::{Cause, cause};
use stallmanite_languages::mistaken_file;

use super::{Project, check_path, check_size, extension, language_of};
use crate::ZipReader;
use crate::archive::File;

/// The extensions of what a bot may include or read as it is built, besides its language's own.
const INCLUDED: &[&str] = &[
    "h", "hh", "hpp", "hxx", "inc", "inl", "tpp", "def", "toml", "txt", "json", "csv", "dat", "bin",
];

/// Folders that tools make.
pub(super) const PRODUCTS: &[&str] =
    &["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "CMakeFiles"];

pub(super) fn sources(bytes: &[u8]) -> Result<Vec<File>, Cause> {
    let mut zip = ZipReader::open(bytes)?;
    let entries = zip.entries();
    let crates = entries.iter().filter_map(|entry| entry.path.strip_suffix("Cargo.toml"));
    let cargo_folder = crates.min_by_key(|folder| folder.len());
    let own = || entries.iter().filter(|entry| !is_product(&entry.path, cargo_folder));

    let (mut files, mut total) = (Vec::new(), 0);
    for entry in own() {
        let path = &entry.path;
        check_path(path)?;
        if entry.is_link {
            let path = path.clone();
            return Err(cause!("zip-link", "`{path}` is a link: zip the file itself", path));
        }
        if language_of(path).is_none() && !INCLUDED.contains(&&*extension(path)) {
            continue;
        }
        let content = zip.read(entry, Project::MAX_BYTES - total)?;
        total += content.len();
        files.push((path.clone(), content));
        check_size(files.len(), total)?;
    }
    Project::check_files(files.iter().map(|(path, bytes)| (path.as_str(), bytes.len())))?;
    if files.iter().all(|(path, _)| language_of(path).is_none())
        && let Some(cause) = own().find_map(|entry| near_miss(&entry.path))
    {
        return Err(cause);
    }
    files.sort();
    Ok(files)
}

/// A Rust starter carries the SDK's sources, and the server has its own.
pub(crate) fn is_product(path: &str, cargo_folder: Option<&str>) -> bool {
    let in_crate = cargo_folder.and_then(|folder| path.strip_prefix(folder)).unwrap_or_default();
    let is_hidden = |part: &str| part.starts_with('.') && part != "..";
    path.split('/').any(|part| is_hidden(part) || PRODUCTS.contains(&part))
        || ["target/", "sdk/"].iter().any(|folder| in_crate.starts_with(folder))
}

/// What to do about a file that may have been meant as the bot, in a zip that has no source.
fn near_miss(path: &str) -> Option<Cause> {
    if matches!(&*extension(path), "wasm" | "zip") {
        return Some(cause!(
            "zip-inside",
            "these files hold no source, only `{path}`: use that file by itself",
            path
        ));
    }
    let problem = mistaken_file(path, &[])?;
    Some(cause!("zip-mistaken", "these files hold no bot. `{path}`: {problem}", path, problem))
}
