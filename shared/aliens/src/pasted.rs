//! Takes out what comes along when a map is pasted: Markdown's fences, `//` comments, and the fights of an invasion.
//!
//! This is done to a new map before it is parsed and stored. The parser knows none of it, since stored maps must go on
//! being read as they were played.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr2, memchr3, memmem, memrchr2};

use crate::parse::from_utf16;

const FENCE: &[u8] = b"```";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// As [`Fight`](crate::Fight) writes it.
const FIGHT: &[u8] = b" has been destroyed by alien ";

/// The map without fences, `//` comments and fights.
///
/// Line ends stay, so that errors name the lines of the original. A map with nothing to take out comes back untouched.
pub fn clean_pasted_map(map: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    let decoded = match from_utf16(&map) {
        Cow::Owned(decoded) => Some(decoded),
        Cow::Borrowed(_) => None,
    };
    let Some(first) = next_cut(decoded.as_deref().unwrap_or(&map), 0) else { return map };
    let mut text = decoded.unwrap_or_else(|| map.into_owned());

    // What is kept moves towards the start, in place.
    let mut written = first.line.start;
    let mut next = Some(first);
    while let Some(Cut { line, kept }) = next {
        next = next_cut(&text, line.end);
        let untouched = line.end..next.as_ref().map_or(text.len(), |next| next.line.start);
        for part in [kept, untouched] {
            let length = part.len();
            text.copy_within(part, written);
            written += length;
        }
    }
    text.truncate(written);
    Cow::Owned(text)
}

/// A line, without its line end, of which only a part belongs to the map.
struct Cut {
    line: Range<usize>,
    kept: Range<usize>,
}

/// Looks only at the lines that have one of three rare characters, which vector instructions find quickly.
fn next_cut(text: &[u8], mut from: usize) -> Option<Cut> {
    loop {
        let found = from + memchr3(b'`', b'/', b'!', &text[from..])?;
        let start = memrchr2(b'\n', b'\r', &text[from..found]).map_or(from, |line_end| from + line_end + 1);
        let end = memchr2(b'\n', b'\r', &text[found..]).map_or(text.len(), |line_end| found + line_end);
        let kept = kept_part(&text[start..end]);
        if kept.len() < end - start {
            return Some(Cut { line: start..end, kept: start + kept.start..start + kept.end });
        }
        from = end;
    }
}

fn kept_part(line: &[u8]) -> Range<usize> {
    let indent = line.len() - line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_start().len();
    // The slashes in `http://` open no comment.
    let opens_comment = |&at: &usize| at == indent || b" \t,;".contains(&line[at - 1]);
    let mut end = memmem::find_iter(line, b"//").find(opens_comment).unwrap_or(line.len());
    let mut start = 0;
    let mut content = line[indent..end].trim_ascii_end();

    // In a chat, a fence often shares its line with the first or the last city.
    if let Some(after) = content.strip_prefix(FENCE) {
        let is_language = after.iter().all(|&byte| byte.is_ascii_lowercase() || byte == b'`');
        if is_language {
            return 0..0;
        }
        start = indent + FENCE.len();
        content = after;
    }
    if let Some(before) = content.strip_suffix(FENCE) {
        end = start.max(indent) + before.len();
        content = before;
    }
    let is_fight = content.ends_with(b"!") && memmem::find(content, FIGHT).is_some();
    if is_fight { 0..0 } else { start..end }
}
