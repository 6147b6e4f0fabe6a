//! The log, on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use tracing_subscriber::EnvFilter;

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LogFormat {
    /// For people.
    Text,
    /// One JSON object a line.
    Json,
}

/// Writes out the lines still waiting when dropped.
pub(crate) struct Logs(SyncSender<Message>);

enum Message {
    Line(Vec<u8>),
    Flush(SyncSender<()>),
}

impl Logs {
    /// Lines go through a queue and are dropped when it is full, so that a paused terminal or an
    /// unread pipe cannot hold up a contest.
    pub fn start(format: LogFormat) -> Self {
        let (queue, messages) = mpsc::sync_channel(10_000);
        std::thread::spawn(move || {
            for message in messages {
                match message {
                    Message::Line(line) => drop(io::stderr().write_all(&line)),
                    Message::Flush(done) => drop(done.send(())),
                }
            }
        });

        // On a terminal, a line per request would scroll the first password out of sight.
        let on_terminal = io::stderr().is_terminal();
        let default = if on_terminal { "warn" } else { "warn,stallmanite=info" };
        let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| default.into());
        let lines = queue.clone();
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_ansi(on_terminal);
        let log = log.with_writer(move || Line(lines.clone()));
        let _ = match format {
            LogFormat::Text => log.try_init(),
            LogFormat::Json => log.json().flatten_event(true).try_init(),
        };
        Self(queue)
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        let (done, flushed) = mpsc::sync_channel(1);
        if self.0.try_send(Message::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(Duration::from_secs(1));
        }
    }
}

struct Line(SyncSender<Message>);

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.0.try_send(Message::Line(bytes.to_vec()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
