//! PostgreSQL's files: the folder `postgres` in the data folder, or the one that has succeeded it.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};

use crate::account::Account;
use crate::error::{Error, cannot};
use crate::installation::{Installation, install_command, major_version};

/// The database user that owns everything.
pub(crate) const SUPERUSER: &str = "stallmanite";

/// How the name of a cluster starts until initdb has finished with it.
const UNFINISHED: &str = "postgres.unfinished-";

/// The file that names the folder in use, once a restore has left `postgres` behind.
const SUCCESSION: &str = "current-database";

/// How the name of such a folder starts. It ends with its major version.
const SUCCESSOR: &str = "postgres.v";

/// PostgreSQL cuts paths at 1,024 bytes, its own file names included.
const LONGEST_PATH: usize = 800;

/// Whether a commit waits for the disk. Only tests do without.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Durability {
    Synced,
    Throwaway,
}

#[derive(Clone, Debug)]
pub(crate) struct Cluster {
    pub folder: PathBuf,
    pub account: Account,
    pub installation: Installation,
    pub durability: Durability,
}

impl Cluster {
    pub fn folder_in(data_dir: &Path) -> PathBuf {
        let named = fs::read_to_string(data_dir.join(SUCCESSION)).ok();
        match named.as_deref().and_then(major_version) {
            Some(version) => data_dir.join(format!("{SUCCESSOR}{version}")),
            None => data_dir.join("postgres"),
        }
    }

    /// Opens the cluster of a data folder, which the caller has locked. Makes it if there is none.
    pub fn open(data_dir: &Path, durability: Durability) -> Result<Self, Error> {
        Self::open_at(data_dir, Self::folder_in(data_dir), durability)
    }

    /// A cluster of the newest version, beside one whose version is no longer installed.
    pub fn successor(data_dir: &Path) -> Result<Self, Error> {
        let version = newest_version(data_dir)?;
        Self::open_at(data_dir, data_dir.join(format!("{SUCCESSOR}{version}")), Durability::Synced)
    }

    /// Makes this successor the data folder's cluster.
    pub fn succeed(&self, data_dir: &Path) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(data_dir)?;
        writeln!(file, "{SUCCESSOR}{}", self.installation.version)?;
        file.as_file().set_permissions(Permissions::from_mode(0o644))?;
        file.as_file().sync_all()?;
        file.persist(data_dir.join(SUCCESSION))?;
        File::open(data_dir)?.sync_all()
    }

    fn open_at(data_dir: &Path, folder: PathBuf, durability: Durability) -> Result<Self, Error> {
        let account = Account::for_cluster(&folder)?;
        remove_unfinished(data_dir);
        let is_new = match fs::read_dir(&folder) {
            Ok(mut entries) => entries.next().is_none(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => true,
            Err(error) => return Err(cannot("read", &folder)(error)),
        };
        if is_new {
            let installation = newest(account)?;
            let cluster = Self { folder, account, installation, durability };
            cluster.initialise(data_dir)?;
            return Ok(cluster);
        }

        let file = folder.join("PG_VERSION");
        let version = fs::read_to_string(&file)
            .and_then(|text| major_version(&text).ok_or(io::Error::other("it holds no version")))
            .map_err(cannot("read", &file))?;
        let Some(installation) = Installation::of_version(version, account) else {
            let command = install_command(Some(version));
            return Err(Error::VersionMissing { folder, version, command });
        };
        let folder = folder.canonicalize().map_err(cannot("open", &folder))?;
        let cluster = Self { folder, account, installation, durability };
        cluster.make_private()?;
        Ok(cluster)
    }

    /// Runs initdb in a folder aside and renames that, so a cluster is either whole or absent.
    fn initialise(&self, data_dir: &Path) -> Result<(), Error> {
        let aside = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(data_dir);
        let aside = aside.map_err(cannot("write in", data_dir))?;
        let unfinished = Self { folder: aside.path().to_owned(), ..self.clone() };
        unfinished.make_private()?;

        let mut initdb = unfinished.command("initdb")?;
        initdb.args(["--encoding=UTF8", "--locale=C", "--username", SUPERUSER]);
        initdb.args(["--auth-local=trust", "--auth-host=reject"]);
        if self.durability == Durability::Throwaway {
            initdb.arg("--no-sync");
        }
        run("initdb", &mut initdb)?;

        fs::rename(aside.path(), &self.folder).map_err(cannot("create", &self.folder))?;
        File::open(data_dir).and_then(|folder| folder.sync_all()).map_err(cannot("sync", data_dir))
    }

    /// PostgreSQL insists on owning its folder alone, and a copied folder has lost that.
    fn make_private(&self) -> Result<(), Error> {
        self.account.take(&self.folder).map_err(cannot("change the owner of", &self.folder))?;
        fs::set_permissions(&self.folder, Permissions::from_mode(0o700))
            .map_err(cannot("change the permissions of", &self.folder))
    }

    /// Whether PostgreSQL can get to the folder by its name.
    pub fn is_reachable(&self) -> bool {
        self.folder.as_os_str().len() <= LONGEST_PATH && self.account.can_reach(&self.folder)
    }

    /// A command for `initdb` or `postgres` on this cluster.
    pub fn command(&self, program: &str) -> Result<Command, Error> {
        let mut command = self.account.command(&self.installation.program(program));
        if self.is_reachable() || !cfg!(target_os = "linux") {
            command.arg("-D").arg(&self.folder);
            return Ok(command);
        }
        // The path of an inherited descriptor is short and skips the folders above, so a cluster
        // under /root works without opening /root to anyone.
        let folder = File::open(&self.folder).map_err(cannot("open", &self.folder))?;
        command.arg("-D").arg(format!("/proc/self/fd/{}", folder.as_raw_fd()));
        // SAFETY: the closure makes one system call and allocates nothing.
        unsafe { command.pre_exec(move || Ok(fcntl_setfd(&folder, FdFlags::empty())?)) };
        Ok(command)
    }
}

fn newest(account: Account) -> Result<Installation, Error> {
    Installation::newest(account)
        .ok_or_else(|| Error::NotInstalled { command: install_command(None) })
}

/// The major version that a new database in this data folder would have.
pub fn newest_version(data_dir: &Path) -> Result<u32, Error> {
    Ok(newest(Account::for_cluster(&Cluster::folder_in(data_dir))?)?.version)
}

/// Runs one of PostgreSQL's programs to its end.
pub(crate) fn run(program: &'static str, command: &mut Command) -> Result<(), Error> {
    let output = command.output().map_err(cannot("run", Path::new(program)))?;
    if output.status.success() {
        return Ok(());
    }
    let output = format!("{}({})", String::from_utf8_lossy(&output.stderr), output.status);
    Err(Error::Failed { program, output })
}

fn remove_unfinished(data_dir: &Path) {
    for entry in fs::read_dir(data_dir).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            // An orphaned initdb may still be writing there; the next start tries again.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
