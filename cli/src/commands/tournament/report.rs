//! A finished tournament, as JSON and as text.

use std::fmt;

use serde::Serialize;
use stallmanite_formats::{Format, Meeting, Stage, Standing, Tournament, Verdict};

use super::entrants::LeftOut;
use super::games::Games;
use super::rounds::Results;
use crate::table::Columns;
use crate::terminal::{safe, thousands};

/// The fields of `GET /tournaments/{id}`, and some that only make sense here.
#[derive(Serialize)]
pub struct Report {
    /// There is no database to give it one.
    id: (),
    game: String,
    format: Format,
    status: &'static str,
    entrants: usize,
    table_size: usize,
    repeats: u32,
    games_total: u64,
    games_done: u64,
    too_slow_games: u64,
    seed: u64,
    seeding: Vec<String>,
    pub standings: Vec<Line>,
    matches: Vec<MatchReport>,
    byes: Vec<Bye>,
    groups: Vec<Decision>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Serialize)]
pub struct Line {
    pub rank: u32,
    pub bot: String,
    owner: (),
    version: u32,
    pub points: f64,
    pub mean_score: f64,
    pub games: u32,
    /// Only in the final standings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_turns: Option<u64>,
    /// Likewise: a 95% interval for its points, if it has played enough matches for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<[f64; 2]>,
}

/// How a match or a group ended.
#[derive(Serialize)]
struct Decision {
    bots: Vec<String>,
    advanced: Vec<String>,
    results: Vec<Line>,
    decided_by_lot: bool,
}

#[derive(Serialize)]
struct MatchReport {
    round: u32,
    stage: Stage,
    /// From 1.
    group: Option<u32>,
    #[serde(flatten)]
    decision: Decision,
    tie_breaks: u32,
    replays: Vec<String>,
}

#[derive(Serialize)]
struct Bye {
    round: u32,
    stage: Stage,
    bots: Vec<String>,
}

impl Report {
    pub fn new(
        tournament: &Tournament,
        seed: u64,
        games: &Games,
        results: &Results,
        left_out: Vec<LeftOut>,
    ) -> Self {
        let name = |&bot: &usize| games.entrants[bot].name.clone();
        let line = |&Standing { bot, rank, points, mean_score, games }: &Standing| {
            let bot = name(&bot);
            Line {
                rank,
                bot,
                owner: (),
                version: 1,
                points,
                mean_score,
                games,
                lost_turns: None,
                interval: None,
            }
        };
        let decision = |verdict: &Verdict| Decision {
            bots: verdict.standings.iter().map(|line| name(&line.bot)).collect(),
            advanced: verdict.advanced.iter().map(name).collect(),
            results: verdict.standings.iter().map(line).collect(),
            decided_by_lot: verdict.by_lot,
        };
        let (mut matches, mut byes) = (Vec::new(), Vec::new());
        for (played @ Meeting { pairing, .. }, replays) in
            results.matches.iter().zip(&results.replays)
        {
            let (round, stage) = (pairing.round, pairing.stage);
            if pairing.is_bye() {
                byes.push(Bye { round, stage, bots: pairing.bots.iter().map(name).collect() });
                continue;
            }
            let verdict = tournament.verdict(played);
            matches.push(MatchReport {
                round,
                stage,
                group: pairing.group.map(|group| group + 1),
                decision: decision(&verdict),
                tie_breaks: verdict.tie_breaks,
                replays: replays.clone(),
            });
        }
        let overall = |of: &Standing| {
            let margin = results.points[of.bot].fixed_interval().map(|it| (it.high - it.low) / 2.0);
            let interval =
                margin.map(|margin| [-margin, margin].map(|it| (of.points + it).clamp(0.0, 1.0)));
            Line { lost_turns: Some(results.lost_turns[of.bot]), interval, ..line(of) }
        };
        let (plan, games_done) = (tournament.plan(), tournament.games_total(&results.matches));
        Self {
            id: (),
            game: games.settings.description().name().to_owned(),
            format: plan.format(),
            status: "finished",
            entrants: plan.entrants(),
            table_size: plan.table_size(),
            repeats: plan.repeats(),
            games_total: games_done,
            games_done,
            too_slow_games: results.too_slow_games,
            seed,
            seeding: games.entrants.iter().map(|entrant| entrant.name.clone()).collect(),
            standings: tournament.standings(&results.matches).iter().map(overall).collect(),
            matches,
            byes,
            groups: tournament.groups(&results.matches).iter().map(decision).collect(),
            left_out,
        }
    }

    /// Who went on from each group and each knockout match.
    fn road(&self) -> Columns {
        let mut table = Columns::new(&[">round", "stage", "ahead", "behind", ""]);
        let mut row = |round: String, stage: String, decision: &Decision, tie_breaks: u32| {
            let (ahead, behind) = decision.bots.split_at(decision.advanced.len());
            let how = match (decision.decided_by_lot, tie_breaks) {
                (true, _) => "by lot",
                (false, 0) => "",
                (false, _) => "after a tie-break",
            };
            table.row([round, stage, ahead.join(", "), behind.join(", "), how.to_owned()]);
        };
        for (number, group) in (1..).zip(&self.groups) {
            row(String::new(), format!("group {number}"), group, 0);
        }
        for played in self.matches.iter().filter(|played| !played.decision.advanced.is_empty()) {
            row(
                played.round.to_string(),
                played.stage.name().into(),
                &played.decision,
                played.tie_breaks,
            );
        }
        table
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !matches!(self.format, Format::RoundRobin | Format::Swiss) {
            writeln!(f, "{}\n", self.road())?;
        }
        let mut table = Columns::new(&[
            ">rank",
            "bot",
            ">points",
            "95% interval",
            ">mean score",
            ">games",
            ">lost turns",
        ]);
        for line in &self.standings {
            table.row([
                line.rank.to_string(),
                line.bot.clone(),
                format!("{:.3}", line.points),
                line.interval.map_or("-".into(), |[low, high]| format!("{low:.2} to {high:.2}")),
                format!("{:.1}", line.mean_score),
                thousands(line.games.into()),
                thousands(line.lost_turns.unwrap_or(0)),
            ]);
        }
        write!(f, "{table}")?;
        if !self.left_out.is_empty() {
            let names: Vec<String> = self.left_out.iter().map(|out| safe(&out.bot)).collect();
            write!(f, "\n\nLeft out: {}", names.join(", "))?;
        }
        if self.too_slow_games > 0 {
            let games = thousands(self.too_slow_games);
            write!(
                f,
                "\n\nGames with a too_slow bot, which another machine may play differently: {games}"
            )?;
        }
        Ok(())
    }
}
