//! Keeps logs readable and cheap under load: past a few lines of one kind, the rest are only counted.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tracing::info;

/// How long one allowance of lines lasts.
const PERIOD: Duration = Duration::from_secs(2);
/// Enough for several whole games of Three at once.
const LINES_PER_PERIOD: u64 = 60;
/// The allowance of a period that follows one with too many lines. These are examples of what is being counted.
const LINES_PER_BUSY_PERIOD: u64 = 3;

/// Cheap to clone, and clones share one count.
#[derive(Clone)]
pub struct LogLimit {
    service: Option<&'static str>,
    /// What the lines are about, in the plural: "requests".
    subject: &'static str,
    period: Arc<Mutex<Period>>,
}

#[derive(Default)]
struct Period {
    /// Whether a task is waiting to end the period.
    is_open: bool,
    follows_busy_period: bool,
    lines: u64,
}

impl Period {
    fn allowance(&self) -> u64 {
        if self.follows_busy_period { LINES_PER_BUSY_PERIOD } else { LINES_PER_PERIOD }
    }
}

impl LogLimit {
    pub fn new(service: &'static str, subject: &'static str) -> Self {
        Self { service: Some(service), ..Self::of_process(subject) }
    }

    /// For lines that all the services in a process share.
    pub(crate) fn of_process(subject: &'static str) -> Self {
        Self { service: None, subject, period: Arc::default() }
    }

    /// Counts a line, and says whether to log it. At the level `debug`, every line is logged.
    pub fn allows_line(&self) -> bool {
        if tracing::enabled!(tracing::Level::DEBUG) {
            return true;
        }
        let mut period = self.period.lock();
        if !period.is_open {
            period.is_open = true;
            tokio::spawn(self.clone().sum_up_periods());
        }
        period.lines += 1;
        period.lines <= period.allowance()
    }

    /// Runs until a period has been quiet.
    async fn sum_up_periods(self) {
        loop {
            tokio::time::sleep(PERIOD).await;
            let ended = self.end_period();
            let not_shown = ended.lines.saturating_sub(ended.allowance());
            if not_shown > 0 {
                let seconds = PERIOD.as_secs();
                info!(service = self.service, "{} {} in {seconds} s, {not_shown} not shown", ended.lines, self.subject);
            }
            if ended.lines <= LINES_PER_PERIOD {
                return;
            }
        }
    }

    fn end_period(&self) -> Period {
        let mut period = self.period.lock();
        let was_busy = period.lines > LINES_PER_PERIOD;
        std::mem::replace(&mut period, Period { is_open: was_busy, follows_busy_period: was_busy, lines: 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_allowed(limit: &LogLimit, lines: usize) -> u64 {
        (0..lines).filter(|_| limit.allows_line()).count() as u64
    }

    #[tokio::test(start_paused = true)]
    async fn a_lasting_load_gets_a_few_examples_and_a_quiet_service_gets_every_line_again() {
        let limit = LogLimit::new("player1", "events");
        let next_period = || tokio::time::sleep(PERIOD + Duration::from_millis(1));
        assert_eq!(lines_allowed(&limit, 1_000), LINES_PER_PERIOD);
        next_period().await;
        assert_eq!(lines_allowed(&limit, 1_000), LINES_PER_BUSY_PERIOD);
        next_period().await;
        next_period().await;
        assert_eq!(lines_allowed(&limit, 20), 20);
    }
}
