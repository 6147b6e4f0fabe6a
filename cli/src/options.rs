//! Options that several commands take.

use stallmanite_referee::MAX_SEED;

/// Reads `--seed`.
pub fn parse_seed(text: &str) -> Result<u64, String> {
    let seed = text.trim().parse().ok().filter(|&seed| seed <= MAX_SEED);
    seed.ok_or_else(|| format!("a seed is a whole number from 0 to {MAX_SEED}"))
}

/// A seed for a command that was given none, short enough to type again.
pub fn random_seed() -> u64 {
    let seed = stallmanite_referee::random_seed().expect("the system has a source of randomness");
    seed % 1_000_000_000
}
