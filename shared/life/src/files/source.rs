//! A file's text as a stream that knows its line and column.

use std::io::{self, Read};

use super::decode::Decoder;
use crate::budget::Budget;
use crate::error::Error;
use crate::limits::Limits;
use crate::line::TextLine;

/// How far readers can look ahead, in bytes: some dozens of lines, which is enough to tell formats apart.
const LOOK_AHEAD_BYTES: usize = 4096;

pub(super) struct Source<'a> {
    decoder: Decoder<'a>,
    limits: Limits,
    text: Vec<u8>,
    /// How much of `text` has been consumed.
    start: usize,
    has_more: bool,
    line: u64,
    column: u64,
}

impl<'a> Source<'a> {
    pub fn open(input: Box<dyn Read + 'a>, budget: Budget<'a>) -> Result<Self, Error> {
        let decoder = Decoder::open(input, budget)?;
        Ok(Self { decoder, limits: budget.limits, text: Vec::new(), start: 0, has_more: true, line: 1, column: 1 })
    }

    /// The text ahead: all that is left, or at least 4 KiB of it.
    pub fn peek(&mut self) -> Result<&[u8], Error> {
        while self.has_more && self.text.len() - self.start < LOOK_AHEAD_BYTES {
            self.text.drain(..self.start);
            self.start = 0;
            self.has_more = self.decoder.append_to(&mut self.text)?;
        }
        Ok(&self.text[self.start..])
    }

    pub fn consume(&mut self, length: usize) {
        let mut passed = &self.text[self.start..][..length];
        if let Some(last_end) = memchr::memrchr(b'\n', passed) {
            self.line += memchr::memchr_iter(b'\n', passed).count() as u64;
            self.column = 1;
            passed = &passed[last_end + 1..];
        }
        self.column += passed.iter().filter(|&&byte| !matches!(byte, 0x80..0xc0)).count() as u64;
        self.start += length;
    }

    /// Passes over lines of nothing but spaces and tabs, far faster than reading each, and gives their number. It may
    /// stop short at a very long one, or at one without a line end.
    pub fn skip_blank_lines(&mut self) -> Result<u64, Error> {
        let first_line = self.line;
        loop {
            let ahead = self.peek()?;
            let blank_bytes = ahead.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n')).count();
            match ahead[..blank_bytes].iter().rposition(|&byte| byte == b'\n') {
                Some(last_end) => self.consume(last_end + 1),
                None => return Ok(self.line - first_line),
            }
        }
    }

    /// The next line after [`Self::skip_blank_lines`]. Callers must still allow for a blank one.
    pub fn next_line_after_blanks(&mut self) -> Result<Option<TextLine>, Error> {
        self.skip_blank_lines()?;
        self.next_line()
    }

    pub fn next_line(&mut self) -> Result<Option<TextLine>, Error> {
        let number = self.line;
        let mut bytes = Vec::new();
        let mut is_ended = false;
        while !is_ended && !self.peek()?.is_empty() {
            let ahead = &self.text[self.start..];
            let end = memchr::memchr(b'\n', ahead);
            self.limits.check_memory((bytes.len() + end.unwrap_or(ahead.len())) as u128)?;
            bytes.extend(&ahead[..end.unwrap_or(ahead.len())]);
            is_ended = end.is_some();
            self.consume(end.map_or(ahead.len(), |end| end + 1));
        }
        let text = String::from_utf8(bytes).expect("the decoder gives UTF-8");
        if text.is_empty() && !is_ended {
            return Ok(None);
        }
        Ok(Some(TextLine { number, text, is_ended }))
    }

    /// The first `length` bytes of what [`Self::peek`] gave, which are all on one line.
    pub fn start_of_line(&mut self, length: usize) -> TextLine {
        let text = String::from_utf8_lossy(&self.text[self.start..][..length]).into_owned();
        self.consume(length);
        TextLine { number: self.line, text, is_ended: false }
    }

    /// All the text that is left, if there is little of it.
    pub fn short_rest(&mut self) -> Result<Option<&str>, Error> {
        self.peek()?;
        Ok(if self.has_more { None } else { str::from_utf8(&self.text[self.start..]).ok() })
    }

    /// Reads all the text that is left, and puts what `change` makes of it in its place.
    pub fn change_rest(&mut self, change: impl FnOnce(&str) -> String) -> Result<(), Error> {
        while self.has_more {
            self.has_more = self.decoder.append_to(&mut self.text)?;
            // The change may hold a few copies.
            self.limits.check_memory(4 * self.text.len() as u128)?;
        }
        self.text = change(&String::from_utf8_lossy(&self.text[self.start..])).into();
        self.start = 0;
        Ok(())
    }

    /// The line and column that come next.
    pub fn position(&self) -> (u64, u64) {
        (self.line, self.column)
    }

    /// An error at what comes next.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::File { line: self.line, column: self.column, cause: cause.into() }
    }

    /// Adds the likely reason to an error in a file that is all on one line.
    pub fn add_line_end_hint(&self, mut error: Error) -> Error {
        if let Error::File { cause, .. } = &mut error
            && self.line == 1
            && !self.text.is_empty()
            && !self.text.contains(&b'\n')
        {
            cause.push_str(" (the file has no line ends; curl -d strips them, so send it with --data-binary)");
        }
        error
    }

    /// Reads a gzip stream to its end, where the checksum is.
    pub fn finish(&mut self) -> Result<(), Error> {
        while self.decoder.is_gzip() && self.has_more {
            self.text.clear();
            self.has_more = self.decoder.append_to(&mut self.text)?;
        }
        Ok(())
    }
}

/// Our own errors come back out through `io::Error::downcast`.
impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.peek().map_err(io::Error::other)?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
