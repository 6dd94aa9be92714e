//! [`Lanes`] in AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::lanes::{Kernel, Lanes, Pair};
use super::macros::{instructions, register};

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
}

/// Asking for these extensions rules out the first AVX-512 processors, which slow their clocks when it is used.
pub fn has_avx512() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("bmi2")
}

#[target_feature(enable = "avx2")]
pub fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Pair<Avx2>>()
}

#[target_feature(enable = "avx512f,avx512vl,avx512vbmi2,avx512vpopcntdq,bmi2")]
pub fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

register!(Avx2(__m256i), _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl Lanes for Avx2 {
    type Half = Self;
    const COUNT: usize = 4;
    type Register = Self;

    instructions! {
        fn splat(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) }
        fn load(words: &[u64]) -> Self { Self(_mm256_loadu_si256(words[..4].as_ptr().cast())) }
        fn store(self, words: &mut [u64]) -> () { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0) }
        fn without(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn shl(self, bits: i32) -> Self { Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn shr(self, bits: i32) -> Self { Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn add(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn multiply_halves(self) -> Self { Self(_mm256_mul_epu32(self.0, self.shr(32).0)) }
        fn count_ones(self) -> Self {
            let in_nibble = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibbles = Self(_mm256_set1_epi8(0xf));
            let low = _mm256_shuffle_epi8(in_nibble, (self & nibbles).0);
            let high = _mm256_shuffle_epi8(in_nibble, (self.shr(4) & nibbles).0);
            Self(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()))
        }
        fn previous_lanes(self, before: Self) -> Self {
            Self(_mm256_alignr_epi8::<8>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0)))
        }
        fn next_lanes(self, after: Self) -> Self {
            Self(_mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(self.0, after.0), self.0))
        }
    }
}

register!(Avx512(__m512i), _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

/// Truth tables for `vpternlog`, which computes any function of three bits.
const ODD: i32 = 0x96;
const MAJORITY: i32 = 0xe8;
const SELECT: i32 = 0xca;

impl Lanes for Avx512 {
    type Half = Avx2;
    const COUNT: usize = 8;
    type Register = Self;

    instructions! {
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn load(words: &[u64]) -> Self { Self(_mm512_loadu_si512(words[..8].as_ptr().cast())) }
        fn store(self, words: &mut [u64]) -> () { _mm512_storeu_si512(words[..8].as_mut_ptr().cast(), self.0) }
        fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn shl(self, bits: i32) -> Self { Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn shr(self, bits: i32) -> Self { Self(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn multiply_halves(self) -> Self { Self(_mm512_mul_epu32(self.0, self.shr(32).0)) }
        fn count_ones(self) -> Self { Self(_mm512_popcnt_epi64(self.0)) }
        fn previous_lanes(self, before: Self) -> Self { Self(_mm512_alignr_epi64::<7>(self.0, before.0)) }
        fn next_lanes(self, after: Self) -> Self { Self(_mm512_alignr_epi64::<1>(after.0, self.0)) }
        fn add_bits(a: Self, b: Self, c: Self) -> (Self, Self) {
            let sum = _mm512_ternarylogic_epi64::<ODD>(a.0, b.0, c.0);
            (Self(sum), Self(_mm512_ternarylogic_epi64::<MAJORITY>(a.0, b.0, c.0)))
        }
        fn select(self, set: Self, clear: Self) -> Self {
            Self(_mm512_ternarylogic_epi64::<SELECT>(self.0, set.0, clear.0))
        }
    }
}
