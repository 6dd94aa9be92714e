//! What can go wrong with rules, patterns and files.

use std::io;

use crate::EngineError;

/// Why a rule, a file or a request about a pattern was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is at fault. Lines and columns count from 1.
    #[error("line {line}, column {column}: {cause}")]
    File { line: u64, column: u64, cause: String },
    /// The input is wrong, or asks for a rule or grid that we do not run.
    #[error("{0}")]
    Invalid(String),
    /// The input is sound, but past a limit.
    #[error("{0}")]
    Limit(String),
    /// The reader or writer that the caller gave failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The caller cancelled the work.
    #[error("cancelled")]
    Cancelled,
}

/// How every message about the memory limit starts. [`Error::Limit`] holds only text, so this is what marks them.
pub(crate) const OVER_MEMORY_LIMIT: &str = "the pattern needs more than the memory limit";

impl Error {
    /// Whether the limit that was passed is the one on memory, so that the same work could succeed with more of it.
    pub fn is_memory_limit(&self) -> bool {
        matches!(self, Self::Limit(message) if message.contains(OVER_MEMORY_LIMIT))
    }
}

impl From<EngineError> for Error {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Cancelled => Self::Cancelled,
            EngineError::Memory { .. } | EngineError::OutOfRange => Self::Limit(error.to_string()),
            EngineError::Unreadable(_) => Self::Invalid(error.to_string()),
        }
    }
}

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
