use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::cluster::{Cluster, Durability, run};
use crate::error::{Error, cannot};
use crate::postgres::{DataDir, Supervisor};
use crate::socket::Socket;

/// Statics are never dropped, so a shell waits for this process to close its input, by whatever
/// kind of exit, and then clears up.
const CLEAR_UP: &str = r#"
read -r _
lock="$1/postgres/postmaster.pid"
kill -QUIT "$(head -n 1 "$lock")"
tries=100
while [ -e "$lock" ] && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
rm -rf "$1"
rmdir "$2"
"#;

static SERVER: LazyLock<Result<Server, Error>> = LazyLock::new(Server::start);

/// An empty database for one test, dropped with this value.
///
/// The databases of a process share one PostgreSQL in a temporary folder, without fsync. It starts
/// with the first of them, and is gone once the process has ended.
#[derive(Debug)]
pub struct TestDatabase {
    name: String,
    url: String,
}

impl TestDatabase {
    /// # Panics
    ///
    /// If PostgreSQL is not installed or does not start.
    pub fn create() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let server = SERVER.as_ref().unwrap_or_else(|error| panic!("{error}"));
        server.client("createdb", &[&name]).unwrap_or_else(|error| panic!("{error}"));
        Self { url: server.socket.url(&name), name }
    }

    /// The database's address, for sqlx or `DATABASE_URL`.
    pub fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        if let Ok(server) = SERVER.as_ref() {
            let _ = server.client("dropdb", &["--force", &self.name]);
        }
    }
}

struct Server {
    cluster: Cluster,
    socket: Socket,
    _supervisor: Supervisor,
    _janitor: Child,
}

impl Server {
    fn start() -> Result<Self, Error> {
        let folder = tempfile::Builder::new().prefix("stallmanite-test-").tempdir();
        let folder = folder.map_err(cannot("write in", &std::env::temp_dir()))?;
        let data_dir = DataDir::open(folder.path())?;
        let cluster = Cluster::open(&data_dir.path, Durability::Throwaway)?;
        let socket = Socket::for_cluster(&cluster)?;
        let janitor = Command::new("sh")
            .args(["-c", CLEAR_UP, "sh"])
            .args([&folder.keep(), &socket.folder])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(cannot("run", Path::new("sh")))?;
        let supervisor = Supervisor::start(cluster.clone(), socket.clone(), data_dir)?;
        Ok(Self { cluster, socket, _supervisor: supervisor, _janitor: janitor })
    }

    fn client(&self, program: &'static str, args: &[&str]) -> Result<(), Error> {
        let mut command = self.cluster.account.command(&self.cluster.installation.program(program));
        run(program, command.arg("--maintenance-db").arg(self.socket.url("postgres")).args(args))
    }
}
