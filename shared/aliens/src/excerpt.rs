//! Quotes a user's text in a message.

/// Characters of a user's text that a message quotes: enough to recognise a line by.
const EXCERPT_CHARS: usize = 80;

/// The part of `text` around its character number `focus`, with control characters replaced.
pub fn excerpt(text: &str, focus: usize) -> String {
    let skipped = if focus < EXCERPT_CHARS * 3 / 4 { 0 } else { focus - EXCERPT_CHARS / 2 };
    let mut rest = text.chars().skip(skipped).map(|c| match c {
        '\t' => ' ',
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    });
    let shown: String = rest.by_ref().take(EXCERPT_CHARS).collect();
    let dots = |cut| if cut { "…" } else { "" };
    format!("{}{shown}{}", dots(skipped > 0), dots(rest.next().is_some()))
}
