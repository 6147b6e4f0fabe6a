//! A student's total, from the marks of their team's versions.

use stallmanite_types::{MarkStatus, Milestone};

use crate::hundredths;

/// One version with its marks.
pub struct Attempt {
    /// At each milestone, unless that is still being played.
    pub marks: Vec<Option<f64>>,
    /// In percent.
    pub penalty: f64,
    pub disqualified: bool,
}

impl Attempt {
    /// A tournament took only what was in time, so its marks lose nothing.
    fn worth(&self, milestones: &[Milestone]) -> f64 {
        let sum = |by_rank| -> f64 {
            let own = self.marks.iter().zip(milestones).filter(|(_, it)| it.by_rank == by_rank);
            own.filter_map(|(marks, _)| *marks).sum()
        };
        let played = sum(false);
        let kept = hundredths(played * (100.0 - self.penalty) / 100.0);
        tidy(sum(true) + if self.penalty > 0.0 { kept } else { played })
    }
}

/// So that 0.1 and 0.2 make 0.3, and no sum is `-0`.
fn tidy(sum: f64) -> f64 {
    (sum * 1e6).round() / 1e6 + 0.0
}

pub struct Total {
    pub status: MarkStatus,
    pub marks: Vec<Option<f64>>,
    pub total: Option<f64>,
    /// Which of the attempts it is for.
    pub attempt: Option<usize>,
}

/// Takes the best of a team's attempts, and of equal ones the first. While a hand-in of theirs is
/// `awaited`, nothing is decided.
pub fn total(own: &[Attempt], milestones: &[Milestone], adjustment: f64, awaited: bool) -> Total {
    let fair = own.iter().enumerate().filter(|(_, it)| !it.disqualified);
    let pending = awaited || fair.clone().any(|(_, it)| it.marks.contains(&None));
    let best = fair.rev().max_by(|a, b| a.1.worth(milestones).total_cmp(&b.1.worth(milestones)));
    let (status, marks) = match best {
        _ if pending => (MarkStatus::Pending, vec![None; milestones.len()]),
        Some((_, best)) => (MarkStatus::Marked, best.marks.clone()),
        None if own.is_empty() => (MarkStatus::NoEntry, vec![Some(0.0); milestones.len()]),
        None => (MarkStatus::Disqualified, vec![Some(0.0); milestones.len()]),
    };
    let sum = best.map_or(0.0, |(_, best)| best.worth(milestones)) + adjustment;
    let attempt = best.map(|(at, _)| at).or((!own.is_empty()).then_some(0));
    Total { status, marks, total: (!pending).then(|| tidy(sum.max(0.0))), attempt }
}

/// The most that the milestones earn together.
pub fn out_of(milestones: &[Milestone]) -> f64 {
    tidy(milestones.iter().map(|milestone| milestone.marks).sum())
}

/// The per cent that work loses for so many days begun after its deadline.
pub fn late_penalty(per_day: f64, days_late: i32) -> f64 {
    tidy(f64::from(days_late) * per_day).min(100.0)
}
