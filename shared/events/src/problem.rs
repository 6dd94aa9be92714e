//! Why something was not done, in words for the person who asked.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

/// What a caller branches on: the first five are refusals, the others may go through on another try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum ProblemKind {
    BadInput,
    NotFound,
    /// Not allowed in the game's present state.
    Conflict,
    PastLimit,
    /// A mistake of Warren's own.
    Internal,
    Overloaded,
    /// A part of Warren is down.
    Unavailable,
    /// The work was cut short: its time ran out, or it was no longer wanted.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[error("{detail}")]
#[schema(as = ServiceProblem)]
pub struct Problem {
    pub kind: ProblemKind,
    pub detail: String,
    /// A game that goes on despite the problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_id: Option<Uuid>,
}

impl Problem {
    pub fn new(kind: ProblemKind, detail: impl ToString) -> Self {
        Self { kind, detail: detail.to_string(), game_id: None }
    }

    pub fn bad_input(detail: impl ToString) -> Self {
        Self::new(ProblemKind::BadInput, detail)
    }

    pub fn conflict(detail: impl ToString) -> Self {
        Self::new(ProblemKind::Conflict, detail)
    }

    pub fn past_limit(detail: impl ToString) -> Self {
        Self::new(ProblemKind::PastLimit, detail)
    }

    pub fn internal(detail: impl ToString) -> Self {
        Self::new(ProblemKind::Internal, detail)
    }

    pub fn unavailable(detail: impl ToString) -> Self {
        Self::new(ProblemKind::Unavailable, detail)
    }

    pub fn interrupted() -> Self {
        Self::new(ProblemKind::Interrupted, "the work took longer than a request may (WARREN_REQUEST_SECONDS)")
    }

    pub fn overloaded(detail: impl ToString) -> Self {
        Self::new(ProblemKind::Overloaded, detail)
    }

    pub fn not_found(detail: impl ToString) -> Self {
        Self::new(ProblemKind::NotFound, detail)
    }

    pub fn no_game(game_id: Uuid) -> Self {
        Self::not_found(format!("there is no game {game_id}"))
    }

    /// Whether the same request may succeed if it is sent again later.
    pub fn is_retryable(&self) -> bool {
        matches!(self.kind, ProblemKind::Overloaded | ProblemKind::Unavailable | ProblemKind::Interrupted)
    }
}

/// Like `serde_json::from_value`, but the error names the field at fault.
pub fn from_value<T: DeserializeOwned>(value: serde_json::Value) -> Result<T, Problem> {
    deserialize(value)
}

/// Reads a `T` from any format, with an error that names the field at fault.
pub fn deserialize<'de, T: Deserialize<'de>>(input: impl Deserializer<'de>) -> Result<T, Problem> {
    serde_path_to_error::deserialize(input).map_err(|error| {
        let path = error.path().to_string();
        let cause = error.inner().to_string();
        let cause_names_the_field = path == "." || cause.starts_with("unknown field");
        let detail = if cause_names_the_field { cause } else { format!("`{path}`: {cause}") };
        Problem::bad_input(excerpt(&detail, 400))
    })
}

/// Someone's text, made fit to quote in an error: bounded, and without control characters.
pub fn excerpt(text: &str, most_chars: usize) -> String {
    let mut chars = text.chars().map(|char| if char.is_control() { '\u{fffd}' } else { char });
    let mut shown: String = chars.by_ref().take(most_chars).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    shown
}
