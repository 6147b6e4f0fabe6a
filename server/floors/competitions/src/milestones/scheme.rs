//! Which of a milestone's fields go together.

use std::collections::BTreeSet;

use stallmanite_cause::cause;
use stallmanite_ground::text;
use stallmanite_types::{Error, Milestone, MilestoneChanges, NewMilestone, Result};

use super::opponents::bare;

const MOST_SEEDS: u32 = 200;
const MOST_PLACES: usize = 1000;

/// A request as it is stored, with its defaults.
pub(super) fn checked(mut new: NewMilestone, most_opponents: usize) -> Result<NewMilestone> {
    new.name = text::line("name", Some(&new.name), 60)?
        .ok_or_else(|| Error::invalid("name", cause!("blank", "must not be blank")))?;
    if !(0.0..=1e6).contains(&new.marks) {
        return Err(Error::outside("marks", 0, 1_000_000));
    }
    if let Some(scale) = &new.scale
        && !matches!(scale[..], [low, high] if 0.0 <= low && low < high && high <= 1.0)
    {
        let rule = cause!("scale", "must be two numbers from 0 to 1, and the lower one first");
        return Err(Error::invalid("scale", rule));
    }
    let of_rank = [("tournament", new.tournament.is_some()), ("places", new.places.is_some())];
    let of_pass = [("pass", new.pass.is_some()), ("min_score", new.min_score.is_some())];
    let apart = |fields: &[(&str, bool)], other: &str| match fields.iter().find(|it| it.1) {
        Some((field, _)) => {
            Err(Error::invalid(*field, cause!("not-with", "does not go with `{other}`", other)))
        }
        None => Ok(()),
    };
    if new.by_rank.unwrap_or(of_rank.iter().any(|it| it.1)) {
        apart(&[("opponents", !new.opponents.is_empty()), ("seeds", new.seeds > 0)], "by_rank")?;
        apart(&of_pass, "by_rank")?;
        if let Some(places) = &new.places {
            apart(&[("scale", new.scale.is_some())], "places")?;
            check_places(places, new.marks)?;
        }
        return Ok(new);
    }
    apart(&of_rank, "opponents")?;
    check_games(&new, most_opponents)?;
    if new.scale.is_some() {
        apart(&of_pass, "scale")?;
    } else if new.min_score.is_none() {
        new.pass.get_or_insert(0.5);
    }
    Ok(new)
}

fn check_places(places: &[f64], marks: f64) -> Result<()> {
    let is_sound = (1..=MOST_PLACES).contains(&places.len())
        && places.iter().all(|place| (0.0..=marks).contains(place))
        && places.is_sorted_by(|better, worse| better >= worse);
    let rule = cause!(
        "places",
        "must be 1 to {most} numbers from 0 to the milestone's marks, the highest first",
        most = MOST_PLACES
    );
    if is_sound { Ok(()) } else { Err(Error::invalid("places", rule)) }
}

fn check_games(new: &NewMilestone, most_opponents: usize) -> Result<()> {
    let distinct: BTreeSet<_> =
        new.opponents.iter().map(|name| text::fold(bare(name).trim())).collect();
    if !(1..=most_opponents).contains(&new.opponents.len()) || distinct.len() < new.opponents.len()
    {
        let rule =
            cause!("opponents", "must name 1 to {most} different bots", most = most_opponents);
        return Err(Error::invalid("opponents", rule));
    }
    if !(1..=MOST_SEEDS).contains(&new.seeds) {
        return Err(Error::outside("seeds", 1, MOST_SEEDS.into()));
    }
    if new.pass.is_some_and(|pass| !(0.0..1.0).contains(&pass)) {
        return Err(Error::invalid("pass", cause!("share", "must be at least 0 and below 1")));
    }
    if new.min_score.is_some_and(|score| !score.is_finite()) {
        return Err(Error::invalid("min_score", cause!("decimal", "must be a number")));
    }
    Ok(())
}

/// The request that would make a milestone as it is after these changes.
pub(super) fn changed(old: &Milestone, changes: MilestoneChanges) -> NewMilestone {
    let MilestoneChanges { pass, min_score, scale, places, .. } = changes;
    let (by_scale, by_places) = (matches!(scale, Some(Some(_))), matches!(places, Some(Some(_))));
    let by_pass = pass.flatten().or(min_score.flatten()).is_some();
    NewMilestone {
        name: changes.name.unwrap_or_else(|| old.name.clone()),
        opponents: changes.opponents.unwrap_or_else(|| old.opponents.clone()),
        seeds: changes.seeds.unwrap_or(old.seeds.cast_unsigned()),
        marks: changes.marks.unwrap_or(old.marks),
        pass: pass.unwrap_or(old.pass.filter(|_| !by_scale)),
        min_score: min_score.unwrap_or(old.min_score.filter(|_| !by_scale)),
        scale: scale.unwrap_or_else(|| old.scale.clone().filter(|_| !by_pass && !by_places)),
        by_rank: Some(old.by_rank),
        tournament: changes.tournament.unwrap_or(old.tournament),
        places: places.unwrap_or_else(|| old.places.clone().filter(|_| !by_scale)),
    }
}
