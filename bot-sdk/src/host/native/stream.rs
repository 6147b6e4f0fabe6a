//! The referee's streams of chance, so that a seed gives the same game natively.
//!
//! The hash is written out because a starter must build with no registry.

/// Given n, draws a number below it.
pub type Stream = Box<dyn FnMut(u32) -> u32>;

/// The stream `SEED/NAME`: SplitMix64, started from the hash of that text.
pub fn seeded_stream(seed: u64, name: &str) -> impl FnMut(u32) -> u32 + use<> {
    let [first, second, ..] = sha256(format!("{seed}/{name}").as_bytes());
    let mut state = (u64::from(first) << 32 | u64::from(second)).swap_bytes();
    move |below| {
        state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % u64::from(below)) as u32
    }
}

/// SHA-256 of at most 55 bytes, which is one block.
fn sha256(text: &[u8]) -> [u32; 8] {
    const START: [u32; 8] = prime_roots(2);
    const ROUNDS: [u32; 64] = prime_roots(3);

    assert!(text.len() < 56, "a stream's name must fit in one block");
    let mut block = [0; 64];
    block[..text.len()].copy_from_slice(text);
    block[text.len()] = 0x80;
    block[56..].copy_from_slice(&(8 * text.len() as u64).to_be_bytes());

    let sum = |terms: &[u32]| terms.iter().fold(0, |sum: u32, &term| sum.wrapping_add(term));
    let mut words = [0; 64];
    for i in 0..64 {
        words[i] = if i < 16 {
            u32::from_be_bytes(block.as_chunks().0[i])
        } else {
            let (far, near) = (words[i - 15], words[i - 2]);
            let far = far.rotate_right(7) ^ far.rotate_right(18) ^ far >> 3;
            let near = near.rotate_right(17) ^ near.rotate_right(19) ^ near >> 10;
            sum(&[words[i - 16], far, words[i - 7], near])
        };
    }
    let mut hash = START;
    for (word, constant) in words.into_iter().zip(ROUNDS) {
        let [a, b, c, d, e, f, g, h] = hash;
        let e_mixed = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
        let a_mixed = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
        let first = sum(&[h, e_mixed, (e & f) ^ (!e & g), constant, word]);
        let second = sum(&[a_mixed, (a & b) ^ (a & c) ^ (b & c)]);
        hash = [sum(&[first, second]), a, b, c, sum(&[d, first]), e, f, g];
    }
    std::array::from_fn(|i| hash[i].wrapping_add(START[i]))
}

/// SHA-256's constants: the first 32 bits of the fraction of a root of each of the first primes.
const fn prime_roots<const N: usize>(degree: u32) -> [u32; N] {
    let mut roots = [0; N];
    let (mut found, mut number) = (0, 2u128);
    while found < N {
        let mut divisor = 2;
        while number % divisor != 0 {
            divisor += 1;
        }
        if divisor == number {
            let (mut root, mut bit) = (0u128, 1 << 35);
            while bit > 0 {
                if (root | bit).pow(degree) <= number << (32 * degree) {
                    root |= bit;
                }
                bit >>= 1;
            }
            roots[found] = root as u32;
            found += 1;
        }
        number += 1;
    }
    roots
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stream_gives_the_draws_of_the_rules() {
        let mut below = super::seeded_stream(1, "board");
        assert_eq!([below(1000), below(1000), below(1000)], [9, 413, 682]);
    }
}
