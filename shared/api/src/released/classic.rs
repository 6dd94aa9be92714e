//! The commands that the default game had in release 0.1.0.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[deprecated(note = "send a `classic::Operation`")]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Start,
    Stop,
    Reset,
    /// Notes that these generations have left the queue. Refused if one is a repeat, or from before a reset.
    Take(Vec<Tag>),
}

/// Marks a state that the default game put in the queue.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tag {
    /// Changes with every reset.
    pub epoch: Uuid,
    pub generation: u64,
}
