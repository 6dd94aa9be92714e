//! [`Lanes`] in NEON.

use std::arch::aarch64::*;

use super::lanes::{Kernel, Lanes, Pair};
use super::macros::{instructions, register};

#[target_feature(enable = "neon")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Pair<Pair<Neon>>>()
}

register!(Neon(uint64x2_t), vandq_u64, vorrq_u64, veorq_u64);

impl Lanes for Neon {
    type Half = Self;
    const COUNT: usize = 2;
    type Register = Self;

    instructions! {
        fn splat(word: u64) -> Self { Self(vdupq_n_u64(word)) }
        fn load(words: &[u64]) -> Self { Self(vld1q_u64(words[..2].as_ptr())) }
        fn store(self, words: &mut [u64]) -> () { vst1q_u64(words[..2].as_mut_ptr(), self.0) }
        fn without(self, other: Self) -> Self { Self(vbicq_u64(self.0, other.0)) }
        fn shl(self, bits: i32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(bits.into()))) }
        fn shr(self, bits: i32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64((-bits).into()))) }
        fn add(self, other: Self) -> Self { Self(vaddq_u64(self.0, other.0)) }
        fn multiply_halves(self) -> Self { Self(vmull_u32(vmovn_u64(self.0), vshrn_n_u64::<32>(self.0))) }
        fn count_ones(self) -> Self {
            Self(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(self.0))))))
        }
        fn previous_lanes(self, before: Self) -> Self { Self(vextq_u64::<1>(before.0, self.0)) }
        fn next_lanes(self, after: Self) -> Self { Self(vextq_u64::<1>(self.0, after.0)) }
        fn add_bits(a: Self, b: Self, c: Self) -> (Self, Self) {
            let either = a ^ b;
            (either ^ c, Self(vbslq_u64(either.0, c.0, a.0)))
        }
        fn select(self, set: Self, clear: Self) -> Self { Self(vbslq_u64(self.0, set.0, clear.0)) }
    }
}
