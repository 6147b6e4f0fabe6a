//! `stallmanite serve`.

use std::env;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use stallmanite_server::{LogFormat, ServeOptions};

/// Run the site, the API and the game workers
///
/// All data is kept in the PostgreSQL at DATABASE_URL or, without that, in a private one in the
/// data folder. The first start prints the admin's password. STALLMANITE_ADMIN_TOKEN, if set, is
/// an admin's bearer token. RUST_LOG chooses what is logged.
#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; 0.0.0.0:8080 lets other machines in
    #[arg(long, value_name = "HOST:PORT", env = "STALLMANITE_LISTEN")]
    #[arg(default_value = "127.0.0.1:8080")]
    listen: String,

    #[command(flatten)]
    data_dir: DataDir,

    /// Games to play at once; 0 leaves them to `stallmanite worker` [default: the cores]
    #[arg(long, value_name = "N", env = "STALLMANITE_WORKERS")]
    #[arg(value_parser = clap::value_parser!(u16).range(..=MAX_WORKERS))]
    workers: Option<u16>,

    /// On the first start, open no contests of house bots
    #[arg(long)]
    no_demo: bool,

    /// The reverse proxies in front of the server, whose X-Forwarded-For is then believed
    #[arg(long, value_name = "N", env = "STALLMANITE_TRUSTED_PROXIES", default_value_t = 0)]
    trusted_proxies: u8,

    #[command(flatten)]
    log: Log,
}

pub(super) const MAX_WORKERS: i64 = 1024;

pub fn run(args: Args) -> anyhow::Result<()> {
    stallmanite_server::serve(&ServeOptions {
        listen: args.listen,
        data_dir: args.data_dir.path()?,
        workers: workers_or_cores(args.workers),
        demo: !args.no_demo,
        admin_token: env::var("STALLMANITE_ADMIN_TOKEN").ok(),
        trusted_proxies: args.trusted_proxies.into(),
        log_format: args.log.log_format,
    })
}

pub(super) fn workers_or_cores(workers: Option<u16>) -> usize {
    workers
        .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
}

// `--data-dir`, for every command that works on a server's data.
#[derive(clap::Args)]
pub(super) struct DataDir {
    /// The server's data folder [default: ~/.local/share/stallmanite]
    #[arg(long, value_name = "DIR", env = "STALLMANITE_DATA_DIR", global = true)]
    data_dir: Option<PathBuf>,
}

impl DataDir {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let shared =
            env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
        let shared = shared.or_else(|| Some(env::home_dir()?.join(".local/share")));
        let path = self.data_dir.clone().or(shared.map(|dir| dir.join("stallmanite")));
        Ok(std::path::absolute(path.context("there is no home folder: give --data-dir")?)?)
    }
}

#[derive(clap::Args)]
pub(super) struct Log {
    /// How to write the log on standard error
    #[arg(long, value_name = "FORMAT", env = "STALLMANITE_LOG_FORMAT", default_value = "text")]
    #[arg(value_parser = PossibleValuesParser::new(["text", "json"])
        .map(|name| if name == "json" { LogFormat::Json } else { LogFormat::Text }))]
    pub log_format: LogFormat,
}
