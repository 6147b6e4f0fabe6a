use std::fmt::Write;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::anyhow;
use axum::{Extension, Router};
use stallmanite_arena::{Arena, Credentials};
use stallmanite_operations::{BackupPlace, Backups, Notebook, Operations, Transport};
use tokio::net::TcpListener;

use crate::process::{Process, announce, local_url, open_arena};
use crate::tls::Tls;
use crate::{Database, LogFormat, SignOnOptions, TlsOptions, api, backups, health, http};

/// How to run a server.
pub struct ServeOptions {
    /// `HOST:PORT`. Port 0 takes any free one. By default it is 8080 on loopback, or with TLS 443.
    pub listen: Option<String>,
    pub tls: Option<TlsOptions>,
    /// With TLS, `HOST:PORT` for plain HTTP. By default it is 80, unless the certificate is in files
    /// and `listen` is given.
    pub listen_http: Option<String>,
    pub backups: BackupPlace,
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

struct Listeners {
    site: TcpListener,
    /// For the way to HTTPS.
    plain: Option<TcpListener>,
}

/// Runs the site, the API and the game workers until SIGTERM or Ctrl-C.
pub fn serve(options: &ServeOptions) -> anyhow::Result<()> {
    // Before the first start spends the admin's password.
    options.sign_on.as_ref().map(SignOnOptions::provider).transpose()?;
    backups::wait_for_the_last_stop(&options.data_dir);
    let process = Process::start(options.log_format)?;
    // The folder before the port: of two servers started alike, that is the clash that matters.
    let database = Database::serve(&options.data_dir)?;
    let listeners = listen(&process, options)?;
    let notebook = Notebook::open(&options.data_dir);
    let folder = options.backups.clone().folder(&options.data_dir, !database.is_private());
    let backups = folder.map(|folder| Backups::new(database.url(), &folder, &notebook));
    let operations = Operations { notebook, backups };

    let served =
        process.runtime.block_on(run(&process, listeners, &database, &operations, options));
    let backups = operations.backups.as_ref().filter(|_| matches!(served, Ok(true)));
    let (notebook, by_hand) = (&operations.notebook, process.is_interrupted());
    let deferred = backups.and_then(|backups| backups::at_stop(backups, notebook, by_hand));
    process.end(database);
    if let Some((deferred, backups)) = deferred.zip(backups) {
        deferred.begin(backups, notebook)?;
    }
    served.map(drop)
}

fn listen(process: &Process, options: &ServeOptions) -> anyhow::Result<Listeners> {
    let on = |given: &Option<String>, defaults: &[&str], flag| match given {
        Some(address) => process.listen(&[address], flag),
        None => process.listen(defaults, flag),
    };
    let Some(tls) = &options.tls else {
        return Ok(Listeners {
            site: on(&options.listen, &["127.0.0.1:8080"], "--listen")?,
            plain: None,
        });
    };
    // `[::]` takes IPv4 too, on a machine that has IPv6.
    let site = on(&options.listen, &["[::]:443", "0.0.0.0:443"], "--listen")?;
    let has_plain = matches!(tls, TlsOptions::Acme { .. })
        || options.listen.is_none()
        || options.listen_http.is_some();
    let plain =
        has_plain.then(|| on(&options.listen_http, &["[::]:80", "0.0.0.0:80"], "--listen-http"));
    Ok(Listeners { site, plain: plain.transpose()? })
}

/// False if it was stopped before it had opened its database.
async fn run(
    process: &Process,
    Listeners { site: listener, plain }: Listeners,
    database: &Database,
    operations: &Operations,
    options: &ServeOptions,
) -> anyhow::Result<bool> {
    let (stop, notebook, address) = (&process.stop, &operations.notebook, listener.local_addr()?);
    let metrics = health::record_metrics()?;
    let open = async {
        let tls = match &options.tls {
            Some(tls) => Some(Tls::start(tls, address.port(), plain, notebook, stop).await?),
            None => None,
        };
        if let Some(backups) = &operations.backups {
            backups::before_opening(backups, database, notebook, stop.clone()).await?;
        }
        let cache_dir = options.data_dir.join("compiled");
        anyhow::Ok((
            tls,
            open_arena(database.url(), Some(&cache_dir), options.admin_token.clone()).await?,
        ))
    };
    let Some((tls, arena)) = stop.run_until_cancelled(open).await.transpose()? else {
        return Ok(false);
    };
    let admin = arena.competitions.first_start(options.demo).await;
    let admin = admin.map_err(|error| anyhow!("cannot set up the server: {}", error.detail()))?;
    database.mark(&options.data_dir);
    note_start(notebook, database, options, address.ip().is_loopback());
    let origin = tls.as_ref().map_or_else(|| local_url(&listener), |tls| Ok(tls.origin.clone()))?;
    announce(&welcome(&origin, address, database, operations, options, admin)?);

    let routes = routes(&arena, operations, options)?.merge(health::router(arena.clone(), metrics));
    let mut routes = http::wrap(routes, options.trusted_proxies);
    let mut secure = None;
    if let Some(tls) = tls {
        routes = http::over_tls(routes);
        let otherwise = tls.redirects.clone().merge(health::readiness(arena.clone()));
        secure = Some(http::Secure { acceptor: tls.acceptor.clone(), otherwise });
        tokio::spawn(stop.clone().run_until_cancelled_owned(tls.keep_renewed()));
    }
    if options.trusted_proxies == 0 {
        routes = http::watch_for_a_proxy(routes, notebook.clone());
    }
    if let Some(backups) = &operations.backups {
        tokio::spawn(backups::daily(backups.clone(), stop.clone()));
    }
    process
        .play(arena, options.workers, http::serve(listener, routes, secure, stop.clone()))
        .await?;
    Ok(true)
}

fn routes(
    arena: &Arena,
    operations: &Operations,
    options: &ServeOptions,
) -> anyhow::Result<Router> {
    let wheels = stallmanite_site::Wheels(options.data_dir.join("wheels"));
    let mut site = stallmanite_site::router(arena.clone()).layer(Extension(wheels));
    if let Some(sign_on) = &options.sign_on {
        site = sign_on.install(arena, site)?;
    }
    Ok(site.merge(api::router(arena.clone())).layer(Extension(operations.clone())))
}

fn note_start(notebook: &Notebook, database: &Database, options: &ServeOptions, is_local: bool) {
    notebook.note(|notes| {
        (notes.backups, notes.is_external) = (options.backups.clone(), !database.is_private());
        (notes.is_all_saved, notes.upgrading_from, notes.proxy) = (false, None, None);
        notes.transport = match options.trusted_proxies {
            // The certificate has noted itself.
            _ if options.tls.is_some() => return,
            0 if is_local => Transport::Local,
            0 => Transport::Plain,
            _ => Transport::Proxied,
        };
    });
}

fn welcome(
    origin: &str,
    address: SocketAddr,
    database: &Database,
    operations: &Operations,
    options: &ServeOptions,
    admin: Option<Credentials>,
) -> anyhow::Result<String> {
    let mut text = format!("Stallmanite is ready at {origin}\n");
    match (&options.tls, options.trusted_proxies) {
        (None, 0) if address.ip().is_loopback() => {
            writeln!(
                text,
                "Only this machine can reach it. To put it online, add --domain NAME, or see {origin}/docs/online"
            )?;
        }
        (None, 0) => writeln!(
            text,
            "Passwords cross the network unencrypted. For HTTPS, add --domain NAME."
        )?,
        _ => {}
    }
    if database.is_private() {
        writeln!(text, "Its data is in {}", options.data_dir.display())?;
    }
    if let Some(backups) = &operations.backups {
        writeln!(text, "Its backups are in {}", backups.folder().display())?;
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
