//! A game's result in words: who won, and what held each bot back.

use std::collections::BTreeSet;

use stallmanite_referee::{Journal, Loss, Outcome, Played, SeatOutcome};

use super::drops;
use crate::table::Table;
use crate::terminal::{safe, safe_lines, thousands};

const MOST_FRAMES: usize = 12;
const LAST_LOG_LINES: usize = 5;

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
            outcome: played.replay.outcome().seat(index)?,
            journal: journal.as_ref()?,
        })
    })
}

/// The logs come first, so that the result is what stays on the screen.
pub fn report(played: &Played, logged: &[usize]) -> anyhow::Result<String> {
    let seats: Vec<_> = seats(played).collect();
    let budget = played.replay.settings().limits().fuel;
    let mut paragraphs = vec![
        logs(&seats, logged),
        headline(played.replay.outcome(), &seats),
        table(&seats, budget),
        drops::describe(&played.replay, &seats)?,
    ];
    paragraphs.extend(seats.iter().flat_map(losses));
    if logged.is_empty() && seats.iter().any(|seat| has_printed(seat.journal)) {
        paragraphs.push("Add --logs to see what the bots printed.".to_owned());
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Ok(paragraphs.join("\n\n"))
}

fn has_printed(journal: &Journal) -> bool {
    journal.logs.iter().any(|log| !log.text.is_empty())
}

fn headline(outcome: &Outcome, seats: &[Seat]) -> String {
    let winner = seats.iter().find(|seat| outcome.winner.as_ref() == Some(&seat.outcome.seat));
    let verdict = winner.map_or("a draw".to_owned(), |seat| seat.title() + " wins");
    let how = if outcome.tiebreak { " after a tie-break" } else { "" };
    format!("Game of {}, seed {}: {verdict}{how}.", outcome.game, outcome.seed)
}

fn table(seats: &[Seat], budget: u64) -> String {
    let tallies: BTreeSet<_> = seats.iter().flat_map(|seat| seat.outcome.tallies.keys()).collect();
    let tally_headings: Vec<_> =
        tallies.iter().map(|name| format!(">{}", name.replace('_', " "))).collect();
    let mut headings = vec![">rank", "seat", "bot", ">score"];
    headings.extend(tally_headings.iter().map(String::as_str));
    headings.extend([">mean fuel", ">peak fuel", ">of budget", "lost turns"]);

    let mut table = Table::new(&headings);
    let mut ranked: Vec<_> = seats.iter().collect();
    ranked.sort_by_key(|seat| seat.outcome.rank);
    for Seat { outcome, journal, .. } in ranked {
        let asked = journal.fuel.iter().filter(|&&fuel| fuel > 0).count() as u64;
        let peak = journal.fuel.iter().copied().max().unwrap_or(0);
        let mut row = vec![outcome.rank.to_string(), outcome.seat.clone(), outcome.bot.clone()];
        row.push(outcome.score.to_string());
        row.extend(tallies.iter().map(|&name| outcome.tallies.get(name).unwrap_or(&0).to_string()));
        row.extend([thousands(outcome.fuel / asked.max(1)), thousands(peak)]);
        row.extend([percent(peak, budget), lost_turns(outcome)]);
        table.row(row);
    }
    let any_lost = seats.iter().any(|seat| seat.outcome.lost_turns > 0);
    let billing = if any_lost { ", and a lost turn is billed all of it" } else { "" };
    format!("{table}\n\nThe budget is {} fuel a turn{billing}.", thousands(budget))
}

/// Rounded down, so that only a spent budget reads 100%.
fn percent(part: u64, whole: u64) -> String {
    match part * 100 / whole {
        0 => "<1%".to_owned(),
        percent => format!("{percent}%"),
    }
}

pub fn lost_turns(outcome: &SeatOutcome) -> String {
    let reasons: Vec<_> =
        outcome.lost_reasons.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    match outcome.lost_turns {
        0 => "0".to_owned(),
        lost => format!("{lost} ({})", reasons.join(", ")),
    }
}

/// A journal and its tie-break's, each with the words for its turns.
fn legs(journal: &Journal) -> impl Iterator<Item = (&'static str, &Journal)> {
    let tiebreak = journal.tiebreak.as_deref().map(|journal| ("tie-break turn", journal));
    [("turn", journal)].into_iter().chain(tiebreak)
}

fn losses(seat: &Seat) -> Vec<String> {
    let mut told = BTreeSet::new();
    let all = legs(seat.journal).flat_map(|leg| leg.1.losses.iter().map(move |loss| (leg, loss)));
    let firsts = all.filter(|(_, loss)| told.insert(loss.reason));
    firsts
        .map(|((turn, journal), loss)| {
            let (title, reason) = (seat.title(), loss.reason);
            format!(
                "{title} lost {turn} {}, its first to {reason}:\n{}",
                loss.turn,
                explain(loss, journal)
            )
        })
        .collect()
}

fn explain(loss: &Loss, journal: &Journal) -> String {
    let mut lines: Vec<_> =
        safe_lines(&loss.message).lines().map(|line| format!("  {line}")).collect();
    let frames: Vec<_> = loss.backtrace.chunk_by(|a, b| a == b).collect();
    lines.extend(frames.iter().take(MOST_FRAMES).map(|calls| match calls.len() {
        1 => format!("    in {}", safe(&calls[0])),
        times => format!("    in {} ({times} calls)", safe(&calls[0])),
    }));
    if frames.len() > MOST_FRAMES {
        lines.push("    ...".to_owned());
    }
    // A failed `assert` says what failed in the log.
    if let Some(log) = journal.logs.iter().find(|log| log.turn == loss.turn) {
        let text = safe_lines(&log.text);
        let earlier = text.lines().count().saturating_sub(LAST_LOG_LINES);
        lines.extend(text.lines().skip(earlier).map(|line| format!("  log: {line}")));
    }
    lines.join("\n")
}

fn logs(seats: &[Seat], logged: &[usize]) -> String {
    let mut entries = Vec::new();
    for seat in seats.iter().filter(|seat| logged.contains(&seat.index)) {
        for (leg, (turn, journal)) in legs(seat.journal).enumerate() {
            entries.extend(journal.logs.iter().map(|log| (leg, turn, log, &seat.outcome.seat)));
        }
    }
    entries.sort_by_key(|&(leg, _, log, _)| (leg, log.turn));
    let mut lines = Vec::new();
    for (_, turn, log, seat) in entries {
        let text = safe_lines(&log.text);
        lines.extend(text.lines().map(|line| format!("{turn} {} {seat}: {line}", log.turn)));
    }
    if lines.is_empty() && !logged.is_empty() {
        "Nothing was printed.".to_owned()
    } else {
        lines.join("\n")
    }
}
