//! From bytes as people save them to plain text, in pieces that threads can read on their own.

use std::borrow::Cow;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use warren_text::released::ByteEncoding;

use crate::cancel::check_cancel;
use crate::error::Error;
use crate::excerpt::excerpt;
use crate::workers::map_in_order;

/// Bytes in a piece: with what is parsed from it, one fits a core's own cache.
const PIECE_BYTES: usize = 64 * 1024;

/// The pieces of a small map are smaller, as fresh memory for their results would cost as much as reading them.
const MIN_PIECES: usize = 64;

/// Whole lines of printable text in composed form (NFC), with tabs, CR and LF as the only control characters.
pub struct Text<'a> {
    pub pieces: Vec<Cow<'a, str>>,
    /// At least as many as there are lines with a city, unless they end in CR alone.
    pub lines: usize,
    pub guessed_encoding: bool,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8], threads: usize, cancel: &AtomicBool) -> Result<Self, Error> {
        let raw = split(bytes);
        // Lazy, because a map in plain ASCII never needs the guess.
        let encoding = LazyLock::new(|| ByteEncoding::guess(bytes));
        let mut text = Self { pieces: Vec::with_capacity(raw.len()), lines: 1, guessed_encoding: false };
        let read = |n: usize| (clean(raw[n], || *encoding, cancel), line_feeds(raw[n]));
        map_in_order(threads, raw.len(), read, |n, ((piece, error), lines)| {
            check_cancel(cancel)?;
            text.pieces.push(piece);
            text.lines += lines;
            match error {
                Some((at, problem)) => Err(text.error(n, at, problem)),
                None => Ok(()),
            }
        })?;
        text.guessed_encoding = LazyLock::get(&encoding) == Some(&ByteEncoding::Windows1252);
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
    let size = PIECE_BYTES.min(bytes.len() / MIN_PIECES);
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

/// A piece as plain text, with the first thing in it that is not text. Once `cancel` is set, the text may be cut short.
fn clean<'a>(
    bytes: &'a [u8],
    encoding: impl Fn() -> ByteEncoding,
    cancel: &AtomicBool,
) -> (Cow<'a, str>, Option<(usize, String)>) {
    // No early exit, so that the test compiles to vector instructions.
    if bytes.iter().fold(true, |plain, &byte| plain & is_plain(byte)) {
        return (ByteEncoding::Utf8.decode(bytes), None);
    }
    // A piece is as long as its longest line, so the two slow steps watch the flag themselves.
    let is_wanted = |_: &char| check_cancel(cancel).is_ok();
    let mut text = encoding().decode(bytes);
    if text.chars().any(|c| normalise_char(c) != Some(c)) {
        text = text.chars().take_while(is_wanted).filter_map(normalise_char).collect();
    }
    if is_nfc_quick(text.chars()) != IsNormalized::Yes {
        text = text.nfc().take_while(is_wanted).collect();
    }
    let error = text.char_indices().find_map(|(at, c)| match c {
        '\t' | '\n' | '\r' => None,
        char::REPLACEMENT_CHARACTER => Some((at, "a character is damaged; save the map as UTF-8".into())),
        c if c.is_control() => Some((at, format!("control character U+{:04X}; a map is plain text", u32::from(c)))),
        _ => None,
    });
    (text, error)
}

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\r') | (byte == b'\t')
}

/// Drops what cannot be seen, and makes every kind of space and of line end the usual one.
fn normalise_char(c: char) -> Option<char> {
    match c {
        '\t' | '\n' | '\r' => Some(c),
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        // DOS's end of file, the soft hyphen, zero-width spaces and the byte order mark. Joiners stay, since
        // they are part of the spelling in some scripts.
        '\u{1a}' | '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        // Marks of writing direction, which could also reorder a terminal's line.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        c if c.is_whitespace() => Some(' '),
        c => Some(c),
    }
}
