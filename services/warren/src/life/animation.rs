//! Plays a run one generation at a time, at a steady pace, and draws each generation.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use warren_life::EngineError;

use super::keyboard::{Key, Keyboard};
use super::screen::{Screen, Stream};
use super::source::{Frame, SteppedSource};

/// How often the wait between two generations checks for keys and Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
const RUNNING_HINT: &str = ". Space pauses, q quits";
const PAUSED_HINT: &str = ". Paused: Space goes on";

pub struct Animation<'a> {
    /// From the start of one generation to the start of the next.
    pub interval: Duration,
    pub stream: Stream,
    /// Set by Ctrl-C.
    pub cancel: &'a AtomicBool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AnimationEnd {
    Finished,
    /// By the key `q`, which is an ordinary way to end.
    Quit,
    Cancelled,
}

impl Animation<'_> {
    pub fn play(&self, source: &mut impl SteppedSource) -> anyhow::Result<AnimationEnd> {
        let mut screen = Screen::open(self.stream)?;
        let mut keyboard = if screen.is_full_screen() { Keyboard::open() } else { None };
        if keyboard.is_some() {
            screen.set_hint(RUNNING_HINT);
        }
        let mut next_step_at = Instant::now();
        let end = loop {
            screen.draw(&source.frame())?;
            if source.is_finished() {
                break AnimationEnd::Finished;
            }
            // After a slow generation, the following ones do not hurry to catch up.
            next_step_at = Instant::now().max(next_step_at + self.interval);
            if let Some(end) = self.wait(next_step_at, &mut keyboard, &mut screen, &source.frame())? {
                break end;
            }
            match source.step() {
                Ok(()) => {}
                Err(error) if matches!(error.downcast_ref(), Some(EngineError::Cancelled)) => {
                    break AnimationEnd::Cancelled;
                }
                Err(error) => return Err(error),
            }
        };
        screen.close(&source.frame())?;
        Ok(end)
    }

    /// Waits until `deadline`, and for as long as the animation is paused. Returns early if it is to end.
    fn wait(
        &self,
        deadline: Instant,
        keyboard: &mut Option<Keyboard>,
        screen: &mut Screen,
        frame: &Frame,
    ) -> anyhow::Result<Option<AnimationEnd>> {
        let mut is_paused = false;
        loop {
            if self.cancel.load(Ordering::Relaxed) {
                return Ok(Some(AnimationEnd::Cancelled));
            }
            match keyboard.as_mut().and_then(Keyboard::pressed) {
                Some(Key::Quit) => return Ok(Some(AnimationEnd::Quit)),
                Some(Key::Pause) => {
                    is_paused = !is_paused;
                    screen.set_hint(if is_paused { PAUSED_HINT } else { RUNNING_HINT });
                    screen.draw(frame)?;
                }
                None => {}
            }
            let time_left = if is_paused { POLL_INTERVAL } else { deadline.saturating_duration_since(Instant::now()) };
            if time_left.is_zero() {
                return Ok(None);
            }
            thread::sleep(time_left.min(POLL_INTERVAL));
        }
    }
}
