use std::fmt::Write;
use std::path::PathBuf;

use anyhow::anyhow;
use stallmanite_arena::Credentials;
use tokio::net::TcpListener;

use crate::process::{Process, announce, local_url, open_arena};
use crate::{Database, LogFormat, SignOnOptions, api, health, http};

/// How to run a server.
pub struct ServeOptions {
    /// `HOST:PORT`. Port 0 takes any free one.
    pub listen: String,
    /// Holds the private database, if there is one, compiled bots, and the wheels that it offers.
    pub data_dir: PathBuf,
    /// Games played at once by this process.
    pub workers: usize,
    /// Whether the first start opens a contest of house bots for each game.
    pub demo: bool,
    /// A bearer token for the account `admin`.
    pub admin_token: Option<String>,
    /// How many reverse proxies add to `X-Forwarded-For` on the way here. With 0 it is ignored.
    pub trusted_proxies: usize,
    pub log_format: LogFormat,
    pub sign_on: Option<SignOnOptions>,
}

/// Runs the site, the API and the game workers until SIGTERM or Ctrl-C.
pub fn serve(options: &ServeOptions) -> anyhow::Result<()> {
    // Before the first start spends the admin's password.
    options.sign_on.as_ref().map(SignOnOptions::provider).transpose()?;
    let process = Process::start(options.log_format)?;
    // The folder before the port: of two servers started alike, that is the clash that matters.
    let database = Database::serve(&options.data_dir)?;
    let listener = process.listen(&options.listen)?;
    let served = process.runtime.block_on(run(&process, listener, &database, options));
    process.end(database);
    served
}

async fn run(
    process: &Process,
    listener: TcpListener,
    database: &Database,
    options: &ServeOptions,
) -> anyhow::Result<()> {
    let metrics = health::record_metrics()?;
    let cache_dir = options.data_dir.join("compiled");
    let arena = open_arena(database.url(), Some(&cache_dir), options.admin_token.clone());
    let Some(arena) = process.stop.run_until_cancelled(arena).await.transpose()? else {
        return Ok(());
    };
    let admin = arena.competitions.first_start(options.demo).await;
    let admin = admin.map_err(|error| anyhow!("cannot set up the server: {}", error.detail()))?;
    database.mark(&options.data_dir);
    announce(&welcome(&listener, database, options, admin)?);

    let wheels = stallmanite_site::Wheels(options.data_dir.join("wheels"));
    let mut site = stallmanite_site::router(arena.clone()).layer(axum::Extension(wheels));
    if let Some(sign_on) = &options.sign_on {
        site = sign_on.install(&arena, site)?;
    }
    let routes =
        site.merge(api::router(arena.clone())).merge(health::router(arena.clone(), metrics));
    let routes = http::wrap(routes, options.trusted_proxies);
    process.play(arena, options.workers, http::serve(listener, routes, process.stop.clone())).await
}

fn welcome(
    listener: &TcpListener,
    database: &Database,
    options: &ServeOptions,
    admin: Option<Credentials>,
) -> anyhow::Result<String> {
    let mut text = format!("Stallmanite is ready at {}\n", local_url(listener)?);
    let address = listener.local_addr()?;
    if address.ip().is_loopback() {
        let port = address.port();
        writeln!(text, "Only this machine can reach it; --listen 0.0.0.0:{port} lets others in.")?;
    }
    if database.is_private() {
        writeln!(text, "Its data is in {}", options.data_dir.display())?;
    }
    if let Some(Credentials { login, password }) = admin {
        writeln!(
            text,
            "\nSign in as the admin:\n\n    login:    {login}\n    password: {password}\n"
        )?;
        writeln!(
            text,
            "It is shown this once. `stallmanite admin reset-password` makes a new one."
        )?;
    }
    Ok(text)
}
