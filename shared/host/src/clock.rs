//! The time of day. To measure how long something takes, use `tokio::time::Instant`, which never goes back.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use tokio::time::Instant;
use warren_events::time::{self, Millis};

/// Clones show the same time.
#[derive(Clone)]
pub struct Clock(Option<Arc<SimulatedClock>>);

struct SimulatedClock {
    started: Instant,
    /// The time of day at `started`.
    start_time: AtomicI64,
}

impl Clock {
    pub fn system() -> Self {
        Self(None)
    }

    /// Starts at `start_time`, and moves with Tokio's clock, which a test can pause.
    pub fn simulated(start_time: Millis) -> Self {
        Self(Some(Arc::new(SimulatedClock { started: Instant::now(), start_time: start_time.into() })))
    }

    pub fn now(&self) -> Millis {
        match &self.0 {
            Some(clock) => time::after(clock.start_time.load(Ordering::Relaxed), clock.started.elapsed()),
            None => time::now(),
        }
    }

    pub fn after(&self, wait: Duration) -> Millis {
        time::after(self.now(), wait)
    }

    /// Zero if `moment` has passed.
    pub fn until(&self, moment: Millis) -> Duration {
        Duration::from_millis(moment.saturating_sub(self.now()).try_into().unwrap_or(0))
    }

    /// Moves a simulated clock, as an operator or NTP might move a real one.
    ///
    /// # Panics
    /// If this is the system's clock.
    pub fn shift(&self, by: Millis) {
        let clock = self.0.as_ref().expect("only a simulated clock can be moved");
        clock.start_time.fetch_add(by, Ordering::Relaxed);
    }
}
