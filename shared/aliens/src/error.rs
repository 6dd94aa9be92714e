//! What can go wrong, worded for the person who wrote the map or the settings.

use crate::cancel::Cancelled;

/// A map or a setting that was refused. Every message is one line of bounded length, safe to show on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A line of the map is wrong. Lines and columns count from 1, columns in characters.
    #[error("line {line}, column {column}: {problem}, in `{excerpt}`")]
    Line { line: usize, column: usize, problem: String, excerpt: String },
    #[error("line 1: the map has no cities; a line looks like `Foo north=Bar west=Baz`")]
    NoCities,
    /// From [`Map::parse_upload`](crate::Map::parse_upload) only. Holds what was wrong with the map as one line.
    #[error(
        "{}the map has no line ends, so its lines may have been joined: \
         send it with `curl --data-binary`, not `-d`, and end each line with a line break",
        .0.as_ref().map_or(String::new(), |cause| format!("{cause}; "))
    )]
    JoinedLines(Option<Box<Error>>),
    #[error("{0}")]
    Setting(String),
    #[error("too many {what}: the limit is {limit}")]
    Limit { what: &'static str, limit: u64 },
    /// From [`Invasion::restore`](crate::Invasion::restore) only. Holds the reason.
    #[error("the saved invasion cannot be restored: {0}")]
    Checkpoint(&'static str),
    /// The cancel flag was raised while a map was being read.
    #[error("the invasion was cancelled")]
    Cancelled,
}

impl Error {
    /// Whether the input was too large, as opposed to wrong.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::Limit { .. })
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
