//! A run as an animation in the terminal. Anywhere else, the frames follow one another as plain text.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use console::Term;
use warren_life::{EngineError, Pattern, Run};

use super::camera::Camera;
use super::report::{self, grouped};
use crate::terminal;

/// How soon a pause notices that the run is cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(25);

/// Terminals show no more than this, so a faster run is drawn only now and then.
const SHORTEST_FRAME: Duration = Duration::from_millis(15);

/// A run that can be shown a generation at a time, wherever it is computed.
pub trait Playing {
    fn pattern(&self) -> &Pattern;
    /// The births and deaths of the latest generation.
    fn last_tick(&self) -> (u64, u64);
    fn has_ended(&self) -> bool;
    fn step(&mut self) -> anyhow::Result<()>;
}

impl Playing for Run {
    fn pattern(&self) -> &Pattern {
        self.pattern()
    }

    fn last_tick(&self) -> (u64, u64) {
        self.last_tick()
    }

    fn has_ended(&self) -> bool {
        self.ending().is_some()
    }

    fn step(&mut self) -> anyhow::Result<()> {
        Ok(self.advance(1).map(drop)?)
    }
}

/// How a run is shown.
pub struct Show<'a> {
    /// From the start of one generation to the start of the next.
    pub interval: Duration,
    /// Leaves standard output to the result.
    pub on_stderr: bool,
    pub cancel: &'a AtomicBool,
}

impl Show<'_> {
    /// Plays until the run ends or is cancelled.
    pub fn animate(&self, run: &mut dyn Playing) -> anyhow::Result<()> {
        let mut screen = Screen::open(if self.on_stderr { Term::stderr() } else { Term::stdout() })?;
        let is_cancelled = || self.cancel.load(Ordering::Relaxed);
        let mut due = Instant::now();
        loop {
            screen.draw(run)?;
            // A slow generation delays the next ones, and is not made up for.
            due = Instant::now().max(due + self.interval);
            while !run.has_ended() && !is_cancelled() && Instant::now() < due {
                thread::sleep(CANCEL_POLL.min(due.saturating_duration_since(Instant::now())));
            }
            if run.has_ended() || is_cancelled() {
                break;
            }
            match run.step() {
                Err(error) if matches!(error.downcast_ref(), Some(EngineError::Cancelled)) => break,
                stepped => stepped?,
            }
        }
        screen.close(run)
    }
}

const ENTER_FULL_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_FULL_SCREEN: &str = "\x1b[?25h\x1b[?1049l";
const GO_HOME: &str = "\x1b[H";
const CLEAR_BELOW: &str = "\x1b[J";
const CLEAR_RIGHT: &str = "\x1b[K";

struct Screen {
    term: Term,
    is_full_screen: bool,
    drawn: Option<Instant>,
    /// The camera and the size of screen that it was set for. It stays still for as long as it shows every cell.
    camera: Option<(Camera, (u32, u32))>,
}

impl Screen {
    fn open(mut term: Term) -> io::Result<Self> {
        let is_full_screen = terminal::can_redraw(&term);
        if is_full_screen {
            term.write_all(ENTER_FULL_SCREEN.as_bytes())?;
        }
        Ok(Self { term, is_full_screen, drawn: None, camera: None })
    }

    fn draw(&mut self, run: &dyn Playing) -> anyhow::Result<()> {
        if self.is_full_screen && self.drawn.is_some_and(|drawn| drawn.elapsed() < SHORTEST_FRAME) {
            return Ok(());
        }
        self.drawn = Some(Instant::now());
        let lines = self.lines(run)?;
        let text = if self.is_full_screen {
            // Clearing comes first: after a full line, it would take the last character with it.
            format!("{GO_HOME}{CLEAR_RIGHT}{}{CLEAR_BELOW}", lines.join(&format!("\n{CLEAR_RIGHT}")))
        } else {
            trimmed(&lines)
        };
        Ok(self.term.write_all(text.as_bytes())?)
    }

    /// Leaves the last frame on the ordinary screen.
    fn close(mut self, run: &dyn Playing) -> anyhow::Result<()> {
        if std::mem::take(&mut self.is_full_screen) {
            self.term.write_all(LEAVE_FULL_SCREEN.as_bytes())?;
            self.draw(run)?;
        }
        Ok(())
    }

    /// The board, and a line of figures under it.
    fn lines(&mut self, run: &dyn Playing) -> anyhow::Result<Vec<String>> {
        let (rows, columns) = self.term.size();
        let size = (u32::from(columns).max(2), u32::from(rows).max(2) - 1);
        let frame = run.pattern().frame();
        let kept = self.camera.filter(|&(camera, set_for)| set_for == size && camera.shows(frame));
        let (camera, _) = *self.camera.insert(kept.unwrap_or_else(|| (Camera::on(frame, size), size)));

        let mut lines = camera.lines(&run.pattern().cells)?;
        let (births, deaths) = run.last_tick();
        let status = report::status(run.pattern().generation, run.pattern().cells.population());
        let mut status = format!("{status}, {} born, {} died", grouped(births), grouped(deaths));
        if camera.zoom() > 0 {
            status += &format!(", scale 1:{}", grouped(1u128 << camera.zoom()));
        }
        status.truncate(size.0 as usize - 1);
        lines.push(status);
        Ok(lines)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.is_full_screen {
            // If this fails, there is no terminal left to restore.
            let _ = self.term.write_all(LEAVE_FULL_SCREEN.as_bytes());
        }
    }
}

/// A frame without the empty lines above and below the cells, and with one after it.
fn trimmed(lines: &[String]) -> String {
    let (status, board) = lines.split_last().expect("a frame has a status line");
    format!("{}\n{status}\n\n", board.join("\n").trim_matches('\n'))
}
