//! Why an engine stopped.

use crate::limit_messages::over_memory_limit;

/// Why a jump or a run stopped short.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    #[error("cancelled")]
    Cancelled,
    #[error("{}", over_memory_limit(*limit_bytes))]
    Memory { limit_bytes: u64 },
    #[error("the pattern would pass the last generation (2^128 - 1) or the edge of space (2^125 cells out)")]
    OutOfRange,
    /// The bytes given to [`Run::restore`](crate::Run::restore) are not a saved run.
    #[error("the saved run cannot be read: {0}")]
    Unreadable(String),
}
