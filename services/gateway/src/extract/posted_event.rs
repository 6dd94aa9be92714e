//! A player's event that a client has sent. The gateway reads only which game it is for, and a player checks the rest.

use serde::Deserialize;
use serde_json::Value;
use warren_events::Problem;
use warren_protocol::GameId;

use super::game_id::refuse_default_game;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Addressed {
    game_id: GameId,
}

pub fn game_of_event(event: &Value) -> Result<GameId, Problem> {
    let Addressed { game_id } = warren_events::deserialize(event)?;
    refuse_default_game(game_id)?;
    Ok(game_id)
}
