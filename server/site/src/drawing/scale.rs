//! The axis that rating intervals are drawn on.

use stallmanite_arena::Rating;

use crate::language::Figure;

/// A range of ratings that begins and ends on a round number.
pub struct Scale {
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    /// A provisional interval is thousands wide. It runs off the scale, or it would crush the others.
    pub fn for_ratings<'a>(ratings: impl Iterator<Item = &'a Rating>) -> Self {
        let ends = |it: &Rating| if it.provisional { [it.rating; 2] } else { [it.low, it.high] };
        Self::holding(ratings.filter(|rating| rating.games > 0).flat_map(ends))
    }

    /// The scale that holds all the values, with at most six ticks.
    fn holding(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((1450.0_f64, 1550.0_f64), |(l, h), v| (l.min(v), h.max(v)));
        let mut step = 50.0;
        while (high / step).ceil() - (low / step).floor() > 5.0 {
            step *= if step == 200.0 { 2.5 } else { 2.0 };
        }
        Self { low: (low / step).floor() * step, high: (high / step).ceil() * step, step }
    }

    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        let steps = ((self.high - self.low) / self.step).round() as u32;
        (0..=steps).map(|index| self.low + f64::from(index) * self.step)
    }

    /// Where a rating lies, as an SVG length. One beyond the scale lies at its end.
    pub fn at(&self, rating: impl Figure) -> String {
        let share = (rating.figure() - self.low) / (self.high - self.low);
        format!("{:.1}%", 100.0 * share.clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::Scale;

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        let scale = Scale::holding([1180.0, 1930.0, f64::NAN]);
        assert_eq!(scale.ticks().collect::<Vec<_>>(), [1000., 1200., 1400., 1600., 1800., 2000.]);
        assert_eq!([scale.at(1500), scale.at(9000)], ["50.0%", "100.0%"]);
        assert_eq!(Scale::holding([]).ticks().collect::<Vec<_>>(), [1450., 1500., 1550.]);
    }
}
