//! Messages to a game's service. `Body` is one of the game's own types, which `warren-api` names.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use warren_events::Payload;
use warren_events::time::Millis;

use crate::{ChainId, GameId, GameManifest, Receipt};

/// Asks for a change. The answer is the game's summary, once the change is recorded.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Command<Body = Value> {
    pub game_id: GameId,
    /// The id was made for this command, so there is no game to look up first.
    pub new_game: bool,
    pub receipt: Receipt,
    pub body: Body,
    /// For a new game, in place of its default name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// See [`Proposal::pin`](crate::Proposal::pin).
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pin: bool,
}

/// Asks about a game and changes nothing. The answer is a [`Document`].
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Query<Body = Value> {
    #[schema(value_type = i64)]
    pub deadline: Millis,
    #[schema(inline)]
    pub question: Question<Body>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question<Body = Value> {
    /// One of the game's own queries.
    #[schema(rename_all = "camelCase")]
    Ask { game_id: Option<GameId>, body: Body },
    /// Answers a [`VerificationReport`](crate::VerificationReport).
    #[schema(rename_all = "camelCase")]
    Verify { game_id: GameId },
    /// Like `verify`, but replays all of a study, and not only a sample.
    #[schema(rename_all = "camelCase")]
    VerifyAll { game_id: GameId },
    /// Verifies a game whose events and blobs have been uploaded. Answers the [`GameManifest`] to store, or refuses.
    #[schema(rename_all = "camelCase")]
    CheckImport { manifest: Box<GameManifest>, chain_id: ChainId, replay: bool },
}

/// The answer to a query. If it is large, its start has come before in chunks, and `content` is the rest.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub media_type: String,
    pub content: Payload,
}
