//! Quotes a user's text in a message.

/// How much of a user's text an error quotes, in characters: enough to recognise it, on one line.
const EXCERPT_CHARS: usize = 48;

/// The start of a user's text in quotes, with nothing in it that a terminal would act on.
pub(crate) fn quoted(text: &str) -> String {
    let mut excerpt = String::from('"');
    let mut chars = text.chars();
    for char in chars.by_ref().take(EXCERPT_CHARS) {
        match char {
            '"' | '\'' | '\\' => excerpt.push(char),
            _ => excerpt.extend(char.escape_debug()),
        }
    }
    excerpt.push_str(if chars.next().is_some() { "...\"" } else { "\"" });
    excerpt
}
