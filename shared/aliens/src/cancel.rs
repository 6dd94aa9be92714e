//! Stopping work from another thread.

use std::sync::atomic::{AtomicBool, Ordering};

/// The cancel flag was raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the invasion was cancelled")]
pub struct Cancelled;

pub(crate) fn check_cancel(cancel: &AtomicBool) -> Result<(), Cancelled> {
    if cancel.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
}
