//! `stallmanite serve`.

use std::env;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use stallmanite_server::{BackupPlace, LogFormat, ServeOptions, SignOnOptions};

use super::https::Https;
use crate::exit;

/// Run the site, the API and the game workers
///
/// All data is kept in the PostgreSQL at DATABASE_URL or, without that, in a private one in the
/// data folder. The first start prints the admin's password. STALLMANITE_ADMIN_TOKEN, if set, is
/// an admin's bearer token. RUST_LOG chooses what is logged.
#[derive(clap::Args)]
pub struct Args {
    /// Where to listen [default: 127.0.0.1:8080, or with HTTPS port 443 of every address]
    #[arg(long, value_name = "HOST:PORT", env = "STALLMANITE_LISTEN")]
    listen: Option<String>,

    #[command(flatten)]
    data_dir: DataDir,

    /// The folder for automatic backups, or `off` [default: `backups` in the data folder, or with
    /// DATABASE_URL off]
    #[arg(long, value_name = "DIR", env = "STALLMANITE_BACKUPS")]
    backups: Option<PathBuf>,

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

    #[command(flatten)]
    https: Https,

    #[command(flatten)]
    sign_on: SignOn,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sign-on (register https://YOUR-SITE/sign-on/callback there)")]
struct SignOn {
    /// The address of an OpenID Connect provider to sign in through
    #[arg(long, value_name = "URL", env = "STALLMANITE_OIDC_ISSUER", requires = "oidc_client_id")]
    oidc_issuer: Option<String>,

    /// This site's client id at the provider
    #[arg(long, value_name = "ID", env = "STALLMANITE_OIDC_CLIENT_ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,

    /// Its secret; the variable keeps it out of the list of processes
    #[arg(long, value_name = "SECRET", env = "STALLMANITE_OIDC_CLIENT_SECRET")]
    #[arg(hide_env_values = true, requires = "oidc_issuer")]
    oidc_client_secret: Option<String>,

    /// What the sign-in button calls the provider [default: its host]
    #[arg(long, value_name = "NAME", env = "STALLMANITE_OIDC_NAME", requires = "oidc_issuer")]
    oidc_name: Option<String>,

    /// Let only admins sign in with a password
    #[arg(long, env = "STALLMANITE_NO_PASSWORDS", requires = "oidc_issuer")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    no_passwords: bool,
}

impl SignOn {
    fn options(self) -> Option<SignOnOptions> {
        let mut options = SignOnOptions::default();
        (options.issuer, options.client_id) = self.oidc_issuer.zip(self.oidc_client_id)?;
        (options.client_secret, options.name) = (self.oidc_client_secret, self.oidc_name);
        options.passwords_off = self.no_passwords;
        Some(options)
    }
}

pub(super) const MAX_WORKERS: i64 = 1024;

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = ServeOptions {
        listen: args.listen,
        tls: args.https.options(),
        listen_http: args.https.listen_http,
        backups: args.backups.map(backup_place).transpose()?.unwrap_or_default(),
        data_dir: args.data_dir.path()?,
        workers: workers_or_cores(args.workers),
        demo: !args.no_demo,
        admin_token: env::var("STALLMANITE_ADMIN_TOKEN").ok(),
        trusted_proxies: args.trusted_proxies.into(),
        log_format: args.log.log_format,
        sign_on: args.sign_on.options(),
    };
    stallmanite_server::serve(&options)
}

fn backup_place(given: PathBuf) -> anyhow::Result<BackupPlace> {
    let word = given.to_string_lossy().to_lowercase();
    // Someone who means `off` must not get a folder of that name.
    if ["no", "none", "false", "0", "on", "yes", "true"].contains(&&*word) {
        return Err(exit::usage(format!(
            "--backups takes a folder or `off`. For a folder named {word}, write ./{word}"
        )));
    }
    Ok(if word == "off" {
        BackupPlace::Off
    } else {
        BackupPlace::Folder(std::path::absolute(given)?)
    })
}

pub(super) fn workers_or_cores(workers: Option<u16>) -> usize {
    workers
        .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
}

// `--data-dir`, for every command that works on a server's data.
#[derive(clap::Args)]
pub struct DataDir {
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
