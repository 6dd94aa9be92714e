//! Reads the cells of RLE files. Dense boards run to hundreds of megabytes, so the common case (short runs of two
//! states) is decoded eight bytes at a time without branches, and everything else a byte at a time.

use super::metadata::Metadata;
use super::rle_header::{read_header, read_trailer};
use super::source::Source;
use crate::budget::Budget;
use crate::error::Error;
use crate::quote::quoted;
use crate::states::{CellStates, StateCanvas};

/// Whether a line looks like RLE without a header. This is strict, or prose would pass for a pattern.
pub(super) fn is_body(line: &[u8]) -> bool {
    let data = line.split_inclusive(|&byte| byte == b'!').next().unwrap_or_default();
    // Headerless cells in many states are taken as such only if they have rows.
    let has_states = data.contains(&b'$') && !data.contains(&b' ');
    data.iter()
        .all(|byte| b"0123456789bo.A$! \t".contains(byte) || (has_states && matches!(byte, b'B'..=b'X' | b'p'..=b'y')))
        && data.iter().any(|byte| b"boA$".contains(byte))
        && data.iter().any(|byte| b"123456789$!".contains(byte))
}

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<CellStates, Error> {
    let (width, height) = read_header(source, metadata)?;
    read_body(source, metadata, metadata.corner_for(width, height))
}

pub(super) fn read_headerless(source: &mut Source, metadata: &mut Metadata) -> Result<CellStates, Error> {
    let cells = read_body(source, metadata, (0, 0))?;
    metadata.place_by_extent(&cells)
}

fn read_body(source: &mut Source, metadata: &mut Metadata, corner: (i128, i128)) -> Result<CellStates, Error> {
    let painter = RunPainter::new(corner, metadata.budget);
    let mut body = BodyParser {
        painter,
        count: None,
        state: State::LineStart,
        is_empty: true,
        seen: [false; 256],
        new_state: None,
    };
    while body.state != State::Done {
        let text = source.peek()?;
        if text.is_empty() {
            break;
        }
        let (used, outcome) = body.feed(text);
        source.consume(used);
        match outcome {
            Err(Error::Invalid(cause)) => return Err(source.error(cause)),
            outcome => outcome?,
        }
        if let Some(state) = body.new_state.take() {
            metadata.see_state(state, source.position());
            source.consume(1);
        }
    }
    if body.is_empty {
        return Err(source.error("no cells follow the RLE header; is the file cut short?"));
    }
    if body.state == State::Done {
        source.consume(1);
        read_trailer(source, metadata)?;
    } else {
        body.feed_byte(b"!")?;
        metadata.warnings.push("the cells do not end in !, so the pattern may be cut off".into());
    }
    body.painter.flush()?;
    body.painter.canvas.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    LineStart,
    InLine,
    /// After one of p to y, which is a live cell alone but the first half of a state before a capital.
    AfterPrefix(u8),
    Comment,
    Done,
}

struct BodyParser<'a> {
    painter: RunPainter<'a>,
    count: Option<u128>,
    state: State,
    is_empty: bool,
    /// By state: whether a cell has had it.
    seen: [bool; 256],
    /// Set by the first cell in a state above 1. Decoding stops at that byte, so that its position can be noted.
    new_state: Option<u8>,
}

impl BodyParser<'_> {
    /// Decodes text up to its end, the `!`, a new state or an error, and says how far that was.
    fn feed(&mut self, text: &[u8]) -> (usize, Result<(), Error>) {
        let mut used = 0;
        while used < text.len() {
            used += self.feed_short_runs(&text[used..]);
            for _ in 0..(text.len() - used).min(GROUP) {
                let outcome = self.feed_byte(&text[used..]);
                if outcome.is_err() || self.state == State::Done || self.new_state.is_some() {
                    return (used, outcome);
                }
                used += 1;
            }
        }
        (used, Ok(()))
    }

    /// Decodes the first byte of `text`.
    fn feed_byte(&mut self, text: &[u8]) -> Result<(), Error> {
        let byte = text[0];
        let before = self.state;
        if matches!(before, State::AfterPrefix(_)) && !matches!(byte, b'A'..=b'X') {
            let length = self.take_count();
            self.painter.run(length, 1)?;
        }
        self.state = match byte {
            b'\n' => State::LineStart,
            _ if before == State::Comment => before,
            _ if byte.is_ascii_whitespace() && before == State::LineStart => before,
            b'#' if before == State::LineStart => State::Comment,
            b'p'..=b'y' => State::AfterPrefix(byte - b'o'),
            b'!' => State::Done,
            _ => State::InLine,
        };
        if byte.is_ascii_whitespace() || self.state == State::Comment {
            return Ok(());
        }
        self.is_empty = false;
        let state = match byte {
            b'0'..=b'9' => {
                self.count = Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()));
                return Ok(());
            }
            b'!' => {
                self.count = None;
                return Ok(());
            }
            b'$' => {
                let rows = self.take_count();
                return self.painter.skip_rows(rows);
            }
            b'p'..=b'y' => return Ok(()),
            b'b' | b'.' => 0,
            b'o' => 1,
            b'A'..=b'X' => {
                let prefix = if let State::AfterPrefix(prefix) = before { prefix.into() } else { 0u32 };
                let state = 24 * prefix + u32::from(byte - b'A') + 1;
                u8::try_from(state)
                    .map_err(|_| Error::Invalid(format!("a cell has state {state}, but the last is 255")))?
            }
            _ => {
                let found = quoted(&String::from_iter(String::from_utf8_lossy(text).chars().next()));
                return Err(Error::Invalid(format!("expected a count, b, o, $ or !, found {found}")));
            }
        };
        if state > 1 && !self.seen[usize::from(state)] {
            self.seen[usize::from(state)] = true;
            self.new_state = Some(state);
        }
        let length = self.take_count();
        self.painter.run(length, state)
    }

    /// Golly reads a count of 0 as 1.
    fn take_count(&mut self) -> u128 {
        self.count.take().unwrap_or(1).max(1)
    }

    /// Decodes whole groups for as long as they hold only runs of under ten cells, and says how many bytes that was.
    fn feed_short_runs(&mut self, text: &[u8]) -> usize {
        let mut last = match (self.state, self.count) {
            (State::InLine | State::LineStart, None) if !self.is_empty => LINE_END,
            (State::InLine, Some(digit @ 1..=9)) => digit as u8,
            _ => return 0,
        };
        let mut used = 0;
        for group in text.as_chunks::<GROUP>().0 {
            let mut cells = 0;
            let mut total = 0u32;
            let mut previous = last;
            for &byte in group {
                let class = CLASSES[usize::from(byte)];
                let step = STEPS[usize::from(previous << 4 | class)];
                cells |= u64::from(step >> 16).wrapping_shl(total);
                total = total.wrapping_add(step);
                previous = class;
            }
            if total & SLOW_PATH_MASK != 0 || !self.painter.short_runs(cells, total as u8) {
                break;
            }
            last = previous;
            used += GROUP;
        }
        if used > 0 {
            self.count = if matches!(last, 1..=9) { Some(last.into()) } else { None };
            self.state = if last == LINE_END { State::LineStart } else { State::InLine };
        }
        used
    }
}

/// Bytes decoded together. They make at most 37 cells, which fit in a word.
const GROUP: usize = 8;

// The classes of bytes. The digits 1 to 9 are their own classes.
const OTHER: u8 = 0;
const DEAD: u8 = 10;
const LIVE: u8 = 11;
const LINE_END: u8 = 12;

const CLASSES: [u8; 256] = {
    let mut classes = [OTHER; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            digit @ b'1'..=b'9' => digit - b'0',
            b'b' | b'.' => DEAD,
            b'o' | b'A' => LIVE,
            b'\n' => LINE_END,
            _ => OTHER,
        };
        byte += 1;
    }
    classes
};

const SLOW_PATH: u32 = 0x100;
const SLOW_PATH_MASK: u32 = 0xff00;

/// What a byte adds, by its class and the one before: the run's length in the lowest byte, [`SLOW_PATH`] if it needs
/// the slow path, and the run's cells in the upper half. Summing a group's steps thus sums its lengths, and counts its
/// slow bytes.
const STEPS: [u32; 256] = {
    let mut steps = [SLOW_PATH; 256];
    let mut pair = 0;
    while pair < 256 {
        let previous = pair as u8 >> 4;
        let class = pair as u8 & 15;
        let has_count = matches!(previous, 1..=9);
        let length = if has_count { previous as u32 } else { 1 };
        steps[pair] = match class {
            DEAD => length,
            LIVE => length | ((1 << length) - 1) << 16,
            1..=9 | LINE_END if !has_count => 0,
            _ => SLOW_PATH,
        };
        pair += 1;
    }
    steps
};

/// How many cells of a row are gathered before they go to the canvas.
const WINDOW_CELLS: usize = 1 << 16;

/// Draws runs from left to right and rows from top to bottom.
struct RunPainter<'a> {
    canvas: StateCanvas<'a>,
    left: i128,
    y: i128,
    /// The cells from `window_x` on, of which `filled` have been decided. The last word takes what spills over.
    window: Box<[u64; WINDOW_CELLS / 64 + 1]>,
    window_x: i128,
    filled: usize,
}

impl<'a> RunPainter<'a> {
    fn new((left, y): (i128, i128), budget: Budget<'a>) -> Self {
        Self { canvas: StateCanvas::new(budget), left, y, window: Box::new([0; _]), window_x: left, filled: 0 }
    }

    /// Adds under 64 cells, unless the window is full.
    fn short_runs(&mut self, cells: u64, length: u8) -> bool {
        if self.filled >= WINDOW_CELLS {
            return false;
        }
        let word = self.filled / 64;
        let spread = u128::from(cells) << (self.filled % 64);
        self.window[word] |= spread as u64;
        self.window[word + 1] |= (spread >> 64) as u64;
        self.filled += usize::from(length);
        true
    }

    fn run(&mut self, length: u128, state: u8) -> Result<(), Error> {
        if state > 1 {
            self.canvas.draw_digits(self.window_x.saturating_add(self.filled as i128), self.y, length, state)?;
        }
        let alive = state != 0;
        if length < 64 && self.short_runs((u64::from(alive) << length) - u64::from(alive), length as u8) {
            return Ok(());
        }
        self.flush()?;
        if alive {
            self.canvas.live().draw_run(self.window_x, self.y, length)?;
        }
        self.window_x = self.window_x.saturating_add_unsigned(length);
        Ok(())
    }

    fn skip_rows(&mut self, rows: u128) -> Result<(), Error> {
        self.flush()?;
        self.window_x = self.left;
        self.y = self.y.saturating_add_unsigned(rows);
        Ok(())
    }

    /// Empties the window onto the canvas, and moves it to the next cell.
    fn flush(&mut self) -> Result<(), Error> {
        for (index, word) in (0..).zip(&mut self.window[..self.filled.div_ceil(64)]) {
            self.canvas.live().draw(self.window_x.saturating_add(64 * index), self.y, std::mem::take(word))?;
        }
        self.window_x = self.window_x.saturating_add(self.filled as i128);
        self.filled = 0;
        Ok(())
    }
}
