//! JSON as editors and shells save it.

use std::borrow::Cow;

/// Undoes a byte order mark and UTF-16, which PowerShell and Notepad write. Other bytes pass unchanged.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (units, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => return rest.into(),
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [b'{' | b'[', 0, ..] => (bytes, u16::from_le_bytes),
        [0, b'{' | b'[', ..] => (bytes, u16::from_be_bytes),
        _ => return bytes.into(),
    };
    let chars = char::decode_utf16(units.as_chunks().0.iter().copied().map(unit));
    chars.map(|char| char.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into_bytes().into()
}
