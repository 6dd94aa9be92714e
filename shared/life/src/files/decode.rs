//! Undoes what compressors, editors and web pages do to a file: gives plain UTF-8 with `\n` line ends, piece by piece.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

use crate::{Error, Limits};

/// How much is read at a time, in bytes: few system calls, and it stays in the cache.
const PIECE_BYTES: u64 = 1 << 16;

type Input<'a> = Box<dyn Read + 'a>;

#[derive(Clone, Copy)]
enum Encoding {
    /// Bytes that are not UTF-8 are taken as Latin-1.
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub(super) struct Decoder<'a> {
    input: Input<'a>,
    pub is_gzip: bool,
    encoding: Encoding,
    limits: Limits,
    bytes_read: u128,
    /// Bytes not yet decoded. Between pieces, the start of a character at most.
    raw: Vec<u8>,
    /// The CRs, at most two, that may yet turn out to be part of one line end with an LF. Text mode on Windows turns
    /// CR LF into CR CR LF.
    held_returns: usize,
}

impl<'a> Decoder<'a> {
    pub fn open(input: Input<'a>, limits: &Limits) -> Result<Self, Error> {
        let (mut start, mut input) = peek(input)?;
        let is_gzip = start.starts_with(&[0x1f, 0x8b]);
        if is_gzip {
            (start, input) = peek(Box::new(MultiGzDecoder::new(input))).map_err(gzip_error)?;
        }
        let refuse = |what| Err(Error::Invalid(format!("this is {what}, not a pattern file")));
        let encoding = match start[..] {
            [b'P', b'K', 3, 4] => return refuse("a zip archive (unpack it first)"),
            [0x89, b'P', b'N', b'G'] | [b'G', b'I', b'F', b'8'] | [0xff, 0xd8, 0xff, _] => return refuse("a picture"),
            [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => return refuse("UTF-32 text (save it as UTF-8)"),
            [0xff, 0xfe, ..] | [1..=255, 0, _, 0] => Encoding::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=255, 0, _] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Utf8,
        };
        let limits = *limits;
        Ok(Self { input, is_gzip, encoding, limits, bytes_read: 0, raw: Vec::new(), held_returns: 0 })
    }

    /// Adds the next piece to `text`, and says whether there may be more.
    pub fn append_to(&mut self, text: &mut Vec<u8>) -> Result<bool, Error> {
        let read = self.input.by_ref().take(PIECE_BYTES).read_to_end(&mut self.raw);
        let read = read.map_err(if self.is_gzip { gzip_error } else { Error::Io })? as u64;
        self.bytes_read += u128::from(read);
        self.limits.check_file(self.bytes_read)?;
        let has_more = read == PIECE_BYTES;

        let mut raw = std::mem::take(&mut self.raw);
        let mut whole = raw.len();
        match self.encoding {
            Encoding::Utf8 if raw.is_ascii() => self.append_lines(&raw, text),
            Encoding::Utf8 => {
                if has_more && let Some(back) = raw.iter().rev().take(3).position(|&byte| byte >= 0xc0) {
                    whole -= back + 1;
                }
                let chars = raw[..whole]
                    .utf8_chunks()
                    .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into())));
                self.append_lines(chars.filter_map(plain).collect::<String>().as_bytes(), text);
            }
            Encoding::Utf16(unit) => {
                // A surrogate pair that is cut in two is lost, but those occur only in comments.
                let chars = char::decode_utf16(raw.as_chunks().0.iter().map(|&pair| unit(pair)));
                let chars = chars.map(|char| char.unwrap_or(char::REPLACEMENT_CHARACTER));
                self.append_lines(chars.filter_map(plain).collect::<String>().as_bytes(), text);
            }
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
                text.resize(text.len() + if first == b'\n' { 0 } else { held }, b'\n');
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

/// The first four bytes, and an input that still starts with them.
fn peek(mut input: Input<'_>) -> io::Result<(Vec<u8>, Input<'_>)> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

fn gzip_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => {
            Error::Invalid(format!("the gzip data is damaged or cut short: {error}"))
        }
        _ => Error::Io(error),
    }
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
