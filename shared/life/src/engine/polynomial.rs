//! Arithmetic modulo a prime, for a hash that follows a pattern as it moves.
//!
//! The hash of a set of cells is the sum of 2^x B^y. A row of bits is therefore already a sum of its terms, and
//! moving a pattern multiplies its hash by a constant. Saved runs hold these hashes, so the constants are fixed.

const PRIME: u64 = 0u64.wrapping_sub(59);

/// B. Any number of large order will do; this is the fraction of the golden ratio.
const ROW_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// B^y for the rows of a window.
pub(super) const ROW_WEIGHTS: [u64; 64] = {
    let mut weights = [1; 64];
    let mut y = 1;
    while y < 64 {
        weights[y] = multiply(weights[y - 1], ROW_BASE);
        y += 1;
    }
    weights
};

pub(super) const fn reduce(value: u128) -> u64 {
    const fn fold(value: u128) -> u128 {
        (value >> 64) * PRIME.wrapping_neg() as u128 + (value as u64) as u128
    }
    let small = fold(fold(value));
    (if small >= PRIME as u128 { small - PRIME as u128 } else { small }) as u64
}

pub(super) const fn multiply(a: u64, b: u64) -> u64 {
    reduce(a as u128 * b as u128)
}

/// One number from one for each plane of a board with states. The live cells keep their own, and each digit has a
/// factor of its own.
pub(super) fn of_planes(hashes: impl IntoIterator<Item = u64>) -> u64 {
    let factors = [1].into_iter().chain(ROW_WEIGHTS[56..].iter().map(|weight| weight >> 8));
    reduce(hashes.into_iter().zip(factors).map(|(hash, factor)| u128::from(hash) * u128::from(factor)).sum())
}

/// The term of the cell (x, y).
pub(super) fn weight(x: i128, y: i128) -> u64 {
    let exponent = |value: i128| value.rem_euclid((PRIME - 1).into()) as u64;
    multiply(power(2, exponent(x)), power(ROW_BASE, exponent(y)))
}

/// `a / b`, or 0 if `b` is. The ratio of two generations' hashes is the same wherever the pattern is.
pub(crate) fn ratio(a: u64, b: u64) -> u64 {
    multiply(a, power(b, PRIME - 2))
}

fn power(mut base: u64, mut exponent: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = multiply(result, base);
        }
        base = multiply(base, base);
        exponent >>= 1;
    }
    result
}
