//! From bytes as people save them to plain text, in pieces that threads can read on their own.

use std::borrow::Cow;
use std::sync::LazyLock;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Error;
use crate::error::excerpt;
use crate::workers::in_order;

/// Bytes in a piece: with what is parsed from it, one fits a core's own cache.
const PIECE_BYTES: usize = 64 * 1024;

/// The pieces of a small map are smaller, as fresh memory for their results would cost as much as reading them.
const FEWEST_PIECES: usize = 64;

/// UTF-16 as UTF-8, and anything else as it is. Without a byte order mark, a zero byte gives UTF-16 away.
pub fn from_utf16(bytes: &[u8]) -> Cow<'_, [u8]> {
    let unit = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => return Cow::Borrowed(bytes),
    };
    // What is not UTF-16 after all becomes a control character, which is refused with its line.
    let (pairs, odd_byte) = bytes.as_chunks();
    let units = pairs.iter().copied().map(unit).chain(odd_byte.iter().map(|_| 0));
    Cow::Owned(char::decode_utf16(units).map(|c| c.unwrap_or('\0')).collect::<String>().into_bytes())
}

/// Whole lines of printable text in composed form (NFC), with tabs, CR and LF as the only control characters.
pub struct Text<'a> {
    pub pieces: Vec<Cow<'a, str>>,
    /// At least as many as there are lines with a city, unless they end in CR alone.
    pub lines: usize,
    pub guessed_encoding: bool,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8], threads: usize) -> Result<Self, Error> {
        let raw = split(bytes);
        let legacy = LazyLock::new(|| is_legacy(bytes));
        let mut text = Self { pieces: Vec::with_capacity(raw.len()), lines: 1, guessed_encoding: false };
        let read = |n: usize| (clean(raw[n], || *legacy), line_feeds(raw[n]));
        in_order(threads, raw.len(), read, |n, ((piece, flaw), lines)| {
            text.pieces.push(piece);
            text.lines += lines;
            flaw.map_or(Ok(()), |(at, problem)| Err(text.error(n, at, problem)))
        })?;
        text.guessed_encoding = LazyLock::get(&legacy) == Some(&true);
        Ok(text)
    }

    /// The error for a `problem` at byte `at` of a piece. Lines are counted only now, since most maps have no error.
    pub fn error(&self, piece: usize, at: usize, problem: String) -> Error {
        let (before, after) = self.pieces[piece].split_at(at);
        let earlier = self.pieces[..piece].iter().map(|piece| &**piece).chain([before]);
        let line = 1 + earlier.map(line_ends).sum::<usize>();
        let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let end = at + after.find(['\n', '\r']).unwrap_or(after.len());
        let focus = before[start..].chars().count();
        Error::Line { line, column: focus + 1, problem, excerpt: excerpt(&self.pieces[piece][start..end], focus) }
    }
}

pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Summed in bytes, which compiles to vector instructions.
fn line_feeds(text: &[u8]) -> usize {
    text.chunks(128).map(|block| usize::from(block.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>())).sum()
}

fn line_ends(text: &str) -> usize {
    line_feeds(text.as_bytes()) + text.split('\r').skip(1).filter(|after| !after.starts_with('\n')).count()
}

/// Cuts after line ends, never between CR and LF.
fn split(mut bytes: &[u8]) -> Vec<&[u8]> {
    let size = PIECE_BYTES.min(bytes.len() / FEWEST_PIECES);
    let mut pieces = Vec::new();
    while let Some(found) = bytes.get(size..).and_then(|rest| rest.iter().position(is_line_end)) {
        let end = size + found;
        let (piece, rest) = bytes.split_at(end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 });
        pieces.push(piece);
        bytes = rest;
    }
    pieces.push(bytes);
    pieces
}

/// Whether there are bytes beyond ASCII and the first of them are not UTF-8.
fn is_legacy(bytes: &[u8]) -> bool {
    let Some(first) = bytes.iter().position(|byte| !byte.is_ascii()) else { return false };
    bytes[first..bytes.len().min(first + 4)].utf8_chunks().next().is_some_and(|chunk| chunk.valid().is_empty())
}

/// A piece as plain text, with the place and the description of the first thing in it that is not text.
fn clean(bytes: &[u8], legacy: impl Fn() -> bool) -> (Cow<'_, str>, Option<(usize, String)>) {
    let text = match str::from_utf8(bytes) {
        // No early exit, so that the test compiles to vector instructions.
        Ok(text) if bytes.iter().fold(true, |plain, &byte| plain & is_plain(byte)) => return (text.into(), None),
        _ if legacy() => bytes.iter().copied().map(windows_1252).collect(),
        Ok(text) => Cow::Borrowed(text),
        Err(_) => String::from_utf8_lossy(bytes),
    };
    let text = if text.chars().all(|c| tidy(c) == Some(c)) { text } else { text.chars().filter_map(tidy).collect() };
    let text = if is_nfc(&text) { text } else { text.nfc().collect() };
    let flaw = text.char_indices().find_map(|(at, c)| match c {
        '\t' | '\n' | '\r' => None,
        char::REPLACEMENT_CHARACTER => Some((at, "a character is damaged; save the map as UTF-8".into())),
        c if c.is_control() => Some((at, format!("control character U+{:04X}; a map is plain text", u32::from(c)))),
        _ => None,
    });
    (text, flaw)
}

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\r') | (byte == b'\t')
}

/// Drops what cannot be seen, and makes every kind of space and of line end the usual one.
fn tidy(c: char) -> Option<char> {
    match c {
        '\t' | '\n' | '\r' => Some(c),
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        // DOS's end of file, the soft hyphen, zero-width spaces and the byte order mark. Joiners stay: they spell.
        '\u{1a}' | '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        // Marks of writing direction, which could also reorder a terminal's line.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        c if c.is_whitespace() => Some(' '),
        c => Some(c),
    }
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|n| FROM_0X80.chars().nth(n.into())).unwrap_or(byte.into())
}
