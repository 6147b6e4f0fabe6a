//! Finding PostgreSQL's programs.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::account::Account;

/// The oldest major version that a new database is made with.
const OLDEST: u32 = 13;

/// The variable that names the only folder in which to look for PostgreSQL's programs.
const CHOICE: &str = "STALLMANITE_POSTGRES_BIN";

/// Where packages put programs that are not on `PATH`: a folder, how the names of its entries
/// start, and the rest of the path.
const USUAL_FOLDERS: &[(&str, &str, &str)] = &[
    ("/usr/lib/postgresql", "", "bin"),
    ("/usr/lib", "postgresql", "bin"),
    ("/usr/libexec", "postgresql", ""),
    ("/usr", "pgsql-", "bin"),
    ("/usr/local", "pgsql", "bin"),
    ("/usr/local/opt", "postgresql", "bin"),
    ("/opt/homebrew/opt", "postgresql", "bin"),
    ("/Applications/Postgres.app/Contents/Versions", "", "bin"),
];

/// The programs of one major version.
#[derive(Clone, Debug)]
pub(crate) struct Installation {
    folder: PathBuf,
    pub version: u32,
}

impl Installation {
    /// The newest installation that `account` can run.
    pub fn newest(account: Account) -> Option<Self> {
        Self::all(account).filter(|found| found.version >= OLDEST).max_by_key(|found| found.version)
    }

    /// An installation of the major version `version`.
    pub fn of_version(version: u32, account: Account) -> Option<Self> {
        Self::all(account).find(|found| found.version == version)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn all(account: Account) -> impl Iterator<Item = Self> {
        folders().filter_map(move |folder| Self::probe(&folder, account))
    }

    fn probe(folder: &Path, account: Account) -> Option<Self> {
        let postgres = folder.join("postgres").canonicalize().ok()?;
        let folder = postgres.parent().filter(|folder| folder.join("initdb").is_file())?.to_owned();
        let output = account.command(&postgres).arg("--version").output().ok()?;
        Some(Self { folder, version: major_version(&String::from_utf8_lossy(&output.stdout))? })
    }
}

/// The folders that may hold PostgreSQL's programs, those of `PATH` first.
pub(crate) fn folders() -> impl Iterator<Item = PathBuf> {
    chosen_folder().map_or_else(all_folders, |folder| vec![folder]).into_iter()
}

fn chosen_folder() -> Option<PathBuf> {
    env::var_os(CHOICE).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

fn all_folders() -> Vec<PathBuf> {
    let on_path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let usual = USUAL_FOLDERS.iter().flat_map(|&(parent, prefix, rest)| {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        entries
            .filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(move |entry| entry.path().join(rest))
    });
    on_path.into_iter().chain(usual).collect()
}

/// The first number in `text`.
pub(crate) fn major_version(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// The command that installs PostgreSQL, or one major version of it, on this system.
pub(crate) fn install_command(version: Option<u32>) -> String {
    let system = fs::read_to_string("/etc/os-release").unwrap_or_default();
    let command =
        install_command_on(if cfg!(target_os = "macos") { "ID=macos" } else { &system }, version);
    match chosen_folder() {
        Some(folder) => {
            format!("{command}\n\n({CHOICE} limits the search to {})", folder.display())
        }
        None => command,
    }
}

fn install_command_on(os_release: &str, version: Option<u32>) -> String {
    let is = |family| {
        os_release.lines().any(|line| line.starts_with("ID") && line.contains::<&str>(family))
    };
    let version = |separator| version.map(|v| format!("{separator}{v}")).unwrap_or_default();
    if is("macos") {
        format!("brew install postgresql{}", version("@"))
    } else if is("fedora") || is("rhel") {
        format!("sudo dnf install postgresql{}-server", version(""))
    } else if is("suse") {
        format!("sudo zypper install postgresql{}-server", version(""))
    } else if is("alpine") {
        format!("sudo apk add postgresql{}", version(""))
    } else if is("arch") {
        "sudo pacman -S postgresql".to_owned()
    } else if version("-").is_empty() {
        "sudo apt-get install postgresql".to_owned()
    } else {
        // A release of Debian or Ubuntu has one major version. That script adds the PostgreSQL
        // project's repository, which has them all.
        format!(
            "sudo apt-get install postgresql{}\n\nIf your system does not have that version, first \
             add the PostgreSQL project's repository (https://www.postgresql.org/download/) with\n\n    \
             sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh",
            version("-")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_as_postgresql_writes_them() {
        assert_eq!(major_version("postgres (PostgreSQL) 15.8 (Debian 15.8-0+deb12u1)"), Some(15));
        assert_eq!(major_version("postgres (PostgreSQL) 18beta1"), Some(18));
        assert_eq!(major_version("16\n"), Some(16));
        assert_eq!(major_version(""), None);
    }

    #[test]
    fn the_install_command_fits_the_system() {
        for (os_release, version, command) in [
            ("ID=debian", None, "sudo apt-get install postgresql"),
            ("ID=rocky\nID_LIKE=\"rhel centos\"", None, "sudo dnf install postgresql-server"),
            ("ID=macos", Some(16), "brew install postgresql@16"),
        ] {
            assert_eq!(install_command_on(os_release, version), command);
        }
        let advice = install_command_on("ID=ubuntu\nID_LIKE=debian", Some(18));
        assert_eq!(advice.lines().next(), Some("sudo apt-get install postgresql-18"));
        assert!(advice.contains("the PostgreSQL project's repository"), "{advice}");
    }
}
