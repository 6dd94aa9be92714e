//! Writes run-length encoded patterns, with the rule, position and generation.

use std::io::{self, Write};

use super::output::Output;
use super::rows;
use crate::error::Error;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rect::Rect;

/// The format's longest line, in characters.
const LINE_LENGTH: usize = 70;

pub(super) fn write(pattern: &Pattern, limits: &Limits, out: &mut Output) -> Result<(), Error> {
    rows::check_expansion(&pattern.cells, limits)?;
    let Rect { x: left, y: top, width, height } =
        pattern.cells.bounds().unwrap_or(Rect { x: 0, y: 0, width: 0, height: 0 });
    writeln!(out, "#CXRLE Pos={left},{top} Gen={}", pattern.generation)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", pattern.rule)?;

    let mut lines = LineWrapper { out, text: [0; _], length: 0 };
    let mut next_x = left;
    let mut next_y = top;
    rows::for_each_run(&pattern.cells, limits, |x, y, length| {
        if y != next_y {
            lines.push(y.abs_diff(next_y), b'$')?;
            next_x = left;
        }
        if x != next_x {
            lines.push(x.abs_diff(next_x), b'b')?;
        }
        next_x = x + length as i128;
        next_y = y;
        lines.push(length, b'o')
    })?;
    lines.push(1, b'!')?;
    Ok(lines.end_line()?)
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
            return self.push_long(count, tag);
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

    fn push_long(&mut self, count: u128, tag: u8) -> io::Result<()> {
        let length = count.ilog10() as usize + 2;
        if self.length + length > LINE_LENGTH {
            self.end_line()?;
        }
        write!(&mut self.text[self.length..], "{count}")?;
        self.length += length;
        self.text[self.length - 1] = tag;
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.text[self.length] = b'\n';
        let line = &self.text[..=self.length];
        self.length = 0;
        self.out.write_all(line)
    }
}
