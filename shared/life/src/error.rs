//! What can go wrong with rules, patterns and files.

use std::io;

use crate::engine::error::EngineError;
use crate::limit_messages::{OVER_FILE_LIMIT, OVER_MEMORY_LIMIT};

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

impl Error {
    /// Whether the limit that was passed is the one on memory, so that the same work could succeed with more of it.
    pub fn is_memory_limit(&self) -> bool {
        matches!(self, Self::Limit(message) if message.contains(OVER_MEMORY_LIMIT))
    }

    /// Whether the limit that was passed is one of the caller's [`Limits`](crate::Limits). All others are fixed.
    pub fn is_adjustable_limit(&self) -> bool {
        self.is_memory_limit() || matches!(self, Self::Limit(message) if message.contains(OVER_FILE_LIMIT))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    #[test]
    fn only_the_limits_on_memory_and_files_are_adjustable() {
        let limits = Limits { memory_bytes: 1, file_bytes: 1 };
        assert!(limits.check_memory(2).unwrap_err().is_adjustable_limit());
        assert!(limits.check_file(2).unwrap_err().is_adjustable_limit());
        assert!(!Error::from(EngineError::OutOfRange).is_adjustable_limit());
    }
}
