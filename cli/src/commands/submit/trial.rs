//! The unranked game that a server gives each upload.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::Value;
use stallmanite_referee::Journal;
use stallmanite_types::{Game, Seat};

use super::Uploaded;
use crate::losses;
use crate::remote::Client;
use crate::table::Columns;
use crate::terminal::{self, safe};

const PATIENCE: Duration = Duration::from_secs(120);
/// A trial that no worker has taken by then is behind a long queue, or has no worker.
const PATIENCE_IN_QUEUE: Duration = Duration::from_secs(45);

/// The finished trial, as the API gives it.
pub fn wait(client: &Client, slug: &str, uploaded: &Uploaded) -> Result<Value> {
    let _spinner = terminal::spinner("Waiting for the trial game".to_owned());
    let start = Instant::now();
    loop {
        let bot: Value = client.get(&["contests", slug, "bots", &uploaded.name])?;
        let mut versions = bot["versions"].as_array().into_iter().flatten();
        let version = versions.find(|version| version["version"] == uploaded.version);
        let trial = &version.context("the version is gone")?["trial"];
        let patience = match trial["status"].as_str().unwrap_or("missing") {
            "finished" => return Ok(trial.clone()),
            "queued" => PATIENCE_IN_QUEUE,
            "running" => PATIENCE,
            status => bail!("its status is {status}"),
        };
        if start.elapsed() > patience {
            bail!("the server is busy; the bot's page will show it");
        }
        super::pause_after(start);
    }
}

pub fn describe(client: &Client, trial: &Value) -> Result<String> {
    let (id, own) = (trial["game_id"].to_string(), trial["seat"].as_str().unwrap_or_default());
    let mut game: Game = client.get(&["games", &id])?;
    game.seats.sort_by_key(|seat| seat.rank);
    let mut table = Columns::new(&[">rank", "seat", "bot", ">score", "lost turns"]);
    for Seat { seat, bot, rank, score, lost_reasons, .. } in &game.seats {
        table.row([&rank.to_string(), seat, bot, &score.to_string(), &losses::count(lost_reasons)]);
    }
    let mut paragraphs = vec![format!("Trial game, seed {}:", game.seed), table.to_string()];
    if trial["lost_turns"] != 0 {
        let journal: Journal = client.get(&["games", &id, "logs", own])?;
        paragraphs.extend(losses::explain(&safe(own), &journal));
    }
    paragraphs
        .extend(trial["warning"].as_str().map(|warning| format!("Warning: {}", safe(warning))));
    paragraphs.push(format!("Watch it at {}", client.address.page(["games", &id])));
    Ok(paragraphs.join("\n\n"))
}
