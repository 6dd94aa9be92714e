//! A message of realistic size and shape, for measuring the broker.

use anyhow::Context;
use uuid::Uuid;
use warren_api::export::Line;
use warren_bus::Message;
use warren_events::ledger::Turn;
use warren_events::time;
use warren_service::json_message;
use warren_service::topology::TURN_HEADER;

use crate::server::Server;

/// Builds a turn as the ledger would send it for this game: its last event, with its state in a header.
pub fn from_game(server: &Server, game_id: Uuid) -> anyhow::Result<Message> {
    let mut export = Vec::new();
    server.copy(server.get(&format!("/games/{game_id}/export")), &mut export)?;
    let mut state = None;
    let mut last_event = None;
    for line in serde_json::Deserializer::from_slice(&export).into_iter() {
        match line.context("cannot read the server's export")? {
            Line::Manifest(manifest) => state = Some(manifest.state),
            Line::Event(event) => last_event = Some(event),
            _ => {}
        }
    }
    let (state, last_event) = state.zip(last_event).context("the server's export holds no game")?;
    let turn = Turn { ticket: Uuid::new_v4(), attempts: 0, attended_at: time::now(), state };
    Ok(json_message("bench", game_id, &last_event).with_header(TURN_HEADER, serde_json::to_string(&turn)?))
}
