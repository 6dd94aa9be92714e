//! Whether a game is running.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Running,
    Paused,
    /// For a person, or for a client that carries the events.
    Waiting,
    Finished,
    Failed,
}

impl Status {
    /// Every status but `Running`.
    pub const AT_REST: [Self; 4] = [Self::Paused, Self::Waiting, Self::Finished, Self::Failed];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Waiting => "waiting",
            Self::Finished => "finished",
            Self::Failed => "failed",
        }
    }
}
