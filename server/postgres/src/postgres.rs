use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::account::Account;
use crate::cluster::{Cluster, Durability};
use crate::error::{Error, cannot};
use crate::postmaster::{PidFile, Postmaster};
use crate::socket::Socket;

/// The database that initdb makes, and the only one a server needs.
const DATABASE: &str = "postgres";

/// The PostgreSQL of a data folder. If this value started it, it is started again whenever it
/// dies, and dropping the value stops it.
#[derive(Debug)]
pub struct Postgres {
    url: String,
    supervisor: Option<Supervisor>,
    /// A cluster that is not yet the data folder's own, and the one that still is.
    successor: Option<(Cluster, PathBuf)>,
}

impl Postgres {
    /// Takes `data_dir` for this process alone and starts its database, making both if need be.
    pub fn start(data_dir: &Path) -> Result<Self, Error> {
        let data_dir = DataDir::take(data_dir)?;
        Self::supervise(Cluster::open(&data_dir.path, Durability::Synced)?, data_dir)
    }

    /// The same, but if the database's version is no longer installed, it is left as it is, and a new
    /// one is made beside it. That one is not used again unless [`Postgres::keep`] is called.
    pub fn start_for_restore(data_dir: &Path) -> Result<Self, Error> {
        let data_dir = DataDir::take(data_dir)?;
        match Cluster::open(&data_dir.path, Durability::Synced) {
            Err(Error::VersionMissing { folder, .. }) => {
                let cluster = Cluster::successor(&data_dir.path)?;
                let successor = Some((cluster.clone(), folder));
                Ok(Self { successor, ..Self::supervise(cluster, data_dir)? })
            }
            opened => Self::supervise(opened?, data_dir),
        }
    }

    /// Makes this the data folder's database. If it takes another's place, it gives that one's folder.
    pub fn keep(&self) -> Result<Option<&Path>, Error> {
        let Some(((cluster, old), own)) = self.successor.as_ref().zip(self.supervisor.as_ref())
        else {
            return Ok(None);
        };
        cluster.succeed(&own.data_dir.path).map_err(cannot("write in", &own.data_dir.path))?;
        Ok(Some(old))
    }

    /// Whether it was running already, as it is under a server.
    pub fn was_running(&self) -> bool {
        self.supervisor.is_none()
    }

    /// The existing database of `data_dir`: the one a server is running, else started as by
    /// [`Postgres::start`].
    pub fn reach(data_dir: &Path) -> Result<Self, Error> {
        let folder = Cluster::folder_in(data_dir);
        if !folder.try_exists().map_err(cannot("open", &folder))? {
            return Err(Error::NoDatabase(data_dir.to_owned()));
        }
        let folder = folder.canonicalize().map_err(cannot("open", &folder))?;
        Account::for_cluster(&folder)?;
        let data_dir = DataDir::open(data_dir)?;
        let deadline = Instant::now() + Duration::from_secs(60);
        while !data_dir.try_lock()? {
            if PidFile::read(&folder).is_some_and(|file| file.is_ready())
                && let Some(socket) = Socket::listening(&folder)
            {
                return Ok(Self { url: socket.url(DATABASE), supervisor: None, successor: None });
            }
            if Instant::now() > deadline {
                return Err(Error::InUse(data_dir.path));
            }
            thread::sleep(Duration::from_millis(100));
        }
        Self::supervise(Cluster::open(&data_dir.path, Durability::Synced)?, data_dir)
    }

    /// The database's address, for sqlx, `psql` or `DATABASE_URL`. It holds no secret, and stays
    /// the same across restarts.
    pub fn url(&self) -> &str {
        &self.url
    }

    fn supervise(cluster: Cluster, data_dir: DataDir) -> Result<Self, Error> {
        let socket = Socket::for_cluster(&cluster)?;
        let url = socket.url(DATABASE);
        let supervisor = Some(Supervisor::start(cluster, socket, data_dir)?);
        Ok(Self { url, supervisor, successor: None })
    }
}

/// The lock is on the folder itself and ends with the process, so it is never stale.
#[derive(Debug)]
pub(crate) struct DataDir {
    pub path: PathBuf,
    handle: File,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let path = path.canonicalize().map_err(cannot("open", path))?;
        let handle = File::open(&path).map_err(cannot("open", &path))?;
        Ok(Self { path, handle })
    }

    fn take(path: &Path) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(cannot("create the data folder", path))?;
        let data_dir = Self::open(path)?;
        // A server that has just been killed holds its lock for a moment more.
        let deadline = Instant::now() + Duration::from_secs(2);
        while !data_dir.try_lock()? {
            if Instant::now() > deadline {
                return Err(Error::InUse(data_dir.path));
            }
            thread::sleep(Duration::from_millis(50));
        }
        Ok(data_dir)
    }

    fn try_lock(&self) -> Result<bool, Error> {
        match self.handle.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(cannot("lock", &self.path)(error)),
        }
    }
}

/// The thread that keeps a postmaster running until this is dropped.
#[derive(Debug)]
pub(crate) struct Supervisor {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
    data_dir: DataDir,
}

impl Supervisor {
    pub fn start(cluster: Cluster, socket: Socket, data_dir: DataDir) -> Result<Self, Error> {
        let (stop, stopped) = mpsc::channel();
        let (report, started) = mpsc::channel();
        let thread = thread::spawn(move || {
            match Postmaster::start(&cluster, &socket) {
                Ok(postmaster) => {
                    let _ = report.send(Ok(()));
                    keep_running(postmaster, &cluster, &socket, &stopped);
                }
                Err(error) => drop(report.send(Err(error))),
            }
            socket.remove();
        });
        let supervisor = Self { stop, thread: Some(thread), data_dir };
        started.recv().expect("the supervisor reports its first start").map(|()| supervisor)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn keep_running(
    mut postmaster: Postmaster,
    cluster: &Cluster,
    socket: &Socket,
    stop: &Receiver<()>,
) {
    let goes_on_after =
        |millis| stop.recv_timeout(Duration::from_millis(millis)) == Err(RecvTimeoutError::Timeout);
    while goes_on_after(250) {
        // After a SIGTERM it refuses new connections and would wait for ever for ours to close.
        let is_stopping = PidFile::read(&cluster.folder).is_some_and(|file| file.is_stopping());
        if !is_stopping && !postmaster.has_exited() {
            continue;
        }
        tracing::warn!("PostgreSQL has stopped; starting it again");
        drop(postmaster);
        postmaster = loop {
            match Postmaster::start(cluster, socket) {
                Ok(postmaster) => break postmaster,
                Err(error) => tracing::error!("{error}"),
            }
            if !goes_on_after(2000) {
                return;
            }
        };
        tracing::info!("PostgreSQL is running again");
    }
}
