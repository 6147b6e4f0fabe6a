//! How much a bot may hold. A refusal names the files that weigh most.

use std::collections::HashMap;

use stallmanite_cause::{Cause, cause};

use super::BotFiles;
use super::paths::folders_of;

/// Paths with their sizes.
pub(crate) type Sizes<'a> = [(&'a str, usize)];

pub(crate) fn total(files: &Sizes) -> usize {
    files.iter().fold(0, |sum, (_, size)| size.saturating_add(sum))
}

pub(super) fn check_count(files: &Sizes) -> Result<(), Cause> {
    if files.len() <= BotFiles::MAX_FILES {
        return Ok(());
    }
    let mut counts = HashMap::<_, usize>::new();
    for (path, _) in files {
        *counts.entry(folders_of(path).next().unwrap_or("./")).or_default() += 1;
    }
    let fullest = counts.into_iter().max_by_key(|&(folder, count)| (count, folder));
    let (folder, count) = fullest.unwrap_or_default();
    Err(cause!(
        "source-many",
        "a bot may have at most {most} files, and `{folder}` holds {count}",
        most = BotFiles::MAX_FILES,
        folder = shown(folder),
        count
    ))
}

pub(super) fn check_source(files: &Sizes) -> Result<(), Cause> {
    if total(files) <= BotFiles::MAX_SOURCE {
        return Ok(());
    }
    Err(cause!(
        "source-large",
        "the source is larger than {most} MiB, unpacked: put large tables in data files. {largest}",
        most = BotFiles::MAX_SOURCE >> 20,
        largest = largest(files)
    ))
}

pub(super) fn check_data(files: &Sizes, most: usize) -> Result<(), Cause> {
    if total(files) <= most {
        return Ok(());
    }
    let (size, largest) = (size(total(files)), largest(files));
    Err(match most >> 20 {
        most if most < BotFiles::MAX_DATA >> 20 => cause!(
            "data-large",
            "the data files hold {size}, and the limit is {most} MiB (data_mib). {largest}",
            size,
            most,
            largest
        ),
        most => cause!(
            "data-huge",
            "the data files hold {size}, and no contest takes over {most} MiB (data_mib). {largest}",
            size,
            most,
            largest
        ),
    })
}

/// A sentence that names the three largest files.
pub(crate) fn largest(files: &Sizes) -> Cause {
    let mut files = files.to_vec();
    files.sort_by_key(|&(path, size)| (std::cmp::Reverse(size), path));
    let each = files.iter().take(3).map(|&(path, bytes)| {
        cause!("file-size", "`{path}` ({size})", path = shown(path), size = size(bytes))
    });
    let files = each.reduce(|first, next| cause!("file-list", "{first}, {next}", first, next));
    cause!("files-largest", "Largest: {files}", files = files.unwrap_or_default())
}

fn shown(path: &str) -> String {
    path.chars().take(80).map(|c| if c.is_control() { '?' } else { c }).collect()
}

/// Rounded up, so that what is over a limit looks it.
fn size(bytes: usize) -> Cause {
    match bytes.div_ceil(1 << 10) {
        count @ ..10_000 => cause!("size-kib", "{count} KiB", count),
        count => cause!("size-mib", "{count} MiB", count = count.div_ceil(1 << 10)),
    }
}
