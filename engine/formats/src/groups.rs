//! Round-robin groups, then a knockout among their best.

use crate::lot::Lot;
use crate::standings::records;
use crate::tournament::in_stage;
use crate::verdict::Exit;
use crate::{Meeting, Pairing, Plan, Stage, Tournament, Verdict, knockout, round_robin};

/// The default size: two tables' worth. Where that would make one group it is half the field, so
/// long as each half has someone to put out.
pub(crate) fn usual_size(entrants: usize, table_size: u32, advance: u32) -> u32 {
    let size = 2 * table_size;
    let halved = count(entrants, size as usize) == 1 && entrants / 2 > advance as usize;
    if halved { entrants.div_ceil(2) as u32 } else { size }
}

fn count(entrants: usize, size: usize) -> usize {
    ((entrants + size / 2) / size).clamp(1, entrants / 2)
}

/// The bots of each group, dealt in a snake.
pub(crate) fn members(plan: &Plan) -> Vec<Vec<usize>> {
    let entrants = plan.entrants();
    let size = plan.options().group_size.map_or(entrants, |size| size as usize);
    let count = count(entrants, size);
    let mut groups = vec![Vec::new(); count];
    for bot in 0..entrants {
        let (row, column) = (bot / count, bot % count);
        groups[if row % 2 == 0 { column } else { count - 1 - column }].push(bot);
    }
    groups
}

/// Nobody goes on until every group is over, so that a group's table never gives away a meeting that
/// has not been revealed.
pub(crate) fn verdicts(tournament: &Tournament, meetings: &[Meeting]) -> Vec<Verdict> {
    let plan = &tournament.plan;
    let played = in_stage(meetings, Stage::Group);
    let records = records(plan.entrants(), played.clone());
    let over = played.filter(|played| tournament.is_over(played)).count() as u64;
    let verdict = |(group, bots): (usize, Vec<usize>)| {
        let records = bots.iter().map(|&bot| records[bot]).collect();
        if over < plan.round_robin_matches() {
            return Verdict::unfinished(records);
        }
        Verdict::finished(records, plan.advance(), tournament.seed, format_args!("group/{group}"))
    };
    members(plan).into_iter().enumerate().map(verdict).collect()
}

pub(crate) fn pairings(tournament: &Tournament, round: u32, meetings: &[Meeting]) -> Vec<Pairing> {
    let plan = &tournament.plan;
    if round == 1 {
        return round_robin::pairings(plan, members(plan), Lot::new(tournament.seed, "tables"));
    }
    let exits = tournament.exits(meetings);
    let mut group_of = vec![0; plan.entrants()];
    let mut left = Vec::new();
    for (group, verdict) in verdicts(tournament, meetings).iter().enumerate() {
        for (place, &bot) in verdict.advanced.iter().enumerate() {
            group_of[bot] = group;
            if exits[bot] == Exit::StillIn {
                left.push((place, bot));
            }
        }
    }
    // Group winners are seeded above runners-up, and among themselves by their group games.
    let records = records(plan.entrants(), in_stage(meetings, Stage::Group));
    left.sort_by(|&(place, a), &(other_place, b)| {
        place.cmp(&other_place).then(records[a].compare(&records[b])).then(a.cmp(&b))
    });
    let seeds: Vec<usize> = left.into_iter().map(|(_, bot)| bot).collect();
    knockout::pairings(round, &seeds, plan.table_size(), Some(&group_of))
}
