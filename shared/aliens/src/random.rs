//! SplitMix64, used as a counter: any of its outputs can be had without those before it.
//!
//! Each alien's draw in each round is therefore fixed by the seed alone, whichever thread asks and whenever.
//! Recorded games depend on every bit of this file.

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// A SplitMix64 generator, given by its starting state.
#[derive(Clone, Copy)]
pub struct Stream(pub u64);

impl Stream {
    /// Output number `n`, counted from 1.
    #[inline]
    pub fn draw(self, n: u64) -> u64 {
        let z = self.0.wrapping_add(n.wrapping_mul(GOLDEN_GAMMA));
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// The generator that starts from output number `n`.
    pub fn fork(self, n: u64) -> Self {
        Self(self.draw(n))
    }

    /// Output number `n`, scaled to `0..choices`.
    #[inline]
    pub fn pick(self, n: u64, choices: usize) -> usize {
        ((u128::from(self.draw(n)) * choices as u128) >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_splitmix64() {
        let outputs = [1, 2, 3].map(|n| Stream(1_234_567).draw(n));
        assert_eq!(outputs, [6_457_827_717_110_365_317, 3_203_168_211_198_807_973, 9_817_491_932_198_370_423]);
    }
}
