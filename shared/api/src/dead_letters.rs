//! Malformed messages that a service has set aside.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Its texts are someone else's, so they are cut short and hold no control characters.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DeadLetter {
    /// Made from the contents, so copies of one message share it.
    pub id: String,
    /// The queue that it was taken from.
    pub queue: String,
    pub reason: String,
    /// The size of the whole body.
    pub bytes: usize,
    /// The start of the body.
    pub body: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DeadLetters {
    /// How many there are, listed or not.
    pub total: u32,
    /// Oldest first.
    pub letters: Vec<DeadLetter>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Replayed {
    pub replayed: u32,
    /// Left where they were, since their queue is full or is not one of Warren's.
    pub kept: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Dropped {
    pub dropped: u32,
}
