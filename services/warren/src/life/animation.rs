//! Plays a run one generation at a time, at a steady pace, and draws each generation.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use warren_life::EngineError;

use super::screen::{Screen, Stream};
use super::source::SteppedSource;

/// How often the wait between two generations checks for Ctrl-C.
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(25);

pub struct Animation<'a> {
    /// From the start of one generation to the start of the next.
    pub interval: Duration,
    pub stream: Stream,
    /// Set by Ctrl-C.
    pub cancel: &'a AtomicBool,
}

impl Animation<'_> {
    /// Plays until the run ends or is cancelled.
    pub fn play(&self, source: &mut impl SteppedSource) -> anyhow::Result<()> {
        let mut screen = Screen::open(self.stream)?;
        let mut next_step_at = Instant::now();
        loop {
            screen.draw(&source.frame())?;
            if source.is_finished() {
                break;
            }
            // After a slow generation, the following ones do not hurry to catch up.
            next_step_at = Instant::now().max(next_step_at + self.interval);
            self.sleep_until(next_step_at);
            if self.is_cancelled() {
                break;
            }
            match source.step() {
                Ok(()) => {}
                Err(error) if matches!(error.downcast_ref(), Some(EngineError::Cancelled)) => break,
                Err(error) => return Err(error),
            }
        }
        screen.close(&source.frame())
    }

    /// Returns early if the run is cancelled.
    fn sleep_until(&self, deadline: Instant) {
        while !self.is_cancelled() && Instant::now() < deadline {
            let time_left = deadline.saturating_duration_since(Instant::now());
            thread::sleep(time_left.min(CANCEL_POLL_INTERVAL));
        }
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}
