//! `stallmanite submit`.

mod contest;
mod parcel;
mod trial;
mod verdict;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::ValueHint;
use reqwest::blocking::multipart::Form;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use stallmanite_types::{Diagnostic, LeftOut};

use self::parcel::Parcel;
use self::verdict::NotAccepted;
use crate::bot::BotArg;
use crate::remote::{self, Address, Client, Refused};
use crate::terminal::{self, safe};

/// Upload a bot to a contest, and show its trial game
///
/// It uses the sign-in that `login` remembered, or the token in STALLMANITE_TOKEN.
#[derive(clap::Args)]
pub struct Args {
    /// A source file or a bot's folder, which the server builds, or a .wasm file
    #[arg(value_hint = ValueHint::AnyPath)]
    bot: BotArg,
    /// The server [default: the last one signed in to]
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    server: Option<Address>,
    /// The contest [default: the one that is open for the bot's game]
    #[arg(long, value_name = "SLUG")]
    contest: Option<String>,
    /// The bot's name in the contest [default: its file's]
    #[arg(long)]
    name: Option<String>,
    /// Join the contest first, with the organiser's code
    #[arg(long, value_name = "CODE")]
    join: Option<String>,
    /// Upload the module alone
    #[arg(long)]
    no_source: bool,
    /// Do not wait for the trial game
    #[arg(long)]
    no_wait: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
struct Uploaded {
    name: String,
    owner: String,
    version: u32,
    sha256: String,
    #[serde(default)]
    warnings: Vec<Diagnostic>,
    #[serde(default)]
    left_out: Vec<LeftOut>,
}

pub fn run(args: Args) -> Result<()> {
    let client = remote::signed_in(args.server.clone())?;
    let (slug, uploaded) = upload(&client, &args).map_err(|error| advise(error, &client))?;
    let page = client.address.page(["contests", &slug]);
    if !args.json {
        let (name, version) = (safe(&uploaded.name), uploaded.version);
        terminal::print(format_args!("Uploaded {name}, version {version}, to {page}"))?;
    }
    // The upload stands whatever becomes of its trial, and the exit status says so.
    let trial = (!args.no_wait).then(|| trial::wait(&client, &slug, &uploaded)).and_then(|trial| {
        trial.inspect_err(|error| terminal::remark(format!("No trial result yet: {error:#}"))).ok()
    });
    if args.json {
        let mut result = json!(uploaded);
        (result["contest"], result["trial"]) = (slug.into(), json!(trial));
        return terminal::print_json(&result);
    }
    match trial.map(|trial| trial::describe(&client, &trial)) {
        Some(Ok(report)) => terminal::print(format_args!("\n{report}"))?,
        Some(Err(error)) => terminal::remark(format!("The trial cannot be shown: {error:#}")),
        None => {}
    }
    Ok(())
}

fn upload(client: &Client, args: &Args) -> Result<(String, Uploaded)> {
    let named = args.contest.as_ref().or(client.address.contest.as_ref());
    args.bot.source().inspect(crate::files::list);
    let (contest, module) =
        contest::choose(client, named.map(String::as_str), &args.bot, !args.no_source)?;
    let slug = contest.slug.clone();
    if let Some(code) = &args.join {
        let join = ["contests", &slug, "join"];
        client.post::<IgnoredAny>(&join, |request| request.json(&json!({"code": code})))?;
    }
    let is_compiled_here =
        !module.is_empty() && args.bot.source().is_some_and(|it| !it.is_script());
    let send = |form: Form| {
        let form = form.text("name", args.name.clone().unwrap_or_else(|| args.bot.name()));
        let answer = client.post(&["contests", &slug, "bots"], |request| {
            request.query(&[("wait", false)]).multipart(form)
        })?;
        let mut uploaded = verdict::wait(client, answer, args.json)?;
        complete(&mut uploaded, &args.bot, is_compiled_here);
        anyhow::Ok(uploaded)
    };
    let parcel = Parcel::new(args.bot.source().filter(|_| !args.no_source), module, &contest)?;
    let obstacle = match (parcel.as_source(), parcel.obstacle(&contest)) {
        (_, Some(obstacle)) => Some(obstacle),
        (None, None) => None,
        (Some(form), None) => match send(form) {
            // It has built here, so the server may lack its compiler.
            Err(error) if error.is::<NotAccepted>() && parcel.may_go_as_module(&contest) => {
                Some(error.to_string())
            }
            sent => return sent.map(|uploaded| (slug.clone(), uploaded)),
        },
    };
    let uploaded = send(parcel.as_module())?;
    if let Some(obstacle) = obstacle {
        terminal::remark(format!(
            "note: the module that was built here was sent, since the server cannot build this bot: {}",
            safe(&obstacle)
        ));
    }
    Ok((slug, uploaded))
}

/// Shows the server's warnings, unless a compiler here has shown them, and adds what was never sent
/// to what the server left out.
fn complete(uploaded: &mut Uploaded, bot: &BotArg, is_compiled_here: bool) {
    if !is_compiled_here {
        for Diagnostic { file, line, message, .. } in &uploaded.warnings {
            terminal::remark(format!(
                "warning: {}:{line}: {}",
                safe(file),
                safe(&message.to_string())
            ));
        }
    }
    if let Some(files) = bot.source().and_then(|source| source.files().ok()) {
        uploaded.left_out.splice(..0, files.left_out().iter().map(LeftOut::from));
    }
}

/// Sleeps between two questions to the server, longer as the wait goes on.
fn pause_after(start: Instant) {
    let (least, most) = (Duration::from_millis(100), Duration::from_secs(2));
    std::thread::sleep((start.elapsed() / 5).clamp(least, most));
}

/// Adds the option that answers a refusal.
fn advise(error: anyhow::Error, client: &Client) -> anyhow::Error {
    let Some(refused) = error.downcast_ref::<Refused>() else { return error };
    let advice = match &*refused.code {
        "wrong_token" if remote::token_from_environment().is_some() => "it is STALLMANITE_TOKEN's",
        "wrong_token" => &format!("stallmanite login {}", client.address),
        "join_required" => "--join CODE",
        "name_taken" | "too_many_bots" => "--name NAME",
        "too_large" if refused.to_string().contains("source") => "--no-source leaves it out",
        _ => return error,
    };
    anyhow!("{refused} ({advice})")
}
