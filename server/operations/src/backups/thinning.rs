//! Which backups are kept.

use std::collections::BTreeSet;

use super::{BackupFile, Occasion};

const LATEST: usize = 3;
const UPGRADES: usize = 2;
/// The last backup is kept of so many days, weeks and months. Only those that have a backup count,
/// so a server that was off all summer loses none for it.
const PERIODS: [(&str, usize); 3] = [("%F", 7), ("%G-%V", 4), ("%Y-%m", 6)];

/// Those that go. `files` has the newest first, and that one always stays. The others together
/// with it may take no more than half of `room`, which is their own bytes and the disk's free ones.
pub(super) fn surplus(files: &[BackupFile], room: u64) -> Vec<&BackupFile> {
    let places = || 0..files.len();
    let mut kept: BTreeSet<usize> = places().take(LATEST).collect();
    kept.extend(places().filter(|&at| files[at].occasion == Occasion::Upgrade).take(UPGRADES));
    for (format, count) in PERIODS {
        let mut seen = BTreeSet::new();
        kept.extend(
            places()
                .filter(|&at| seen.insert(files[at].time.format(format).to_string()))
                .take(count),
        );
    }
    while kept.len() > 1 && kept.iter().map(|&at| files[at].bytes).sum::<u64>() > room / 2 {
        kept.pop_last();
    }
    places().filter(|at| !kept.contains(at)).map(|at| &files[at]).collect()
}

#[cfg(test)]
mod tests {
    use chrono::{DateTime, TimeDelta, Utc};
    use proptest::prelude::*;

    use super::*;

    /// Adds a backup so many hours after the last, and thins.
    fn add(files: &mut Vec<BackupFile>, hours: i64, occasion: Occasion, bytes: u64, room: u64) {
        let first: DateTime<Utc> = "2027-01-01T03:00:00Z".parse().unwrap();
        let time = files.first().map_or(first, |last| last.time + TimeDelta::hours(hours));
        files.insert(0, BackupFile { path: "".into(), time, occasion, bytes, server: "".into() });
        let gone = Vec::from_iter(surplus(files, room).iter().map(|file| file.time));
        files.retain(|file| !gone.contains(&file.time));
    }

    #[test]
    fn a_year_of_daily_backups_leaves_days_then_weeks_then_months() {
        let mut files = Vec::new();
        add(&mut files, 24, Occasion::Upgrade, 1, u64::MAX);
        (1..365).for_each(|_| add(&mut files, 24, Occasion::Daily, 1, u64::MAX));
        let days = Vec::from_iter(files.iter().map(|file| file.time.format("%m-%d").to_string()));
        assert_eq!(
            days.join(" "),
            "12-31 12-30 12-29 12-28 12-27 12-26 12-25 12-19 12-12 11-30 10-31 09-30 08-31 07-31 01-01"
        );
    }

    #[test]
    fn an_afternoon_of_restarts_pushes_out_no_earlier_day() {
        let mut files = Vec::new();
        (0..3).for_each(|_| add(&mut files, 24, Occasion::Daily, 1, u64::MAX));
        (0..20).for_each(|_| add(&mut files, 1, Occasion::Stop, 1, u64::MAX));
        let times = Vec::from_iter(files.iter().map(|file| file.time.format("%d %H").to_string()));
        assert_eq!(times, ["03 23", "03 22", "03 21", "02 03", "01 03"]);
    }

    proptest! {
        #![proptest_config(crate::backups::seeded())]
        #[test]
        fn the_set_stays_small_and_keeps_the_newest(
            steps in prop::collection::vec((1..400i64, 0..4usize, 1..100u64), 1..120),
            room in 0..5000u64,
        ) {
            let mut files: Vec<BackupFile> = Vec::new();
            for (hours, occasion, bytes) in steps {
                let before = files.first().map(|file| file.time);
                add(&mut files, hours, Occasion::ALL[occasion], bytes, room);
                prop_assert!(Some(files[0].time) > before);
                prop_assert!(files.len() <= 19);
                prop_assert!(files.len() == 1 || files.iter().map(|it| it.bytes).sum::<u64>() <= room / 2);
            }
        }
    }
}
