//! A message of realistic size and shape, for measuring the broker.

use anyhow::Context;
use uuid::Uuid;
use warren_api::export::ExportLine;
use warren_bus::Message;
use warren_events::time;
use warren_messaging::json_message;
use warren_messaging::topology::TURN_HEADER;
use warren_protocol::{GameId, Ticket, TurnHeader};

use crate::server::Server;

/// Builds a turn as the ledger would send it for this game: its last event, with its state in a header.
pub fn from_game(server: &Server, game_id: GameId) -> anyhow::Result<Message> {
    let mut export = Vec::new();
    server.copy(server.get(&format!("/games/{game_id}/export")), &mut export)?;
    let mut state = None;
    let mut last_event = None;
    for line in serde_json::Deserializer::from_slice(&export).into_iter::<ExportLine>() {
        match line.context("cannot read the server's export")? {
            ExportLine::Manifest(manifest) => state = Some(manifest.state),
            ExportLine::Event(event) => last_event = Some(event),
            _ => {}
        }
    }
    let (state, last_event) = state.zip(last_event).context("the server's export holds no game")?;
    let ticket = Ticket(Uuid::new_v4());
    let turn = TurnHeader { ticket, attempts: 0, watched_at: time::now(), state, reports: 0, job_ms: 0, pinned: false };
    Ok(json_message("bench", game_id, &last_event).with_header(TURN_HEADER, serde_json::to_string(&turn)?))
}
