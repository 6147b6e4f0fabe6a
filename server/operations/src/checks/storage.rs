//! The disks and the backups.

use std::path::Path;

use chrono::{TimeDelta, Utc};
use stallmanite_cause::cause;
use stallmanite_types::{Check, CheckVerdict};

use super::{failure, ok, size, time, warning};
use crate::backups::own_files;
use crate::disk::Disk;
use crate::{BackupPlace, Notebook};

/// The data folder's, and that of the backups if it is another.
pub(super) fn disks(notebook: &Notebook) -> Vec<Check> {
    let folders = [notebook.data_dir().to_owned()].into_iter().chain(notebook.backup_folder());
    let mut disks = Vec::from_iter(folders.filter_map(|it| Some((Disk::of(&it).ok()?, it))));
    disks.dedup_by_key(|(disk, _)| disk.device);
    disks.iter().map(|(found, folder)| disk(found, folder)).collect()
}

fn disk(disk: &Disk, folder: &Path) -> Check {
    let (folder, free, total) = (folder.display().to_string(), size(disk.free), size(disk.size));
    if disk.free >= 2 * disk.reserve() {
        return ok(
            "disk",
            cause!(
                "check-disk",
                "The disk of `{folder}` has {free} free, of {total}.",
                folder,
                free,
                total
            ),
        );
    }
    let finding = cause!(
        "check-disk-low",
        "The disk of `{folder}` is filling up: it has only {free} free, of {total}.",
        folder,
        free,
        total
    );
    let remedy = cause!(
        "check-disk-do",
        "Free some space. Backups stop at {reserve}, and a full disk refuses uploads. It is safe to delete `compiled` in the data folder.",
        reserve = size(disk.reserve())
    );
    (if disk.free < disk.reserve() { failure } else { warning })("disk", finding, remedy)
}

pub(super) fn backups(notebook: &Notebook, is_running: bool) -> Check {
    let notes = notebook.read();
    let Some(folder) = notebook.backup_folder() else {
        let remedy = cause!(
            "check-backups-off-do",
            "Start the server with `--backups FOLDER`, unless the database is backed up in another way."
        );
        let check = warning(
            "backups",
            cause!("check-backups-off", "This server makes no backups."),
            remedy,
        );
        // Whoever runs an external database may well back it up.
        let verdict = if notes.backups == BackupPlace::Default {
            CheckVerdict::Unknown
        } else {
            check.verdict
        };
        return Check { verdict, ..check };
    };
    let (files, shown) = (own_files(&folder, notebook), folder.display().to_string());
    let last = match files.first() {
        Some(last) => cause!(
            "check-backups",
            "The last backup is of {time}, and has {size}. Backups kept in `{folder}`: {count}.",
            time = time(last.time),
            size = size(last.bytes),
            folder = shown,
            count = files.len()
        ),
        None => {
            cause!("check-backups-none", "There is no backup in `{folder}` yet.", folder = shown)
        }
    };
    if notes.backup_failure.is_some() {
        let finding = cause!("check-backups-failed", "A backup has failed. {last}", last);
        let remedy = cause!(
            "check-backups-failed-do",
            "Mend the cause below, or name another folder with `--backups`. The server tries again every ten minutes."
        );
        return Check { detail: notes.backup_failure, ..failure("backups", finding, remedy) };
    }
    if !is_running && !files.is_empty() && !notes.is_all_saved {
        let remedy = cause!(
            "check-backups-behind",
            "It may lack the latest changes. To get one that has them, start the server, and stop it with Ctrl-C."
        );
        return warning("backups", last, remedy);
    }
    if is_running && files.first().is_some_and(|last| Utc::now() - last.time > TimeDelta::days(2)) {
        let remedy = cause!(
            "check-backups-old",
            "That is over two days ago. Choose Back up now on the admin's Health page."
        );
        return warning("backups", last, remedy);
    }
    ok("backups", last)
}

#[cfg(test)]
mod tests {
    use stallmanite_types::CheckVerdict::*;

    use super::*;

    #[test]
    fn a_disk_is_warned_of_before_backups_stop() {
        for (size, free, verdict) in
            [(500, 4, Ok), (500, 3, Warning), (500, 1, Failure), (10, 2, Ok)]
        {
            let found = Disk { device: 0, size: size << 30, free: free << 30 };
            assert_eq!(disk(&found, Path::new("/")).verdict, verdict, "{free} of {size}");
        }
    }
}
