//! A line of a pattern file or a rule file, and errors that point into it.

use std::str::FromStr;

use crate::error::Error;
use crate::quote::quoted;

/// One line, without its end.
pub(crate) struct TextLine {
    pub number: u64,
    pub text: String,
    /// False for a last line that has no line end.
    pub is_ended: bool,
}

impl TextLine {
    /// The line without the space around it.
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The line with its indentation.
    pub fn indented_text(&self) -> &str {
        self.text.trim_end()
    }

    /// The line and the column of `part`, which is a slice of this line.
    pub fn position(&self, part: &str) -> (u64, u64) {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        (self.number, self.text.get(..offset).map_or(0, |before| before.chars().count()) as u64 + 1)
    }

    /// An error at `part`, which is a slice of this line.
    pub fn error(&self, part: &str, cause: impl ToString) -> Error {
        let (line, column) = self.position(part);
        Error::File { line, column, cause: cause.to_string() }
    }

    /// An error that says what should stand where `part` does.
    pub fn expected(&self, what: &str, part: &str) -> Error {
        let found = if part.is_empty() { "nothing".into() } else { quoted(part) };
        self.error(part, format!("expected {what}, found {found}"))
    }

    pub fn parse<T: FromStr>(&self, what: &str, part: &str) -> Result<T, Error> {
        part.trim().parse().map_err(|_| self.expected(what, part.trim()))
    }

    /// Two whole numbers with a comma or spaces between them.
    pub fn point(&self, part: &str) -> Result<(i128, i128), Error> {
        let part = part.trim();
        let pair = part.split_once(',').or_else(|| part.split_once(char::is_whitespace));
        let (x, y) = pair.ok_or_else(|| self.expected("two coordinates", part))?;
        Ok((self.parse("an x coordinate", x)?, self.parse("a y coordinate", y)?))
    }
}

/// A line's first word, and the rest.
pub(crate) fn split_tag(text: &str) -> (&str, &str) {
    let (tag, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (tag, rest.trim_start())
}
