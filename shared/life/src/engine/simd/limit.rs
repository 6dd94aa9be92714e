//! The widest vector instructions that the process allows.

use std::str::FromStr;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::error::Error;
use crate::quote::quoted;

/// Vector instructions, from the narrowest to the widest. The choice never changes a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    Portable,
    Neon,
    Avx2,
    Avx512,
}

static WIDEST_ALLOWED: AtomicU8 = AtomicU8::new(u8::MAX);

impl Simd {
    /// Holds for every engine that this process starts from now on.
    pub fn allow_no_wider(self) {
        WIDEST_ALLOWED.store(self as u8, Ordering::Relaxed);
    }

    pub(super) fn is_allowed(self) -> bool {
        self as u8 <= WIDEST_ALLOWED.load(Ordering::Relaxed)
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "portable" => Ok(Self::Portable),
            "neon" => Ok(Self::Neon),
            "avx2" => Ok(Self::Avx2),
            "avx512" => Ok(Self::Avx512),
            _ => Err(Error::Invalid(format!("{} is not portable, neon, avx2 or avx512", quoted(text)))),
        }
    }
}
