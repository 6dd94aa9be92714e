//! Messages to a game's service. What is inside `body` is between that service and its routes.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::ledger::Receipt;
use crate::Payload;
use crate::time::Millis;

/// Asks for a change. Answered with the game's summary once that is recorded.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    pub game_id: Uuid,
    /// The id was made for this command, so there is no game to look up first.
    pub new_game: bool,
    pub receipt: Receipt,
    pub body: Value,
}

/// Asks about a game and changes nothing. Answered with a [`Document`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub deadline: Millis,
    pub question: Question,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    Verify { game_id: Uuid },
    Ask { game_id: Option<Uuid>, body: Value },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub media_type: String,
    pub content: Payload,
}
