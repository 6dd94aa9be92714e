//! One game in the [export format](warren_api::export), streamed from the ledger.

use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::{Stream, StreamExt};
use serde_json::value::RawValue;
use utoipa_axum::routes;
use warren_api::export::{ExportLine, MEDIA_TYPE};
use warren_events::{Binary, Problem};
use warren_host::{MIB, Purpose, Reservation};
use warren_messaging::Client;
use warren_protocol::{EventQuery, GameManifest};

use super::described::File;
use super::paging::DEFAULT_PAGE;
use crate::admission::Slot;
use crate::extract::{Accept, GameInPath};
use crate::failure::Failure;
use crate::gateway::{GatewayState, Routes};

/// How long a client has to read the blobs of a running game, which moves on and releases them meanwhile.
const KEEP_BLOBS: Duration = Duration::from_secs(15 * 60);
/// The chunks of a blob that are in flight, or one page of events.
const EXPORT_MEMORY_BYTES: u64 = 6 * MIB;
/// For generated clients, which do not know JSON lines.
const PLAIN_BYTES: &str = "application/octet-stream";

type Line = ExportLine<Box<RawValue>>;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export_game))
}

/// A whole game as JSON lines: its manifest, the boards or maps that it keeps, and its events
#[utoipa::path(get, path = "/api/v1/games/{id}/export", tag = "games", params(GameInPath), responses((
    status = 200, content((String = "application/jsonl"), (inline(File) = "application/octet-stream")),
    description = "Complete only if its last line is the `end` mark",
)))]
async fn export_game(
    State(gateway): GatewayState,
    GameInPath(id): GameInPath,
    accept: Accept,
) -> Result<Response, Failure> {
    let slot = gateway.admission.exports.take().await?;
    let reservation = gateway.host().memory.reserve(EXPORT_MEMORY_BYTES, Purpose::Request).await?;
    let manifest = gateway.client.manifest(id, KEEP_BLOBS).await?;
    let media_type = if accept.names(PLAIN_BYTES) { PLAIN_BYTES } else { MEDIA_TYPE };
    let headers = [
        (header::CONTENT_TYPE, media_type.into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{id}.jsonl\"")),
    ];
    Ok((headers, Body::from_stream(lines(gateway.client.clone(), manifest, slot, reservation))).into_response())
}

/// An error breaks the connection, so the client gets no end mark.
fn lines(
    client: Client,
    manifest: GameManifest,
    slot: Slot,
    reservation: Reservation,
) -> impl Stream<Item = Result<Vec<u8>, Problem>> {
    let game_id = manifest.summary.game_id;
    let last_sequence = manifest.summary.sequence;
    let blobs = manifest.blobs.clone();
    async_stream::try_stream! {
        let _held_until_the_end = (slot, reservation);
        yield ExportLine::HEADER.to_bytes();
        yield Line::Manifest(manifest.into()).to_bytes();
        // Blobs go first, since they are kept only for a while. Events stay.
        for id in blobs {
            for await (index, chunk) in client.blobs().download(&id).await?.enumerate() {
                yield Line::Blob { id: id.clone(), index: index as u32, data: Binary(chunk?) }.to_bytes();
            }
        }
        let mut next = Some(0);
        while let Some(from) = next.filter(|&from| from <= last_sequence) {
            let limit = (last_sequence - from + 1).min(DEFAULT_PAGE.into()) as u32;
            let page = client.events(EventQuery::new(game_id, from, limit)).await?;
            next = page.next;
            for event in page.events {
                yield Line::Event(event).to_bytes();
            }
        }
        yield Line::End { games: 1 }.to_bytes();
    }
}
