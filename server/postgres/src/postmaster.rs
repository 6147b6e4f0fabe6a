//! One run of PostgreSQL's main process.

use std::collections::VecDeque;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStderr, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::cluster::{Cluster, Durability};
use crate::error::{Error, cannot};
use crate::socket::{PORT, Socket};

const PID_FILE: &str = "postmaster.pid";

/// How long a shutdown, or the processes of an earlier run, may take before the next step.
const PATIENCE: Duration = Duration::from_secs(30);

const SETTINGS: &[&str] = &[
    "listen_addresses=",
    "unix_socket_permissions=0700",
    "cluster_name=stallmanite",
    "max_connections=300",
    "timezone=UTC",
    // A failed statement or its details could quote a secret.
    "log_min_error_statement=panic",
    "log_error_verbosity=terse",
    "log_line_prefix=",
];

/// Stops PostgreSQL when dropped.
pub(crate) struct Postmaster {
    process: Child,
}

impl Postmaster {
    /// Starts PostgreSQL and waits until it takes connections. On Linux it stops with the calling
    /// thread, however that ends.
    pub fn start(cluster: &Cluster, socket: &Socket) -> Result<Self, Error> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            end_earlier_run(&cluster.folder)?;
            socket.prepare(cluster)?;
            let (mut postmaster, log) = Self::spawn(cluster, socket)?;
            // Recovery after a crash takes as long as it takes.
            while !postmaster.has_exited() {
                let is_ours = |file: &PidFile| file.pid == Pid::from_child(&postmaster.process);
                if PidFile::read(&cluster.folder).filter(is_ours).is_some_and(|f| f.is_ready()) {
                    return Ok(postmaster);
                }
                thread::sleep(Duration::from_millis(20));
            }
            let output = log.join().unwrap_or_default();
            // The children of a killed postmaster take a moment to notice.
            if !output.contains("is still in use") || Instant::now() > deadline {
                return Err(Error::Failed { program: "PostgreSQL", output });
            }
            thread::sleep(Duration::from_millis(200));
        }
    }

    fn spawn(cluster: &Cluster, socket: &Socket) -> Result<(Self, JoinHandle<String>), Error> {
        let mut command = cluster.command("postgres")?;
        command.arg("-k").arg(&socket.folder).args(["-p", PORT]);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command.arg("-c").arg(match cluster.durability {
            Durability::Synced => "fsync=on",
            Durability::Throwaway => "fsync=off",
        });
        // Its own group keeps Ctrl-C from reaching it while the server still has work to hand back.
        command.process_group(0).stdout(Stdio::null()).stderr(Stdio::piped());
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call and allocates nothing.
        unsafe {
            use rustix::process::set_parent_process_death_signal;
            command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::INT))?));
        }
        let mut process = command.spawn().map_err(cannot("run", Path::new("postgres")))?;
        let stderr = process.stderr.take().expect("stderr is piped");
        Ok((Self { process }, thread::spawn(|| relay_log(stderr))))
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }
}

impl Drop for Postmaster {
    fn drop(&mut self) {
        // A fast shutdown, then an immediate one, which the next start recovers from.
        for signal in [Signal::INT, Signal::QUIT] {
            if self.has_exited() {
                return;
            }
            let _ = kill_process(Pid::from_child(&self.process), signal);
            wait_until(|| self.has_exited());
        }
    }
}

/// What a postmaster says of itself in the cluster's folder.
pub(crate) struct PidFile {
    pid: Pid,
    status: String,
}

impl PidFile {
    pub fn read(folder: &Path) -> Option<Self> {
        let text = fs::read(folder.join(PID_FILE)).ok()?;
        let text = String::from_utf8_lossy(&text);
        let pid = text.lines().next()?.parse().ok().filter(|&pid| pid > 0)?;
        Some(Self { pid: Pid::from_raw(pid)?, status: text.lines().last()?.trim().to_owned() })
    }

    pub fn is_ready(&self) -> bool {
        self.status == "ready"
    }

    pub fn is_stopping(&self) -> bool {
        self.status == "stopping"
    }
}

/// Stops a postmaster left running on the cluster, or removes the lock of one that died.
fn end_earlier_run(folder: &Path) -> Result<(), Error> {
    if let Some(PidFile { pid, .. }) = PidFile::read(folder) {
        // After a reboot, or in a copied folder, the number is some other process's.
        let process = Path::new("/proc").join(pid.as_raw_nonzero().to_string());
        let is_running = || {
            let is_postgres =
                fs::read(process.join("comm")).is_ok_and(|name| name.starts_with(b"post"));
            let works_here = fs::read_link(process.join("cwd")).is_ok_and(|cwd| cwd == folder);
            (is_postgres && works_here) || Socket::listening(folder).is_some()
        };
        if is_running() {
            tracing::info!("stopping the PostgreSQL that an earlier run left behind");
            let stops = |signal| {
                let _ = kill_process(pid, signal);
                wait_until(|| !is_running())
            };
            if !stops(Signal::INT) && !stops(Signal::QUIT) {
                return Err(Error::InUse(folder.to_owned()));
            }
        }
    }
    // PostgreSQL still refuses to start while any process holds the cluster's shared memory.
    let _ = fs::remove_file(folder.join(PID_FILE));
    Ok(())
}

fn wait_until(mut done: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + PATIENCE;
    while !done() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(20));
    }
    true
}

/// Passes PostgreSQL's log to ours until it ends, and returns its last lines.
fn relay_log(stderr: ChildStderr) -> String {
    let mut last = VecDeque::new();
    for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line).into_owned();
        if line.starts_with("PANIC") || line.contains("was terminated by signal") {
            tracing::warn!("{line}");
        } else if !line.starts_with("ERROR") {
            // An error goes to the client that caused it, and may quote that client's data.
            tracing::debug!("{line}");
        }
        if last.len() == 10 {
            last.pop_front();
        }
        last.push_back(line);
    }
    Vec::from(last).join("\n")
}
