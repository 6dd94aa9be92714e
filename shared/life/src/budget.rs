//! What one piece of work on a pattern may spend: its limits, and the time until it is cancelled.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Error;
use crate::limits::Limits;

/// The cancel flag of work that cannot be cancelled.
pub(crate) static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub limits: Limits,
    pub cancel: &'a AtomicBool,
}

impl Budget<'_> {
    #[inline]
    pub fn check_cancel(&self) -> Result<(), Error> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
