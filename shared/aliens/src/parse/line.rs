//! The grammar of a line: `City direction=City direction=City`.
//!
//! Names may hold spaces, so a line is cut at its `=` signs. The word before each is a direction, and what is left
//! between them is a name.

use std::ops::Range;

use super::delimiters::Delimiters;
use crate::excerpt::excerpt;
use crate::names::{MAX_NAME_BYTES, NameKey};
use crate::roads::Direction;

/// Bytes of a piece of text.
pub type Span = Range<usize>;

/// Something wrong at a byte of a piece of text.
pub struct SyntaxError {
    pub at: usize,
    pub problem: String,
}

/// What may stand around a name or a direction. Quotes and semicolons come from spreadsheets.
#[inline(always)]
fn is_separator(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] = matches!(byte as u8, b' ' | b'\t' | b',' | b';' | b'"');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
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

/// Where on its line a field stands.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    LineStart,
    AfterDirection,
}

/// Reads a piece of text from name to name.
pub struct LineReader<'a> {
    text: &'a str,
    delimiters: Delimiters<'a>,
    /// The start of what is unread.
    at: usize,
}

impl<'a> LineReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, delimiters: Delimiters::new(text.as_bytes()), at: 0 }
    }

    /// The first field of the next line that is not blank or a comment. The line before must have been read to its end.
    #[inline(always)]
    pub fn next_line(&mut self) -> Result<Option<Field>, SyntaxError> {
        while self.at < self.text.len() {
            let (name, road) = self.field(Position::LineStart)?;
            if !name.is_empty() || road.is_some() {
                return Ok(Some((name, road)));
            }
        }
        Ok(None)
    }

    /// The field after a direction.
    #[inline(always)]
    pub fn destination(&mut self, direction: Direction) -> Result<Field, SyntaxError> {
        let at = self.at;
        let (name, road) = self.field(Position::AfterDirection)?;
        if name.is_empty() {
            return Err(SyntaxError { at, problem: format!("the road {} has no destination", direction.name()) });
        }
        Ok((name, road))
    }

    #[inline(always)]
    pub fn skip_to_next_line(&mut self) {
        let text = self.text.as_bytes();
        self.at = loop {
            match self.delimiters.next() {
                Some(at) if text[at] == b'=' || text[at] == b'#' => {}
                end => break end.unwrap_or(text.len()) + 1,
            }
        };
    }

    #[inline(always)]
    fn field(&mut self, position: Position) -> Result<Field, SyntaxError> {
        let text = self.text.as_bytes();
        let start = self.at;
        loop {
            let end = self.delimiters.next().unwrap_or(text.len());
            self.at = end + 1;
            match text.get(end) {
                Some(b'=') => {
                    match usual_field(text, start..end).map_or_else(|| any_field(self.text, start..end), Ok) {
                        Err(error) => {
                            for _ in 0..further_signs_in_brackets(text, start..end).ok_or(error)? {
                                self.delimiters.next();
                            }
                            continue;
                        }
                        field => return field,
                    }
                }
                Some(b'#') if !opens_comment(text, start..end, position) => continue,
                Some(b'#') => self.skip_to_next_line(),
                _ => {}
            }
            return Ok((trim(text, start..end), None));
        }
    }
}

/// An `=` that follows no direction is part of a name if it stands in brackets (`Alto (h=300)`). If the one after
/// `before` does, gives the number of others up to the closing bracket.
#[cold]
fn further_signs_in_brackets(text: &[u8], before: Span) -> Option<usize> {
    let name = text.get(before.clone()).filter(|name| name.len() <= MAX_NAME_BYTES)?;
    let last_bracket = name.iter().rfind(|byte| b"([<>])".contains(byte))?;
    let [_, close] = [*b"()", *b"[]", *b"<>"].into_iter().find(|[open, _]| open == last_bracket)?;
    let rest = &text[before.end + 1..];
    let end = rest.iter().take(MAX_NAME_BYTES).position(|byte| [close, b'#', b'\r', b'\n'].contains(byte))?;
    (rest[end] == close).then(|| rest[..end].split(|&byte| byte == b'=').count() - 1)
}

/// A `#` opens a comment at the start of a line, and after a separator unless it is a number sign (`Pier #4`).
#[cold]
fn opens_comment(text: &[u8], before: Span, position: Position) -> bool {
    let at = before.end;
    let after_separator = at > before.start && is_separator(text[at - 1]);
    let starts_line = position == Position::LineStart && trim_end(text, before).is_empty();
    let is_number_sign = text.get(at + 1).is_some_and(u8::is_ascii_digit);
    starts_line || (after_separator && !is_number_sign)
}

/// What stands before an `=`, if it is as programs write it: a name, one space, and a direction in lower case.
#[inline(always)]
fn usual_field(text: &[u8], field: Span) -> Option<Field> {
    let last = u64::from_be_bytes(*text[..=field.end].last_chunk()?);
    let ends_with = |word: &[u8]| {
        let number = word.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        (last ^ number) << (64 - 8 * word.len()) == 0
    };
    let direction = Direction::ALL.into_iter().find(|direction| ends_with(direction.label().as_bytes()))?;
    let name = field.start..field.end - (direction.label().len() - 1);
    let bytes = text.get(name.clone())?;
    (!is_separator(*bytes.first()?) && !is_separator(*bytes.last()?)).then_some((name, Some(direction)))
}

/// What stands before an `=`, in any form.
#[inline(never)]
fn any_field(text: &str, field: Span) -> Result<Field, SyntaxError> {
    let Range { start, end } = trim_end(text.as_bytes(), field);
    let at = end - text[start..end].bytes().rev().take_while(|&byte| !is_separator(byte)).count();
    let word = &text[at..end];
    if let Some(direction) = Direction::ALL.into_iter().find(|direction| word.eq_ignore_ascii_case(direction.name())) {
        return Ok((trim(text.as_bytes(), start..at), Some(direction)));
    }
    let problem = match word {
        "" => "`=` has no direction before it".into(),
        word => format!("unknown direction `{}` (use north, south, east or west)", excerpt(word, 0)),
    };
    Err(SyntaxError { at, problem })
}

/// Checks the name at `span`. If it holds tabs or runs of spaces, gives it with one space for each.
#[inline(always)]
pub fn normalise_name(text: &str, span: Span) -> Result<Option<Box<str>>, SyntaxError> {
    let usual =
        !span.is_empty() && text.as_bytes()[span.start] != b'#' && NameKey::within(text, span.clone()).is_short_word();
    if usual { Ok(None) } else { normalise_unusual_name(text, span) }
}

fn normalise_unusual_name(text: &str, span: Span) -> Result<Option<Box<str>>, SyntaxError> {
    let error = |problem: String| Err(SyntaxError { at: span.start, problem });
    let name = &text[span.clone()];
    if name.is_empty() {
        error("the line must start with a city's name".into())
    } else if name.starts_with('#') {
        error("a name cannot start with `#`, which opens a comment".into())
    } else if name.len() > MAX_NAME_BYTES {
        error(format!("a name is longer than {MAX_NAME_BYTES} bytes"))
    } else if name.as_bytes().windows(2).any(|pair| pair[0] == b'\t' || pair == b"  ") {
        Ok(Some(name.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into()))
    } else {
        Ok(None)
    }
}
