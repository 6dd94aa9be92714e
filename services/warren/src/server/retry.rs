//! Repeating a request while the server is down. A game survives a restart of its server, so a command that waits for
//! the game should survive it too.

use std::thread;
use std::time::{Duration, Instant};

use super::error::RequestError;

/// Counted from the first failure.
const MAX_OUTAGE: Duration = Duration::from_secs(30);
pub const RETRY_DELAY: Duration = Duration::from_millis(500);

/// Calls `attempt` until it succeeds, fails with an error that is not retryable, or has failed for [`MAX_OUTAGE`].
pub fn with_retries<T>(attempt: impl Fn() -> anyhow::Result<T>) -> anyhow::Result<T> {
    let mut result = attempt();
    let deadline = Instant::now() + MAX_OUTAGE;
    while result.as_ref().is_err_and(is_retryable) && Instant::now() < deadline {
        thread::sleep(RETRY_DELAY);
        result = attempt();
    }
    result
}

fn is_retryable(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(RequestError::is_retryable)
}
