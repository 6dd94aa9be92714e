//! The two guesses at an encoding that release 0.1.0 made. Stored maps are parsed again for verification, so neither
//! may change.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-16 without a byte order mark shows in its first character, if that is ASCII: one of its two bytes is zero.
pub(crate) fn guess_unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Whether [`decode`](crate::decode) takes these bytes for UTF-16 although they have no byte order mark.
pub fn is_unmarked_utf16(bytes: &[u8]) -> bool {
    guess_unmarked_utf16(bytes).is_some()
}

/// Whether [`decode`](crate::decode) takes these bytes for UTF-16, with or without a byte order mark.
pub fn is_utf16(bytes: &[u8]) -> bool {
    is_unmarked_utf16(bytes) || Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// The encoding of a file that is not UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteEncoding {
    Utf8,
    Windows1252,
}

impl ByteEncoding {
    /// Windows-1252 if the first character beyond ASCII is not valid UTF-8.
    pub fn guess(file: &[u8]) -> Self {
        let rest = &file[Encoding::ascii_valid_up_to(file)..];
        let first_character = &rest[..rest.len().min(4)];
        if rest.is_empty() || Encoding::utf8_valid_up_to(first_character) > 0 { Self::Utf8 } else { Self::Windows1252 }
    }

    /// Decodes a part of a file, so a byte order mark means nothing here. Malformed bytes become U+FFFD.
    pub fn decode(self, part: &[u8]) -> Cow<'_, str> {
        let encoding = match self {
            Self::Utf8 => UTF_8,
            Self::Windows1252 => WINDOWS_1252,
        };
        let (text, _had_errors) = encoding.decode_without_bom_handling(part);
        text
    }
}
