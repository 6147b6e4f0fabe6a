//! A package from its folder, or from a zip of it. Both give the same files.

use std::fs;
use std::path::Path;

use stallmanite_cause::cause;
use stallmanite_referee::{Diagnostic, Package};

use crate::ZipReader;
use crate::project::{check_path, is_product};

const MANIFEST: &str = "game.toml";

fn is_left_out(path: &str) -> bool {
    is_product(path, None)
        || path.ends_with(".replay")
        || path.split('/').any(|part| ["target", "sdk", "Thumbs.db", "desktop.ini"].contains(&part))
}

/// The package in a zip, however many folders wrap it.
pub fn read_zip(bytes: &[u8]) -> Result<Package, Diagnostic> {
    let unreadable = |problem| Diagnostic::new("", 0, problem);
    let mut zip = ZipReader::open(bytes).map_err(unreadable)?;
    let mut entries = zip.entries();
    entries.retain(|entry| !is_product(&entry.path, None));
    let folders = entries.iter().filter_map(|entry| entry.path.strip_suffix(MANIFEST));
    let folders: Vec<_> = folders.filter(|it| it.is_empty() || it.ends_with('/')).collect();
    let folder = folders.iter().copied().min_by_key(|folder| folder.len()).unwrap_or_default();
    if let Some(other) = folders.iter().find(|other| !other.starts_with(folder)) {
        let [one, other] = [folder, other].map(|it| it.escape_debug().to_string());
        let problem = cause!(
            "zip-several-games",
            "the zip holds several games, such as {one} and {other}: send one",
            one,
            other
        );
        return Err(Diagnostic::new("", 0, problem));
    }
    let (mut files, mut total) = (Vec::new(), 0);
    for entry in &entries {
        let path = entry.path.strip_prefix(folder).unwrap_or_default();
        if is_left_out(path) {
            continue;
        }
        check_path(path).map_err(|cause| Diagnostic::new("", 0, cause))?;
        if entry.is_link {
            let problem = cause!("package-link", "it is a link: zip the file itself");
            return Err(Diagnostic::new(path, 0, problem));
        }
        let content = zip.read(entry, Package::MAX_BYTES - total).map_err(unreadable)?;
        total += content.len();
        files.push((path.to_owned(), content));
        check_size(path, files.len(), total)?;
    }
    Package::new(files)
}

/// The package in a folder.
pub fn read_folder(folder: &Path) -> Result<Package, Diagnostic> {
    let (mut files, mut total) = (Vec::new(), 0);
    // Without it, this may be anyone's home folder.
    let mut waiting = Vec::from_iter(folder.join(MANIFEST).is_file().then(String::new));
    while let Some(inside) = waiting.pop() {
        let unreadable =
            |path: &str, error| Diagnostic::new(path, 0, format!("cannot read it: {error}"));
        for entry in
            fs::read_dir(folder.join(&inside)).map_err(|error| unreadable(&inside, error))?
        {
            let entry = entry.map_err(|error| unreadable(&inside, error))?;
            let path = inside.clone() + &entry.file_name().to_string_lossy();
            if is_left_out(&path) {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.push(path + "/");
            } else {
                check_path(&path).map_err(|cause| Diagnostic::new("", 0, cause))?;
                total += fs::metadata(entry.path()).map_err(|error| unreadable(&path, error))?.len()
                    as usize;
                check_size(&path, files.len() + 1, total)?;
                let content = fs::read(entry.path()).map_err(|error| unreadable(&path, error))?;
                files.push((path, content));
            }
        }
    }
    Package::new(files)
}

/// It names the file that passes the limit.
fn check_size(path: &str, files: usize, bytes: usize) -> Result<(), Diagnostic> {
    Package::check_size(files, bytes).map_err(|problem| Diagnostic::new(path, 0, problem.message))
}
