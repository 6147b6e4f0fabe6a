//! The user that PostgreSQL runs as. It refuses to run as root.

use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use rustix::process::{getegid, geteuid};

use crate::error::Error;

const NOBODY: Account = Account { uid: 65534, gid: 65534 };

#[derive(Clone, Copy, Debug)]
pub(crate) struct Account {
    pub uid: u32,
    gid: u32,
}

impl Account {
    /// The current user. For root: the cluster's owner, else the data folder's, else `postgres`,
    /// else `nobody`, so that one command under sudo does not take the files from their owner.
    pub fn for_cluster(cluster: &Path) -> Result<Self, Error> {
        let owner = Self::owner(cluster);
        if !geteuid().is_root() {
            let me = Self { uid: geteuid().as_raw(), gid: getegid().as_raw() };
            return match owner {
                Some(owner) if owner.uid != me.uid => {
                    Err(Error::NotOwner { folder: cluster.to_owned(), owner: owner.uid })
                }
                _ => Ok(me),
            };
        }
        // initdb refuses a user that has no name.
        let folder_owner = cluster.parent().and_then(Self::owner);
        let candidates = [
            owner,
            folder_owner.and_then(|owner| Self::listed(|_, uid| uid == owner.uid)),
            Self::listed(|name, _| name == "postgres"),
        ];
        Ok(candidates.into_iter().flatten().find(|account| account.uid != 0).unwrap_or(NOBODY))
    }

    fn owner(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|file| Self { uid: file.uid(), gid: file.gid() })
    }

    fn listed(wanted: impl Fn(&str, u32) -> bool) -> Option<Self> {
        fs::read_to_string("/etc/passwd").ok()?.lines().find_map(|line| {
            let mut fields = line.split(':');
            let (name, uid) = (fields.next()?, fields.nth(1)?.parse().ok()?);
            let gid = fields.next()?.parse().ok()?;
            wanted(name, uid).then_some(Self { uid, gid })
        })
    }

    /// A command that runs as this user, and that no `PG...` variable or locale can redirect.
    pub fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("LC_ALL", "C").current_dir("/").stdin(Stdio::null());
        for name in ["PATH", "LD_LIBRARY_PATH"] {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        if geteuid().is_root() {
            command.uid(self.uid).gid(self.gid);
        }
        command
    }

    /// Whether this user may pass through every folder above `path`.
    pub fn can_reach(self, path: &Path) -> bool {
        let may_pass = |folder: fs::Metadata| {
            let bit = match (folder.uid() == self.uid, folder.gid() == self.gid) {
                (true, _) => 0o100,
                (false, true) => 0o010,
                (false, false) => 0o001,
            };
            folder.mode() & bit != 0
        };
        !geteuid().is_root()
            || path.ancestors().skip(1).all(|folder| fs::metadata(folder).is_ok_and(may_pass))
    }

    /// Makes this user the owner of `path` and of all it holds, unless it owns `path` already.
    pub fn take(self, path: &Path) -> io::Result<()> {
        let file = fs::symlink_metadata(path)?;
        if file.uid() == self.uid {
            return Ok(());
        }
        if file.is_dir() {
            for entry in fs::read_dir(path)? {
                self.take(&entry?.path())?;
            }
        }
        // The folder goes last, so that an interrupted hand-over is taken up again.
        lchown(path, Some(self.uid), Some(self.gid))
    }
}
