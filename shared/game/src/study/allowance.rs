//! Keeps the coordinators of a process within half of the memory that large work may have. Otherwise enough of them
//! would leave none for playing their own shards.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warren_events::Problem;
use warren_host::Reservation;

use crate::Context;

/// The allowance is counted in this many equal parts.
const PARTS: u32 = 1_000;

pub(super) struct Allowance(Arc<Semaphore>);

pub(super) struct CoordinatorMemory {
    _parts: OwnedSemaphorePermit,
    _reservation: Reservation,
}

impl Allowance {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(PARTS as usize)))
    }

    /// A study that needs more than the whole allowance may have it, but only alone.
    pub async fn reserve(&self, bytes: u64, context: &Context) -> Result<CoordinatorMemory, Problem> {
        let bytes_per_part = (context.host.memory.largest_reservation() / 2).div_ceil(PARTS.into());
        let parts = bytes.div_ceil(bytes_per_part).min(PARTS.into()) as u32;
        let Ok(parts) = self.0.clone().try_acquire_many_owned(parts) else {
            return Err(Problem::overloaded("other studies have the memory (WARREN_MEMORY_MB)"));
        };
        Ok(CoordinatorMemory { _parts: parts, _reservation: context.reserve(bytes).await? })
    }
}
