//! The grammar of a line: `City direction=City direction=City`.
//!
//! Names may hold spaces, so a line is cut at its `=` signs. The word before each is a direction, and what is left
//! between them is a name.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

use crate::error::excerpt;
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

#[inline]
fn trim_end(text: &[u8], Range { start, mut end }: Span) -> Span {
    while start < end && is_separator(text[end - 1]) {
        end -= 1;
    }
    start..end
}

#[inline]
fn trim(text: &[u8], Range { mut start, end }: Span) -> Span {
    while start < end && is_separator(text[start]) {
        start += 1;
    }
    trim_end(text, start..end)
}

/// The lines that say something, without their comments.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Span> {
    let mut next = 0;
    std::iter::from_fn(move || {
        while next < text.len() {
            let start = next;
            let mut end = memchr3(b'\n', b'\r', b'#', &text[start..]).map_or(text.len(), |found| start + found);
            next = end + 1;
            if text.get(end) == Some(&b'#') {
                end = memchr2(b'\n', b'\r', &text[end..]).map_or(text.len(), |found| end + found);
                next = end + 1;
                end = comment_start(text, start..end);
            }
            let line = trim(text, start..end);
            if !line.is_empty() {
                return Some(line);
            }
        }
        None
    })
}

/// A `#` opens a comment at the start of a line, and after a separator unless it is a number sign (`Pier #4`).
#[cold]
fn comment_start(text: &[u8], line: Span) -> usize {
    let Range { start, end } = trim(text, line);
    let opens =
        |at: usize| at == start || is_separator(text[at - 1]) && !text.get(at + 1).is_some_and(u8::is_ascii_digit);
    (start..end).find(|&at| text[at] == b'#' && opens(at)).unwrap_or(end)
}

/// The name that `rest` of a line starts with and, if a road follows, its direction and what is after its `=`.
#[inline]
pub fn cut(text: &str, rest: Span) -> Result<(Span, Option<(Direction, Span)>), Flaw> {
    let bytes = text.as_bytes();
    let Some(sign) = memchr(b'=', &bytes[rest.clone()]).map(|found| rest.start + found) else {
        return Ok((trim(bytes, rest), None));
    };
    let before = trim_end(bytes, rest.start..sign);
    let Some((direction, length)) = last_word_as_direction(&bytes[before.clone()]) else {
        return Err(unknown_direction(text, before));
    };
    Ok((trim(bytes, rest.start..before.end - length), Some((direction, sign + 1..rest.end))))
}

#[inline]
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

/// The name at `span`, with each run of spaces and tabs in it as one space.
#[inline]
pub fn name(text: &str, span: Span) -> Result<Cow<'_, str>, Flaw> {
    let flaw = |problem: String| Err(Flaw { at: span.start, problem });
    let name = &text[span.clone()];
    if name.is_empty() {
        flaw("the line must start with a city's name".into())
    } else if name.starts_with('#') {
        flaw("a name cannot start with `#`, which opens a comment".into())
    } else if name.len() > MOST_NAME_BYTES {
        flaw(format!("a name is longer than {MOST_NAME_BYTES} bytes"))
    } else if name.bytes().any(|byte| byte <= b' ') && (name.contains('\t') || name.contains("  ")) {
        Ok(name.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into())
    } else {
        Ok(name.into())
    }
}
