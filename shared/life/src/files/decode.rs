//! Undoes what editors and web pages do to a file: gives valid UTF-8 with `\n` line ends, piece by piece.

use std::io::Read;

use warren_text::released::ByteEncoding;

use super::input::Input;
use crate::budget::Budget;
use crate::error::Error;

/// How much is read at a time, in bytes: few system calls, and it stays in the cache.
const PIECE_BYTES: usize = 1 << 16;

pub(super) struct Decoder<'a> {
    input: Input<'a>,
    /// Bytes that have been read and not yet passed on. Between pieces, the start of a character at most.
    raw: Vec<u8>,
    /// The CRs, at most two, that may yet turn out to be part of one line end with an LF. Text mode on Windows turns
    /// CR LF into CR CR LF.
    held_returns: usize,
}

impl<'a> Decoder<'a> {
    pub fn open(file: Box<dyn Read + 'a>, budget: Budget<'a>) -> Result<Self, Error> {
        Ok(Self { input: Input::open(file, budget)?, raw: Vec::new(), held_returns: 0 })
    }

    pub fn is_gzip(&self) -> bool {
        self.input.is_gzip
    }

    /// Adds the next piece to `text`, and says whether there may be more.
    pub fn append_to(&mut self, text: &mut Vec<u8>) -> Result<bool, Error> {
        let has_more = self.input.append_to(&mut self.raw, PIECE_BYTES)? == PIECE_BYTES;
        let mut raw = std::mem::take(&mut self.raw);
        let mut whole = raw.len();
        if raw.is_ascii() {
            self.append_lines(&raw, text);
        } else {
            // The last character may go on in the next piece, so it waits for that.
            if has_more && let Some(back) = raw.iter().rev().take(3).position(|&byte| byte >= 0xc0) {
                whole -= back + 1;
            }
            self.append_lines(plain_text(&raw[..whole]).as_bytes(), text);
        }
        if !has_more {
            text.resize(text.len() + self.held_returns, b'\n');
        }
        raw.drain(..whole);
        self.raw = raw;
        Ok(has_more)
    }

    /// Appends text with each line end, of whatever kind, as `\n`.
    fn append_lines(&mut self, piece: &[u8], text: &mut Vec<u8>) {
        let mut start = 0;
        // Control-Z closes a file from DOS.
        for end in memchr::memchr2_iter(b'\r', 0x1a, piece).chain([piece.len()]) {
            let between = &piece[start..end];
            if let Some(&first) = between.first() {
                let held = std::mem::take(&mut self.held_returns);
                // CRs before an LF are part of its line end. Before anything else, each is a line end of its own.
                if first != b'\n' {
                    text.resize(text.len() + held, b'\n');
                }
                text.extend(between);
            }
            match self.held_returns {
                _ if end == piece.len() => {}
                2 => text.push(b'\n'),
                _ => self.held_returns += 1,
            }
            start = end + 1;
        }
    }
}

/// UTF-8 with its typography made [`plain`]. Bytes that are not UTF-8 are taken as Windows-1252, as in old comments.
fn plain_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.extend(chunk.valid().chars().filter_map(plain));
        text.extend(ByteEncoding::Windows1252.decode(chunk.invalid()).chars().filter_map(plain));
    }
    text
}

/// The plain character that a typographer's one stands for, or nothing for an invisible one.
fn plain(char: char) -> Option<char> {
    match char {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => None,
        '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{2212}' | '\u{2010}'..='\u{2013}' => Some('-'),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        _ => Some(char),
    }
}
