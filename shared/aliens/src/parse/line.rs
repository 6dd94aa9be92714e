//! The grammar of a line: `City direction=City direction=City`.
//!
//! Names may hold spaces, so a line is cut at its `=` signs. The word before each is a direction, and what is left
//! between them is a name.

use std::ops::Range;

use super::marks::Marks;
use crate::error::excerpt;
use crate::names::Key;
use crate::roads::Direction;

/// Bytes in a name: more than any real one has, and few enough to quote.
const MOST_NAME_BYTES: usize = 256;

/// Bytes of a piece of text.
pub type Span = Range<usize>;

/// Something wrong at a byte of a piece of text.
pub struct Flaw {
    pub at: usize,
    pub problem: String,
}

/// What may stand around a name or a direction. Quotes and semicolons come from spreadsheets.
#[inline]
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'"')
}

#[inline(always)]
fn trim_end(text: &[u8], Range { start, mut end }: Span) -> Span {
    while start < end && is_separator(text[end - 1]) {
        end -= 1;
    }
    start..end
}

#[inline(always)]
fn trim(text: &[u8], Range { mut start, end }: Span) -> Span {
    while start < end && is_separator(text[start]) {
        start += 1;
    }
    trim_end(text, start..end)
}

/// A name, and the direction of the road that follows it on its line, if one does.
pub type Field = (Span, Option<Direction>);

/// Reads a piece of text from name to name.
pub struct Reader<'a> {
    text: &'a str,
    marks: Marks<'a>,
    /// The start of what is unread.
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, marks: Marks::new(text.as_bytes()), at: 0 }
    }

    /// The first field of the next line that says something. The line before must have been read to its end.
    #[inline(always)]
    pub fn next_line(&mut self) -> Result<Option<Field>, Flaw> {
        while self.at < self.text.len() {
            let (name, road) = self.field(true)?;
            if !name.is_empty() || road.is_some() {
                return Ok(Some((name, road)));
            }
        }
        Ok(None)
    }

    /// The field after a direction.
    #[inline(always)]
    pub fn destination(&mut self, direction: Direction) -> Result<Field, Flaw> {
        let at = self.at;
        let (name, road) = self.field(false)?;
        if name.is_empty() {
            return Err(Flaw { at, problem: format!("the road {} has no destination", direction.name()) });
        }
        Ok((name, road))
    }

    #[inline(always)]
    pub fn skip_to_next_line(&mut self) {
        let text = self.text.as_bytes();
        self.at = 1 + self.marks.find(|&at| text[at].is_ascii_control()).unwrap_or(text.len());
    }

    #[inline(always)]
    fn field(&mut self, first: bool) -> Result<Field, Flaw> {
        let (text, start) = (self.text.as_bytes(), self.at);
        loop {
            let end = self.marks.next().unwrap_or(text.len());
            self.at = end + 1;
            match text.get(end) {
                Some(b'=') => {
                    let before = trim_end(text, start..end);
                    let Some((direction, length)) = last_word_as_direction(&text[before.clone()]) else {
                        return Err(unknown_direction(self.text, before));
                    };
                    return Ok((trim(text, start..before.end - length), Some(direction)));
                }
                Some(b'#') if !opens_comment(text, start..end, first) => continue,
                Some(b'#') => self.skip_to_next_line(),
                _ => {}
            }
            return Ok((trim(text, start..end), None));
        }
    }
}

/// A `#` opens a comment at the start of a line, and after a separator unless it is a number sign (`Pier #4`).
#[cold]
fn opens_comment(text: &[u8], before: Span, first: bool) -> bool {
    let at = before.end;
    let after_separator = at > before.start && is_separator(text[at - 1]);
    first && trim_end(text, before).is_empty() || after_separator && !text.get(at + 1).is_some_and(u8::is_ascii_digit)
}

#[inline(always)]
fn last_word_as_direction(text: &[u8]) -> Option<(Direction, usize)> {
    let (before, last) = text.split_last_chunk::<4>()?;
    let starts_with = |letter: u8| before.last().is_some_and(|first| first | 0x20 == letter);
    // Setting this bit lowers the case of a letter, and makes a letter of nothing else.
    let (direction, length) = match &last.map(|byte| byte | 0x20) {
        b"orth" if starts_with(b'n') => (Direction::North, 5),
        b"outh" if starts_with(b's') => (Direction::South, 5),
        b"east" => (Direction::East, 4),
        b"west" => (Direction::West, 4),
        _ => return None,
    };
    text[..text.len() - length].last().is_none_or(|&byte| is_separator(byte)).then_some((direction, length))
}

#[cold]
fn unknown_direction(text: &str, before: Span) -> Flaw {
    let length = text[before.clone()].bytes().rev().take_while(|&byte| !is_separator(byte)).count();
    let at = before.end - length;
    let problem = match &text[at..before.end] {
        "" => "`=` has no direction before it".into(),
        word => format!("unknown direction `{}` (use north, south, east or west)", excerpt(word, 0)),
    };
    Flaw { at, problem }
}

/// Checks the name at `span`. If it holds tabs or runs of spaces, gives it with one space for each.
#[inline(always)]
pub fn respelt(text: &str, span: Span) -> Result<Option<Box<str>>, Flaw> {
    let usual =
        !span.is_empty() && text.as_bytes()[span.start] != b'#' && Key::within(text, span.clone()).is_short_word();
    if usual { Ok(None) } else { respelt_in_full(text, span) }
}

fn respelt_in_full(text: &str, span: Span) -> Result<Option<Box<str>>, Flaw> {
    let flaw = |problem: String| Err(Flaw { at: span.start, problem });
    let name = &text[span.clone()];
    if name.is_empty() {
        flaw("the line must start with a city's name".into())
    } else if name.starts_with('#') {
        flaw("a name cannot start with `#`, which opens a comment".into())
    } else if name.len() > MOST_NAME_BYTES {
        flaw(format!("a name is longer than {MOST_NAME_BYTES} bytes"))
    } else if name.as_bytes().windows(2).any(|pair| pair[0] == b'\t' || pair == b"  ") {
        Ok(Some(name.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into()))
    } else {
        Ok(None)
    }
}
