//! Limits the memory that the coordinators of a process have together. Otherwise enough of them would leave none for
//! playing their own shards.

use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warren_events::Problem;
use warren_host::Reservation;

use crate::Context;

/// The budget is counted in this many equal parts.
const PARTS: u32 = 1_000;
/// Long enough for a coordinator that has just begun its turn to make way.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct CoordinatorBudget {
    parts: Arc<Semaphore>,
    /// Each study that waits for parts holds a clone, so its count says whether any does.
    waiting: Arc<()>,
}

pub(super) struct CoordinatorMemory {
    _parts: OwnedSemaphorePermit,
    _reservation: Reservation,
    waiting: Weak<()>,
}

impl CoordinatorBudget {
    pub fn new() -> Self {
        Self { parts: Arc::new(Semaphore::new(PARTS as usize)), waiting: Arc::default() }
    }

    /// Coordinators may have half of the memory for large work, or less if an engine would not fit beside them. A study
    /// that needs more than that may have it, but only alone.
    pub async fn reserve(
        &self,
        bytes: u64,
        engine_bytes: u64,
        context: &Context,
    ) -> Result<CoordinatorMemory, Problem> {
        let largest = context.host.memory.largest_reservation();
        let budget_bytes = (largest / 2).min(largest.saturating_sub(engine_bytes)).max(1);
        let parts = bytes.saturating_mul(PARTS.into()).div_ceil(budget_bytes).min(PARTS.into()) as u32;

        let waiting = self.waiting.clone();
        let Ok(Ok(parts)) = tokio::time::timeout(PATIENCE, self.parts.clone().acquire_many_owned(parts)).await else {
            return Err(Problem::overloaded("other studies have the memory (WARREN_MEMORY_MB)"));
        };
        drop(waiting);
        let reservation = context.reserve(bytes).await?;
        Ok(CoordinatorMemory { _parts: parts, _reservation: reservation, waiting: Arc::downgrade(&self.waiting) })
    }
}

impl CoordinatorMemory {
    pub fn is_awaited(&self) -> bool {
        self.waiting.strong_count() > 1
    }
}
