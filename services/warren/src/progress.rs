//! A progress line on standard error, drawn only on a terminal, and cleared however the work ends.

use std::io;
use std::time::Duration;

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};

use crate::{interrupt, terminal};

const SPINNER_INTERVAL: Duration = Duration::from_millis(120);
const MAX_DRAWS_PER_SECOND: u8 = 20;
/// Room for the `^C` that a terminal echoes. After a full line it would wrap, and the wrong line would be cleared.
const MARGIN_COLUMNS: u16 = 5;

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let term = Term::buffered_stderr();
        if !terminal::can_redraw(&term) {
            return Self(ProgressBar::hidden());
        }
        // The handler clears the line before Ctrl-C ends the process.
        interrupt::install_handler();
        let target = ProgressDrawTarget::term_like_with_hz(Box::new(WithMargin(term)), MAX_DRAWS_PER_SECOND);
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::with_draw_target(None, target).with_style(style);
        bar.enable_steady_tick(SPINNER_INTERVAL);
        Self(bar)
    }

    /// A progress line that starts with this message.
    pub fn saying(message: String) -> Self {
        let progress = Self::new();
        progress.say(message);
        progress
    }

    /// Replaces the message.
    pub fn say(&self, message: String) {
        self.0.set_message(message);
    }

    pub fn is_shown(&self) -> bool {
        !self.0.is_hidden()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// A terminal that reports itself as [`MARGIN_COLUMNS`] narrower than it is.
#[derive(Debug)]
struct WithMargin(Term);

impl TermLike for WithMargin {
    fn width(&self) -> u16 {
        self.0.size().1.saturating_sub(MARGIN_COLUMNS).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
