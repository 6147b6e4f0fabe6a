//! A unit ordered by line 3 in both of the last two movement phases may not be so again.

use stallmanite_sdk::diplomacy::{self, Order, Province, Unit, Verdict};
use stallmanite_sdk::{recover_tab, save_tab};

/// Saved rather than kept in memory, so that it outlasts a lost turn.
const SAVED_AS: &str = "line 3";

/// By province: for how many movement phases running line 3 has ordered the unit there.
pub struct Streaks([i32; Province::COUNT]);

impl Streaks {
    /// Follows each unit through its last move. One that was dislodged starts again.
    pub fn recall() -> Streaks {
        let mut streaks = [0; Province::COUNT];
        let before = recover_tab(SAVED_AS).unwrap_or_default();
        for report in diplomacy::last_movement().into_iter().filter(|report| !report.dislodged) {
            if let Order::Move { unit, to, .. } = report.order
                && unit.power == diplomacy::power()
            {
                let now = if report.verdict == Verdict::Succeeded { to } else { unit.location };
                let streak = before.get(unit.province() as usize);
                streaks[now.province() as usize] = streak.copied().unwrap_or(0);
            }
        }
        Streaks(streaks)
    }

    pub fn bars(&self, unit: Unit) -> bool {
        self.0[unit.province() as usize] >= 2
    }

    /// Records which units line 3 ordered in this phase.
    pub fn save(&self, units: impl Iterator<Item = Unit>) {
        let mut streaks = [0; Province::COUNT];
        for at in units.map(|unit| unit.province() as usize) {
            streaks[at] = self.0[at] + 1;
        }
        save_tab(SAVED_AS, &streaks);
    }
}
