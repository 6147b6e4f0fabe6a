//! `stallmanite games`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ValueHint;
use serde::{Deserialize, Serialize};
use stallmanite_types::{Game, MatchKind, Seat};

use crate::remote::{self, Address, Client};
use crate::table::Columns;
use crate::terminal::{self, safe};

/// List your bots' latest games on the server, and fetch their replays
#[derive(clap::Args)]
pub struct Args {
    /// One of your bots [default: all of them]
    bot: Option<String>,
    /// Only the games in which another bot ranked above yours
    #[arg(long)]
    lost: bool,
    /// Save the listed games' replays in this folder, as game-ID.replay
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    fetch: Option<PathBuf>,
    /// The most games to list
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    limit: u16,
    /// The server [default: the last one signed in to]
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    server: Option<Address>,
    /// The contest [default: the one signed in to, or else all that you have joined]
    #[arg(long, value_name = "SLUG")]
    contest: Option<String>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

/// A game, from the side of one bot's best seat.
#[derive(Serialize)]
struct Line {
    id: i64,
    contest: String,
    kind: MatchKind,
    seed: u64,
    bot: String,
    version: i32,
    rank: u32,
    score: i64,
    lost_turns: u64,
    /// The best of the other bots, and its score.
    best_opponent: Option<String>,
    best_opponent_score: Option<i64>,
    lost: bool,
    replay: Option<PathBuf>,
}

impl Line {
    fn of(game: Game, contest: &str, bot: &str) -> Option<Line> {
        let best = |own: bool| {
            game.seats.iter().filter(|it| (it.bot == bot) == own).min_by_key(|it| it.rank)
        };
        let (&Seat { version, rank, score, lost_turns, .. }, other) = (best(true)?, best(false));
        Some(Line {
            id: game.id,
            contest: contest.to_owned(),
            kind: game.kind,
            seed: game.seed,
            bot: bot.to_owned(),
            version,
            rank,
            score,
            lost_turns,
            best_opponent: other.map(|it| it.bot.clone()),
            best_opponent_score: other.map(|it| it.score),
            lost: other.is_some_and(|it| it.rank < rank),
            replay: None,
        })
    }
}

/// Each one's contest and name.
fn own_bots(client: &Client, args: &Args) -> Result<Vec<(String, String)>> {
    #[derive(Deserialize)]
    struct Me {
        login: String,
    }
    #[derive(Deserialize)]
    struct Contest {
        slug: String,
        joined: bool,
    }
    #[derive(Deserialize)]
    struct Bot {
        name: String,
    }
    let (me, contests): (Me, Vec<Contest>) = (client.get(&["me"])?, client.list(&["contests"])?);
    let named = args.contest.as_ref().or(client.address.contest.as_ref());
    let is_meant =
        |it: &&Contest| named.map_or(it.joined, |slug| slug.eq_ignore_ascii_case(&it.slug));
    if let Some(slug) = named.filter(|_| !contests.iter().any(|it| is_meant(&it))) {
        let slugs: Vec<_> = contests.iter().map(|it| it.slug.as_str()).collect();
        bail!("there is no contest {slug}; the contests are {}", slugs.join(", "));
    }
    let mut bots = Vec::new();
    for Contest { slug, .. } in contests.iter().filter(is_meant) {
        for bot in client.items(&["contests", slug, "bots"], &[("owner", &me.login)]) {
            bots.push(bot.map(|Bot { name }| (slug.clone(), name))?);
        }
    }
    let names = bots.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(", ");
    bots.retain(|(_, name)| {
        args.bot.as_ref().is_none_or(|it| it.to_lowercase() == name.to_lowercase())
    });
    match &args.bot {
        _ if names.is_empty() => {
            bail!("you have no bot there yet: `stallmanite submit` enters one")
        }
        Some(name) if bots.is_empty() => bail!("you have no bot called {name}; yours are {names}"),
        _ => Ok(bots),
    }
}

pub fn run(args: Args) -> Result<()> {
    let (client, limit) = (remote::signed_in(args.server.clone())?, usize::from(args.limit));
    let mut lines = Vec::new();
    for (contest, bot) in own_bots(&client, &args)? {
        let games =
            client.items(&["contests", &contest, "bots", &bot, "games"], &[("limit", "200")]);
        let line = |game| Line::of(game, &contest, &bot).filter(|line| line.lost || !args.lost);
        for line in games.filter_map(|game| game.map(line).transpose()).take(limit) {
            lines.push(line?);
        }
    }
    lines.sort_by_key(|line| std::cmp::Reverse(line.id));
    lines.truncate(limit);
    if let Some(folder) = &args.fetch {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot write into {}", folder.display()))?;
        for line in &mut lines {
            let file = line.replay.insert(folder.join(format!("game-{}.replay", line.id)));
            let replay =
                client.download(&["games", &line.id.to_string(), "replay"], &[("", ""); 0])?;
            fs::write(&file, replay).with_context(|| format!("cannot write {}", file.display()))?;
        }
    }
    if args.json {
        terminal::print_json(&lines)
    } else {
        terminal::print(report(&lines, args.lost))
    }
}

fn report(lines: &[Line], only_lost: bool) -> String {
    let Some(first) = lines.first() else {
        return if only_lost { "You have lost no game." } else { "No game has been played yet." }
            .into();
    };
    let mut table = Columns::new(&[
        ">game",
        "kind",
        "bot",
        ">version",
        ">rank",
        ">score",
        ">lost turns",
        "best opponent",
        ">its score",
    ]);
    for line in lines {
        table.row([
            line.id.to_string(),
            line.kind.name().to_owned(),
            line.bot.clone(),
            line.version.to_string(),
            line.rank.to_string(),
            line.score.to_string(),
            line.lost_turns.to_string(),
            line.best_opponent.clone().unwrap_or_default(),
            line.best_opponent_score.map(|score| score.to_string()).unwrap_or_default(),
        ]);
    }
    match &first.replay {
        Some(file) => format!(
            "{table}\n\nWatch one with your logs: stallmanite view {} YOUR-BOT",
            safe(&terminal::quoted(file))
        ),
        None => format!("{table}\n\nAdd --fetch DIR to save their replays."),
    }
}
