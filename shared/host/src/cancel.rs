//! Telling work in progress to stop, and why.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use tokio_util::sync::CancellationToken;
use warren_events::Problem;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CancelReason {
    Deadline,
    /// Whoever asked for the work is no longer waiting for it.
    CallerLeft,
    /// The game has been stopped or deleted, or another worker has it now.
    LeaseLost,
    ShuttingDown,
    /// The work turned out to be slow, and every thread for slow work is taken.
    NoThread,
}

/// Clones share one signal.
#[derive(Clone, Default)]
pub struct Cancel {
    /// For engines, which poll it.
    flag: Arc<AtomicBool>,
    /// For async code, which awaits it.
    token: CancellationToken,
    reason: Arc<OnceLock<CancelReason>>,
}

impl Cancel {
    /// For work that its owner cancels by setting `flag` itself.
    pub fn from_flag(flag: Arc<AtomicBool>) -> Self {
        Self { flag, ..Self::default() }
    }

    /// Only the first reason is kept.
    pub fn cancel(&self, reason: CancelReason) {
        self.reason.get_or_init(|| reason);
        self.flag.store(true, Ordering::Relaxed);
        self.token.cancel();
    }

    pub fn reason(&self) -> Option<CancelReason> {
        self.reason.get().copied()
    }

    pub fn flag(&self) -> &Arc<AtomicBool> {
        &self.flag
    }

    pub async fn cancelled(&self) {
        self.token.cancelled().await;
    }

    pub fn check(&self) -> Result<(), Problem> {
        if self.flag.load(Ordering::Relaxed) { Err(self.problem()) } else { Ok(()) }
    }

    /// What to tell whoever asked for the cancelled work.
    pub fn problem(&self) -> Problem {
        match self.reason() {
            Some(CancelReason::NoThread) => Problem::overloaded("too much slow work is under way; try again soon"),
            Some(CancelReason::ShuttingDown) => Problem::unavailable("the service is shutting down; try again soon"),
            _ => Problem::interrupted(),
        }
    }
}
