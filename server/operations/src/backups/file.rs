//! An automatic backup's file, whose name says when and why it was written, and by which server.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, fs};

use chrono::{DateTime, NaiveDateTime, Utc};

const TIME: &str = "%Y-%m-%dT%H%M%S%.3fZ";

/// Why a backup is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Daily,
    /// A new release is about to migrate the database.
    Upgrade,
    Stop,
    /// An admin asked for it.
    Request,
}

impl Occasion {
    pub(super) const ALL: [Self; 4] = [Self::Daily, Self::Upgrade, Self::Stop, Self::Request];

    pub fn name(self) -> &'static str {
        ["daily", "upgrade", "stop", "request"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BackupFile {
    pub path: PathBuf,
    /// When it was begun, which is the moment that it records.
    pub time: DateTime<Utc>,
    pub occasion: Occasion,
    pub bytes: u64,
    pub(crate) server: String,
}

impl BackupFile {
    pub(super) fn name_for(time: DateTime<Utc>, occasion: Occasion, server: &str) -> String {
        format!("{}_{}_{server}.backup", time.format(TIME), occasion.name())
    }

    /// `None` for any name but one of [`Self::name_for`].
    pub(super) fn named(folder: &Path, name: &str) -> Option<Self> {
        let [time, occasion, server] = Vec::from_iter(name.strip_suffix(".backup")?.split('_'))[..]
        else {
            return None;
        };
        Some(Self {
            path: folder.join(name),
            time: NaiveDateTime::parse_from_str(time, TIME).ok()?.and_utc(),
            occasion: Occasion::ALL.into_iter().find(|it| it.name() == occasion)?,
            bytes: 0,
            server: server.to_owned(),
        })
    }

    /// Those of every server in a folder, the newest first. One that a wrong clock dated in the
    /// future comes last.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let read = |entry: fs::DirEntry| {
            let file = Self::named(folder, entry.file_name().to_str()?)?;
            Some(Self { bytes: entry.metadata().ok()?.len(), ..file })
        };
        let mut all =
            Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().filter_map(read));
        let now = Utc::now();
        all.sort_by_key(|file| (file.time > now, Reverse(file.time)));
        all
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The command that brings it back into a data folder.
    pub fn restore_command(&self, data_dir: &Path) -> String {
        let (file, data_dir) = (self.path.to_string_lossy(), data_dir.to_string_lossy());
        shell_words::join([&program(), "restore", &file, "--data-dir", &data_dir])
    }
}

/// What runs this program from a shell. One that `scripts/serve` has built is not on `PATH`.
fn program() -> String {
    let own = env::current_exe().unwrap_or_default();
    let folders = env::var_os("PATH").unwrap_or_default();
    let found =
        env::split_paths(&folders).find_map(|it| it.join("stallmanite").canonicalize().ok());
    if found.as_ref() == Some(&own) || !own.is_file() {
        "stallmanite".into()
    } else {
        own.display().to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_our_own_names_are_read() {
        let time = "2027-03-04T05:06:07.089Z".parse().unwrap();
        let name = BackupFile::name_for(time, Occasion::Stop, "0a1b2c3d");
        assert_eq!(name, "2027-03-04T050607.089Z_stop_0a1b2c3d.backup");
        let file = BackupFile::named(Path::new("it's"), &name).unwrap();
        assert_eq!((file.time, file.occasion, &*file.server), (time, Occasion::Stop, "0a1b2c3d"));
        let command = shell_words::split(&file.restore_command(Path::new("my data"))).unwrap();
        assert_eq!(command[2..], [&format!("it's/{name}"), "--data-dir", "my data"]);
        for other in ["cup.backup", &format!("{name}.unfinished-a"), &format!("keep {name}")] {
            assert_eq!(BackupFile::named(Path::new(""), other), None, "{other}");
        }
    }

    proptest! {
        #![proptest_config(crate::backups::seeded())]
        #[test]
        fn no_name_is_too_odd(name in r"[0-9+\-T.Zé]{0,24}(_[a-z]{0,7}){0,3}\.backup") {
            let is_plausible = |file: BackupFile| name.contains(file.occasion.name());
            prop_assert!(BackupFile::named(Path::new(""), &name).is_none_or(is_plausible));
        }
    }
}
