//! Paths with `/` between their parts, as a bot's files have them.

use std::collections::HashSet;

use stallmanite_cause::{Cause, cause};

/// The last part, of a file or a folder.
pub(crate) fn name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// With its final `/`, or empty at the top.
pub(crate) fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// Each folder that holds it, the outermost first, with its final `/`.
pub(crate) fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}

fn split(path: &str) -> (&str, &str) {
    let name = name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

pub(crate) fn stem(path: &str) -> &str {
    split(path).0
}

/// In lower case.
pub(crate) fn extension(path: &str) -> String {
    split(path).1.to_ascii_lowercase()
}

/// Where `relative` leads from a folder. What lies above the top starts with `../`.
pub(crate) fn join(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

fn shown(path: &str) -> String {
    path.chars().take(80).flat_map(char::escape_debug).collect()
}

pub(crate) fn check_inside(path: &str) -> Result<(), Cause> {
    if path.starts_with('/') || path.split('/').any(|part| part == "..") {
        let path = shown(path);
        return Err(cause!("source-outside", "`{path}` is outside the bot's folder", path));
    }
    Ok(())
}

/// Refuses paths that could not all be files of one folder, on any machine.
pub(crate) fn check<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> Result<(), Cause> {
    let mut taken = HashSet::new();
    for path in paths.clone() {
        check_inside(path)?;
        let is_odd = path.contains(|c: char| c.is_control() || c == '\\');
        if is_odd || path.len() > 200 || path.split('/').any(|part| matches!(part, "" | ".")) {
            return Err(cause!("source-name", "`{path}` cannot name a file", path = shown(path)));
        }
        if !taken.insert(path) {
            return Err(twice(path));
        }
    }
    let mut folders = paths.flat_map(folders_of).map(|folder| folder.trim_end_matches('/'));
    folders.find(|folder| taken.contains(folder)).map_or(Ok(()), |path| Err(twice(path)))
}

pub(crate) fn twice(path: &str) -> Cause {
    cause!("source-twice", "two files are called `{path}`", path)
}
