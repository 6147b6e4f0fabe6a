//! `stallmanite view`.

mod rerun;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::Value;
use stallmanite_cause::Cause;
use stallmanite_referee::{Played, Replay};
use tokio::sync::Mutex;

use crate::bot::BotArg;
use crate::replay_file;
use crate::terminal::{print, remark};

/// Watch a replay in the browser
///
/// The viewer is served on this machine only, until you press Ctrl-C. Reloading the page reads
/// FILE again.
#[derive(clap::Args)]
pub struct Args {
    /// A replay, from `play --replay` or a game's page
    file: PathBuf,
    /// Your bot, or any others that played, to see their logs, marks and fuel. The other seats
    /// repeat their recorded actions
    #[arg(value_name = "BOT", value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<BotArg>,
    #[command(flatten)]
    package: replay_file::Package,
    /// The port to serve on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the page in the default browser
    #[arg(long)]
    open: bool,
}

struct Showing {
    args: Args,
    /// The replay last run again, and the journals that it gave.
    rerun: Mutex<Option<(Replay, Value)>>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let showing = Arc::new(Showing { args, rerun: Mutex::new(None) });
    showing.frames()?;
    showing.journals()?;

    if showing.args.bots.is_empty() {
        remark("To see logs, marks and fuel too, name your bot after the file.");
    }
    let (port, open) = (showing.args.port, showing.args.open);
    let site = stallmanite_viewer::page()
        .route("/frames", get(|State(showing)| answer(showing, Showing::frames)))
        .route("/journals", get(|State(showing)| answer(showing, |it| it.journals().map(Json))));
    serve(site.with_state(showing), port, open)
}

/// Opens a game that has just been played, with every seat's journal.
pub(super) fn watch(played: &Played) -> anyhow::Result<()> {
    let frames =
        stallmanite_viewer::frames_of(&played.replay).map_err(|it| anyhow!(it.cause().clone()))?;
    let seats = played.replay.description().seats().iter().zip(&played.journals);
    let journals = stallmanite_viewer::journals(
        seats.filter_map(|(seat, it)| Some((seat.as_str(), it.as_ref()?))),
    );
    let site = stallmanite_viewer::page()
        .route("/frames", get(move || std::future::ready(frames.clone())))
        .route("/journals", get(move || std::future::ready(Json(journals.clone()))));
    serve(site, None, true)
}

fn serve(site: Router, port: Option<u16>, open: bool) -> anyhow::Result<()> {
    let port = port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot serve on port {port}; choose another with --port"))?;
    listener.set_nonblocking(true)?;
    let address = format!("http://{}/", listener.local_addr()?);
    print(&address)?;
    remark("Open that address to watch. Ctrl-C stops the viewer.");
    if open {
        open_browser(&address);
    }
    let site = site.layer(middleware::from_fn(refuse_other_hosts));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, site).await
    })?)
}

impl Showing {
    fn frames(&self) -> anyhow::Result<Vec<u8>> {
        let path = &self.args.file;
        stallmanite_viewer::frames_of(&replay_file::read(path, &self.args.package)?)
            .map_err(|damage| replay_file::at_fault(path, damage.cause().clone()))
    }

    fn journals(&self) -> anyhow::Result<Value> {
        if self.args.bots.is_empty() {
            return Ok(stallmanite_viewer::journals([]));
        }
        let replay = replay_file::read(&self.args.file, &self.args.package)?;
        let mut rerun = self.rerun.blocking_lock();
        if let Some((_, journals)) = rerun.as_ref().filter(|(known, _)| *known == replay) {
            return Ok(journals.clone());
        }
        let journals = rerun::journals(&replay, &self.args.bots)?;
        Ok(rerun.insert((replay, journals)).1.clone())
    }
}

async fn answer<T: IntoResponse + Send + 'static>(
    showing: Arc<Showing>,
    make: fn(&Showing) -> anyhow::Result<T>,
) -> Response {
    let made = tokio::task::spawn_blocking(move || make(&showing)).await;
    let made = made.unwrap_or_else(|panic| Err(panic.into()));
    let body = made.map_err(|error| {
        let untranslated = |error| Cause::verbatim(format_args!("{error:#}"));
        stallmanite_viewer::refusal(&error.downcast().unwrap_or_else(untranslated))
    });
    ([(header::CACHE_CONTROL, "no-store")], body).into_response()
}

/// Without this, a site could point its own name at this machine and read the logs.
async fn refuse_other_hosts(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    match host.and_then(|host| host.split(':').next()) {
        Some("127.0.0.1" | "localhost") => next.run(request).await,
        _ => (StatusCode::FORBIDDEN, "the viewer answers only to 127.0.0.1 and localhost")
            .into_response(),
    }
}

fn open_browser(address: &str) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    if let Err(error) = Command::new(opener).arg(address).stdout(Stdio::null()).spawn() {
        remark(format_args!("The browser did not open, because {opener} failed: {error}"));
    }
}
