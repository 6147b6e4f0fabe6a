//! Where a cluster listens. The place follows from the cluster's folder, so that its address
//! outlives a restart and other commands can find it.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use crate::cluster::{Cluster, SUPERUSER};
use crate::error::{Error, cannot};

/// With no network address, the port only names the socket.
pub(crate) const PORT: &str = "5432";
const FILE: &str = ".s.PGSQL.5432";

/// The longest path of a socket on macOS. Linux allows 107 bytes.
const LONGEST_PATH: usize = 103;

#[derive(Clone, Debug)]
pub(crate) struct Socket {
    pub folder: PathBuf,
    in_tmp: bool,
}

impl Socket {
    /// In the cluster's folder if its path will do, else in a folder of its own under /tmp.
    pub fn for_cluster(cluster: &Cluster) -> Result<Self, Error> {
        match Self::inside(&cluster.folder).filter(|_| cluster.is_reachable()) {
            Some(socket) => Ok(socket),
            None => Self::under_tmp(&cluster.folder).map_err(cannot("open", &cluster.folder)),
        }
    }

    /// The socket on which the cluster in `folder` is listening now.
    pub fn listening(folder: &Path) -> Option<Self> {
        let owner = fs::metadata(folder).ok()?.uid();
        [Self::inside(folder), Self::under_tmp(folder).ok()].into_iter().flatten().find(|socket| {
            socket.is_private_to(owner) && UnixStream::connect(socket.folder.join(FILE)).is_ok()
        })
    }

    fn inside(folder: &Path) -> Option<Self> {
        // These need no quoting in a URL or in PostgreSQL's settings.
        let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-".contains(byte);
        let file = folder.join(FILE);
        let path = file.as_os_str().as_encoded_bytes();
        (path.len() <= LONGEST_PATH && path.iter().all(plain))
            .then(|| Self { folder: folder.to_owned(), in_tmp: false })
    }

    fn under_tmp(folder: &Path) -> io::Result<Self> {
        let cluster = fs::metadata(folder)?;
        let name = format!("stallmanite-{}-{:x}-{:x}", cluster.uid(), cluster.dev(), cluster.ino());
        Ok(Self { folder: Path::new("/tmp").join(name), in_tmp: true })
    }

    fn is_private_to(&self, uid: u32) -> bool {
        fs::symlink_metadata(&self.folder)
            .is_ok_and(|folder| folder.is_dir() && folder.uid() == uid && folder.mode() & 0o77 == 0)
    }

    /// Makes the place ready for a postmaster. None may be running.
    pub fn prepare(&self, cluster: &Cluster) -> Result<(), Error> {
        if self.in_tmp && !self.is_private_to(cluster.account.uid) {
            self.remove();
            // Fails if someone else has taken the name, where reusing it would let them in.
            let made = DirBuilder::new().mode(0o700).create(&self.folder);
            made.and_then(|()| cluster.account.take(&self.folder))
                .map_err(cannot("create", &self.folder))?;
        }
        let _ = fs::remove_file(self.folder.join(format!("{FILE}.lock")));
        Ok(())
    }

    /// Removes the folder under /tmp, which a postmaster leaves empty.
    pub fn remove(&self) {
        if self.in_tmp {
            let _ = fs::remove_dir(&self.folder);
        }
    }

    /// The address of `database`, in a form that both sqlx and libpq read.
    pub fn url(&self, database: &str) -> String {
        let host = self.folder.display();
        format!("postgres://{SUPERUSER}@localhost:{PORT}/{database}?host={host}&sslmode=disable")
    }
}
