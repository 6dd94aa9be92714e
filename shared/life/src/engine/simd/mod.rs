//! Vectors of 64-bit lanes, and the run-time choice of the instructions behind them.
//!
//! A [`Kernel`] is written once, against [`Lanes`], and always sees eight lanes. [`Isa::run`] compiles it for each
//! instruction set.
#![allow(unsafe_code, reason = "vector instructions may be used only once the processor is known to have them")]

mod lanes;
mod limit;
mod macros;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use lanes::Pair;
pub(super) use lanes::{Kernel, LaneArray, LaneWise, Lanes};
pub use limit::Simd;

/// An instruction set that this processor has. The field is private so that no other can be named.
#[derive(Debug, Clone, Copy)]
pub(super) struct Isa(Instructions);

#[derive(Debug, Clone, Copy)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

impl Instructions {
    fn width(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Simd::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Simd::Neon,
            Self::Portable => Simd::Portable,
        }
    }
}

impl Isa {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (Instructions::Portable, true),
        ];
        candidates.into_iter().filter(|&(_, is_present)| is_present).map(|(instructions, _)| Self(instructions))
    }

    /// The fastest that the process [allows](Simd::allow_no_wider).
    pub fn best() -> Self {
        Self::available().find(|isa| isa.0.width().is_allowed()).unwrap_or(Self(Instructions::Portable))
    }

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: `available` found these instructions.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::run_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => unsafe { neon::run(kernel) },
            Instructions::Portable => run_portable(kernel),
        }
    }
}

/// Starts to bring `lanes` into the cache.
#[inline(always)]
pub(super) fn prefetch(lanes: &LaneArray) {
    // SAFETY: every x86-64 processor has this instruction, and it has no effect but on timing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(lanes.0.as_ptr().cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = lanes;
}

#[inline(never)]
fn run_portable<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Pair<Pair<Pair<u64>>>>()
}
