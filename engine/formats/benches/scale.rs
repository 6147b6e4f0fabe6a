//! How the rating fit and the schedules grow with a contest: `cargo bench -p stallmanite-formats`.

use std::time::Instant;

use stallmanite_formats::{Format, Options, Placing, Plan, RatingFit, Tally, Tournament};

const LEG_GAMES: usize = 6;

fn main() {
    let mut smallest = None;
    for (versions, games) in [(200, 100_000), (2_000, 1_000_000), (10_000, 1_000_000)] {
        let seconds = fit(versions, games);
        let ratio = seconds / *smallest.get_or_insert(seconds);
        println!("ratings, {versions} versions, {games} games: {seconds:.3} s ({ratio:.0}x)");
    }
    for format in Format::ALL {
        let start = Instant::now();
        let plan = Plan::new(&Options::new(format), 1000, 4, |_| LEG_GAMES).expect("a valid plan");
        let (games, counted) = (plan.games_total(), start.elapsed());
        let tables = Tournament::new(plan, 1).next_pairings(&[]).len();
        let paired = start.elapsed() - counted;
        println!(
            "{format}, 1000 bots: {games} games counted in {counted:.1?}, {tables} tables in {paired:.1?}"
        );
    }
}

/// Seconds to rate a ladder of tables of four, on which one version in ten is active.
fn fit(versions: usize, games: usize) -> f64 {
    let mut chance = fastrand::Rng::with_seed(1);
    let strengths: Vec<f64> = (0..versions).map(|_| chance.f64()).collect();
    let mut fit = RatingFit::default();
    for _ in 0..games / LEG_GAMES {
        let table = [(); 4].map(|()| chance.usize(..versions));
        let mut tally = Tally::new(table.len());
        for _ in 0..LEG_GAMES {
            let form = table.map(|version| strengths[version] + chance.f64());
            let rank = |own| form.iter().filter(|&&other| other >= own).count() as u32;
            tally.add_game(&form.map(|score| Placing { rank: rank(score), score }));
        }
        fit.add(&table, &tally);
    }
    let active: Vec<usize> = (0..versions / 10).collect();
    let start = Instant::now();
    std::hint::black_box(fit.rate(&active));
    start.elapsed().as_secs_f64()
}
