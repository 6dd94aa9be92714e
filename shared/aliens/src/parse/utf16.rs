//! Decides whether a map is UTF-16, and turns it into UTF-8 if so.

use std::borrow::Cow;

use warren_text::released::{is_unmarked_utf16, is_utf16};

/// Two bytes of printable 8-bit text, misread as one unit of UTF-16, give this character or a later one.
const FIRST_MISREAD_CHARACTER: char = '\u{900}';

/// UTF-16 as UTF-8, and anything else as it is.
///
/// Without a byte order mark, a map is UTF-16 if it starts like it (one of the first two bytes is zero) and goes on
/// like it. A map that merely has a stray zero byte is left as it is, for the parser to refuse with its line.
pub fn from_utf16(bytes: &[u8]) -> Cow<'_, [u8]> {
    if !is_utf16(bytes) {
        return Cow::Borrowed(bytes);
    }
    let text = warren_text::decode(bytes);
    if is_unmarked_utf16(bytes) && is_misread(&text) {
        return Cow::Borrowed(bytes);
    }
    Cow::Owned(text.into_owned().into_bytes())
}

/// As [`from_utf16`], but the first two bytes alone decide. Release 0.1.0 accepted and stored maps that it misread in
/// this way, and their games verify only if the maps are read the same again.
pub fn stored_from_utf16(bytes: &[u8]) -> Cow<'_, [u8]> {
    if !is_utf16(bytes) {
        return Cow::Borrowed(bytes);
    }
    Cow::Owned(warren_text::decode(bytes).into_owned().into_bytes())
}

/// Whether `text` is 8-bit text that was decoded as UTF-16, which merges each line end and `=` with its neighbour.
fn is_misread(text: &str) -> bool {
    !text.contains(['\n', '\r', '=']) && text.chars().any(|c| c >= FIRST_MISREAD_CHARACTER)
}
