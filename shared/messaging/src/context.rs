//! What a running service is handed.

use std::sync::Arc;

use clap::ValueEnum;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use warren_bus::Bus;
use warren_host::Host;

use crate::blob_cache::BlobCache;
use crate::{LogLimit, Timing};

/// Cheap to clone. All the services of a process get clones of one context, and so share its bus and its budget.
#[derive(Clone)]
pub struct ServiceContext {
    pub bus: Arc<dyn Bus>,
    /// Once cancelled, a service takes no more work, finishes what is in hand, and returns.
    pub stop: CancellationToken,
    pub timing: Timing,
    pub profile: Profile,
    pub host: Host,
    pub(crate) blob_cache: BlobCache,
    pub(crate) dead_letter_log: LogLimit,
    /// Why the service is not ready although the bus is. `/readyz` reads it.
    readiness_error: Arc<Mutex<Option<String>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Profile {
    /// It waits for POST /start
    #[default]
    Lazy,
    /// It starts by itself
    Auto,
    /// It plays in the terminal, with no API (`warren` only)
    Local,
    /// Like lazy, with a fixed seed, a fast tick and a throw-away database
    Test,
}

impl ServiceContext {
    /// With the default budget.
    pub fn new(bus: Arc<dyn Bus>) -> Self {
        Self::on_host(bus, Host::real(None))
    }

    pub fn on_host(bus: Arc<dyn Bus>, host: Host) -> Self {
        Self {
            bus,
            stop: CancellationToken::new(),
            timing: Timing::default(),
            profile: Profile::default(),
            blob_cache: BlobCache::new(host.memory.cache_bytes()),
            host,
            dead_letter_log: LogLimit::of_process("dead letters"),
            readiness_error: Arc::default(),
        }
    }

    pub fn with_timing(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    /// The same bus and budget, for a service that is stopped separately.
    pub fn with_own_stop(&self) -> Self {
        Self { stop: CancellationToken::new(), readiness_error: Arc::default(), ..self.clone() }
    }

    /// Why the service cannot do its work just now, if it cannot.
    pub fn readiness_error(&self) -> Option<String> {
        self.bus.outage().map(|outage| outage.to_string()).or_else(|| self.readiness_error.lock().clone())
    }

    /// Returns whether the error changed, so that the caller can log an outage once.
    pub fn set_readiness_error(&self, error: Option<String>) -> bool {
        let mut current = self.readiness_error.lock();
        let changed = *current != error;
        *current = error;
        changed
    }

    /// Waits before another try. Returns false at once if the service is stopping.
    pub async fn wait_to_retry(&self) -> bool {
        self.stop.run_until_cancelled(tokio::time::sleep(self.timing.retry)).await.is_some()
    }
}
