//! Secrets and seeds that no one can predict.

use stallmanite_referee::MAX_SEED;
use stallmanite_types::{Error, Result};

pub fn bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Error::internal(error.to_string()))?;
    Ok(bytes)
}

/// 53 bits, which every JSON reader holds exactly.
pub fn seed() -> Result<u64> {
    Ok(u64::from_le_bytes(bytes()?) >> 11)
}

/// The seed of a request, or a fresh one.
pub fn seed_unless(given: Option<u64>) -> Result<u64> {
    match given {
        None => seed(),
        Some(seed @ ..=MAX_SEED) => Ok(seed),
        Some(_) => Err(Error::outside("seed", 0, MAX_SEED)),
    }
}

/// A password to copy from paper: 60 bits, with no characters that look alike.
pub fn password() -> Result<String> {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let letters = bytes::<12>()?.map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
    Ok(letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-"))
}
