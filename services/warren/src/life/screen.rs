//! Draws the frames of an animation. A terminal shows them in place, on its alternate screen. Anywhere else, they
//! follow one another as plain text.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use console::Term;

use super::camera::{Camera, ScreenSize};
use super::report;
use super::source::Frame;
use crate::terminal::{self, grouped};

/// A terminal cannot show frames any faster, so those that come sooner are skipped.
const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(15);

/// Switches to the alternate screen and hides the cursor.
const ENTER_FULL_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_FULL_SCREEN: &str = "\x1b[?25h\x1b[?1049l";
const GO_HOME: &str = "\x1b[H";
const CLEAR_BELOW: &str = "\x1b[J";
const CLEAR_RIGHT: &str = "\x1b[K";

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub struct Screen {
    term: Term,
    is_full_screen: bool,
    has_colors: bool,
    drawn_at: Option<Instant>,
    /// Ends the status line.
    hint: &'static str,
    /// Kept from frame to frame, so that the picture stays still for as long as it shows every cell.
    camera: Option<Camera>,
}

impl Screen {
    pub fn open(stream: Stream) -> io::Result<Self> {
        let mut term = match stream {
            Stream::Stdout => Term::stdout(),
            Stream::Stderr => Term::stderr(),
        };
        let is_full_screen = terminal::can_redraw(&term);
        if is_full_screen {
            term.write_all(ENTER_FULL_SCREEN.as_bytes())?;
        }
        let has_colors = is_full_screen && term.features().colors_supported();
        Ok(Self { term, is_full_screen, has_colors, drawn_at: None, hint: "", camera: None })
    }

    pub fn is_full_screen(&self) -> bool {
        self.is_full_screen
    }

    /// The next frame is drawn however soon it comes.
    pub fn set_hint(&mut self, hint: &'static str) {
        self.hint = hint;
        self.drawn_at = None;
    }

    pub fn draw(&mut self, frame: &Frame) -> anyhow::Result<()> {
        if self.is_full_screen && self.drawn_at.is_some_and(|time| time.elapsed() < MIN_FRAME_INTERVAL) {
            return Ok(());
        }
        self.drawn_at = Some(Instant::now());
        let size = self.board_size();
        let camera = self.aim_camera(frame, size);
        let mut lines = camera.lines(frame.pattern, self.has_colors)?;
        let mut status = status_line(frame, camera.zoom()) + self.hint;
        status.truncate(size.columns as usize - 1);

        let text = if self.is_full_screen {
            lines.push(status);
            // Each line is cleared before it is written. Clearing after a full line would erase its last character.
            format!("{GO_HOME}{CLEAR_RIGHT}{}{CLEAR_BELOW}", lines.join(&format!("\n{CLEAR_RIGHT}")))
        } else {
            format!("{}\n{status}\n\n", lines.join("\n").trim_matches('\n'))
        };
        Ok(self.term.write_all(text.as_bytes())?)
    }

    /// Returns to the ordinary screen, and leaves the last frame on it.
    pub fn close(mut self, last_frame: &Frame) -> anyhow::Result<()> {
        if self.is_full_screen {
            self.is_full_screen = false;
            self.hint = "";
            self.term.write_all(LEAVE_FULL_SCREEN.as_bytes())?;
            self.draw(last_frame)?;
        }
        Ok(())
    }

    /// The room for the board: all of the terminal but the status line.
    fn board_size(&self) -> ScreenSize {
        let (rows, columns) = self.term.size();
        ScreenSize { columns: u32::from(columns).max(2), rows: u32::from(rows).max(2) - 1 }
    }

    /// Moves the camera only if the terminal was resized or the pattern has left the picture.
    fn aim_camera(&mut self, frame: &Frame, size: ScreenSize) -> Camera {
        let area = frame.pattern.frame();
        let camera = match self.camera {
            Some(camera) if camera.screen_size() == size && camera.shows(area) => camera,
            _ => Camera::fitting(area, size),
        };
        self.camera = Some(camera);
        camera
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

fn status_line(frame: &Frame, zoom: u32) -> String {
    let status = report::status_line(frame.pattern.generation, frame.pattern.cells.population());
    let mut line = format!("{status}, {} born, {} died", grouped(&frame.births), grouped(&frame.deaths));
    if zoom > 0 {
        line += &format!(", scale 1:{}", grouped(1u128 << zoom));
    }
    line
}
