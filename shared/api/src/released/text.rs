//! JSON as editors and shells save it.

use std::borrow::Cow;

/// Undoes a byte order mark and UTF-16, which PowerShell and Notepad write. Other bytes pass unchanged.
#[deprecated(note = "use `warren_text::decode_strictly`")]
pub fn decode_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    match warren_text::decode_strictly(bytes) {
        Some(Cow::Borrowed(text)) => text.as_bytes().into(),
        Some(Cow::Owned(text)) => text.into_bytes().into(),
        None => bytes.into(),
    }
}
