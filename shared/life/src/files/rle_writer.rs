//! Writes run-length encoded patterns, with the rule, position and generation. A rule's file follows the cells.

use std::io::{self, Write};

use super::notes::{Notes, RLE_TAGS};
use super::output::Output;
use super::rows;
use crate::error::Error;
use crate::limits::Limits;
use crate::rect::Rect;
use crate::universe::Universe;

/// The format's longest line, in characters.
const LINE_LENGTH: usize = 70;

pub(super) fn write(pattern: &Universe, notes: &Notes, limits: &Limits, out: &mut Output) -> Result<(), Error> {
    rows::check_expansion(pattern.cells.live(), limits)?;
    let Rect { x: left, y: top, width, height } =
        pattern.cells.bounds().unwrap_or(Rect { x: 0, y: 0, width: 0, height: 0 });
    writeln!(out, "#CXRLE Pos={left},{top} Gen={}", pattern.generation)?;
    notes.write(RLE_TAGS, out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", pattern.rule)?;

    let mut lines = LineWrapper { out, text: [0; _], length: 0 };
    let mut next_x = left;
    let mut next_y = top;
    let has_states = pattern.rule.states() > 2;
    let dead = if has_states { b'.' } else { b'b' };
    rows::for_each_run_of_states(&pattern.cells, |x, y, length, state| {
        if y != next_y {
            lines.push(y.abs_diff(next_y), b'$')?;
            next_x = left;
        }
        if x != next_x {
            lines.push(x.abs_diff(next_x), dead)?;
        }
        next_x = x + length as i128;
        next_y = y;
        match (state - 1) / 24 {
            _ if !has_states => lines.push(length, b'o'),
            0 => lines.push(length, b'A' + (state - 1)),
            prefix => lines.push_long(length, &[b'o' + prefix, b'A' + (state - 1) % 24]),
        }
    })?;
    lines.push(1, b'!')?;
    lines.end_line()?;
    Ok(pattern.rule.file().map_or(Ok(()), |file| write!(out, "\n{file}"))?)
}

/// Fills lines with runs, never parting a count from its tag.
struct LineWrapper<'a, 'b> {
    out: &'a mut Output<'b>,
    text: [u8; LINE_LENGTH + 1],
    length: usize,
}

impl LineWrapper<'_, '_> {
    #[inline]
    fn push(&mut self, count: u128, tag: u8) -> io::Result<()> {
        if count >= 10 {
            return self.push_long(count, &[tag]);
        }
        if self.length + 2 > LINE_LENGTH {
            self.end_line()?;
        }
        // The tag overwrites a count of 1. In a soup, a branch on the count would often be mispredicted.
        self.text[self.length] = b'0' + count as u8;
        self.length += usize::from(count > 1);
        self.text[self.length] = tag;
        self.length += 1;
        Ok(())
    }

    fn push_long(&mut self, count: u128, tag: &[u8]) -> io::Result<()> {
        let digits = if count > 1 { count.ilog10() as usize + 1 } else { 0 };
        if self.length + digits + tag.len() > LINE_LENGTH {
            self.end_line()?;
        }
        let mut room = &mut self.text[self.length..];
        if count > 1 {
            write!(room, "{count}")?;
        }
        self.length += digits + tag.len();
        room.write_all(tag)
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.text[self.length] = b'\n';
        let line = &self.text[..=self.length];
        self.length = 0;
        self.out.write_all(line)
    }
}
