//! A game's result in words: who won, and what held each bot back.

use std::collections::BTreeSet;

use stallmanite_referee::{Crash, GameResult, Journal, Limits, Played, SeatOutcome};

use super::drops;
use super::logs::Logged;
use crate::losses;
use crate::table::Columns;
use crate::terminal::{safe, safe_lines, thousands};

pub struct Seat<'a> {
    pub index: usize,
    pub outcome: &'a SeatOutcome,
    pub journal: &'a Journal,
}

impl Seat<'_> {
    pub fn title(&self) -> String {
        format!("{} ({})", self.outcome.seat, safe(&self.outcome.bot))
    }
}

/// The occupied seats of a game whose journals were kept.
pub fn seats(played: &Played) -> impl Iterator<Item = Seat<'_>> {
    played.journals.iter().enumerate().filter_map(|(index, journal)| {
        Some(Seat {
            index,
            outcome: played.replay.result().seat(index)?,
            journal: journal.as_ref()?,
        })
    })
}

/// The logs come first, so that the result is what stays on the screen.
pub fn report(played: &Played, logged: &Logged, tips: &[String]) -> anyhow::Result<String> {
    let seats: Vec<_> = seats(played).collect();
    let mut paragraphs = vec![
        logs(played, &seats, logged),
        headline(played.replay.result(), &seats),
        table(&seats, played.replay.settings().limits()),
        drops::describe(&played.replay, &seats)?,
    ];
    paragraphs.extend(seats.iter().flat_map(|seat| losses::explain(&seat.title(), seat.journal)));
    paragraphs.extend(crashes(played));
    paragraphs.push(tips.join("\n"));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Ok(paragraphs.join("\n\n"))
}

/// The first crash at each place in the rules, for whoever can mend them.
fn crashes(played: &Played) -> impl Iterator<Item = String> {
    let mut told = BTreeSet::new();
    let is_new =
        move |crash: &&Crash| told.insert((crash.fault.place.file.clone(), crash.fault.place.line));
    played.crashes.iter().filter(is_new).map(crate::games::explain)
}

fn headline(outcome: &GameResult, seats: &[Seat]) -> String {
    let winner = seats.iter().find(|seat| outcome.winner.as_ref() == Some(&seat.outcome.seat));
    let verdict = winner.map_or("a draw".to_owned(), |seat| seat.title() + " wins");
    let how = if outcome.tiebreak { " after a tie-break" } else { "" };
    format!("Game of {}, seed {}: {verdict}{how}.", outcome.game, outcome.seed)
}

fn table(seats: &[Seat], limits: &Limits) -> String {
    let tallies: BTreeSet<_> = seats.iter().flat_map(|seat| seat.outcome.tallies.keys()).collect();
    let tally_headings: Vec<_> =
        tallies.iter().map(|name| format!(">{}", name.replace('_', " "))).collect();
    let mut headings = vec![">rank", "seat", "bot", ">score"];
    headings.extend(tally_headings.iter().map(String::as_str));
    headings.extend([">mean fuel", ">peak fuel", ">of budget", "lost turns"]);

    let mut table = Columns::new(&headings);
    let mut ranked: Vec<_> = seats.iter().collect();
    ranked.sort_by_key(|seat| seat.outcome.rank);
    for Seat { outcome, journal, .. } in ranked {
        let asked = journal.fuel.iter().filter(|&&fuel| fuel > 0).count() as u64;
        let peak = journal.fuel.iter().copied().max().unwrap_or(0);
        let mut row = vec![outcome.rank.to_string(), outcome.seat.clone(), outcome.bot.clone()];
        row.push(outcome.score.to_string());
        row.extend(tallies.iter().map(|&name| outcome.tallies.get(name).unwrap_or(&0).to_string()));
        row.extend([thousands(outcome.fuel / asked.max(1)), thousands(peak)]);
        row.extend([percent(peak, journal.budget), losses::count(&outcome.lost_reasons)]);
        table.row(row);
    }
    let any_lost = seats.iter().any(|seat| {
        let Journal { losses, budget, fuel, .. } = seat.journal;
        losses.iter().any(|loss| fuel.get(loss.turn as usize) >= Some(budget))
    });
    let billing = if any_lost { ", and a lost turn is billed all of it" } else { "" };
    let scripts = seats.iter().map(|seat| seat.journal.budget).find(|&own| own != limits.fuel);
    let scripts = scripts.map(|own| format!(" ({} for a script)", thousands(own)));
    let (budget, scripts) = (thousands(limits.fuel), scripts.unwrap_or_default());
    let time = crate::budget::describe(limits);
    format!("{table}\n\nThe budget is {budget} fuel a turn{scripts}{billing}.\n{time}")
}

/// Rounded down, so that only a spent budget reads 100%.
fn percent(part: u64, whole: u64) -> String {
    match part * 100 / whole {
        0 => "<1%".to_owned(),
        percent => format!("{percent}%"),
    }
}

fn logs(played: &Played, seats: &[Seat], logged: &Logged) -> String {
    let mut entries = Vec::new();
    for seat in seats.iter().filter(|seat| logged.seats.contains(&seat.index)) {
        for (leg, (turn, journal)) in losses::legs(seat.journal).enumerate() {
            entries.extend(
                journal.logs.iter().map(|log| (leg, turn, log, seat.outcome.seat.as_str())),
            );
        }
    }
    let of_rules = played.rules_log.iter().filter(|_| logged.rules);
    entries.extend(of_rules.map(|log| (0, "turn", log, "rules")));
    entries.retain(|(_, _, log, _)| logged.has_turn(log.turn));
    entries.sort_by_key(|&(leg, _, log, _)| (leg, log.turn));
    let mut lines = Vec::new();
    for (_, turn, log, seat) in entries {
        let text = safe_lines(&log.text);
        lines.extend(text.lines().map(|line| format!("{turn} {} {seat}: {line}", log.turn)));
    }
    if lines.is_empty() && logged.wants_any() {
        "Nothing was printed.".to_owned()
    } else {
        lines.join("\n")
    }
}
