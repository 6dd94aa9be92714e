//! The one place where bytes become text, and where text becomes a count. Knows nothing else of what the text says.
//!
//! Input is UTF-8 unless it starts with the byte order mark of UTF-16, or looks like UTF-16 without one (see
//! [`released`]).

mod count;
pub mod released;

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use crate::count::{CountError, parse_count, parse_count_in};

/// The longest byte order mark, which is UTF-8's.
const MAX_MARK_BYTES: u64 = 3;

/// The text without its byte order mark. Malformed bytes become U+FFFD, and valid UTF-8 is borrowed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark_length) = detect_encoding(bytes);
    let (text, _had_errors) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
    text
}

/// As [`decode`], but `None` if any bytes are malformed.
pub fn decode_strictly(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (encoding, mark_length) = detect_encoding(bytes);
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..])
}

/// A stream of the text as UTF-8 without a byte order mark, in bounded memory. Reads the first bytes at once.
///
/// UTF-8 input is passed on unchecked, so that a parser sees its malformed bytes and can refuse them. Malformed UTF-16
/// becomes U+FFFD.
pub fn decode_reader<'a>(mut input: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let mut start = Vec::new();
    input.by_ref().take(MAX_MARK_BYTES).read_to_end(&mut start)?;
    let (encoding, mark_length) = detect_encoding(&start);
    let without_mark = Cursor::new(start.split_off(mark_length)).chain(input);
    let transcode_from = if encoding == UTF_8 { None } else { Some(encoding) };
    Ok(DecodeReaderBytesBuilder::new().encoding(transcode_from).bom_sniffing(false).build(without_mark))
}

/// The encoding of a text that starts with these bytes, and the length of its byte order mark.
fn detect_encoding(start: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(start).unwrap_or_else(|| (released::guess_unmarked_utf16(start).unwrap_or(UTF_8), 0))
}
