//! One game in the [export format](warren_api::export), streamed from the ledger.

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::{Stream, StreamExt, TryStreamExt};
use utoipa_axum::routes;
use warren_api::export::{Line, MEDIA_TYPE};
use warren_events::ledger::{EventQuery, Request};
use warren_events::{Binary, Manifest, Problem};
use warren_service::Client;

use super::{DEFAULT_PAGE, Routes, Shared};
use crate::failure::Failure;
use crate::input::GameId;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export_game))
}

/// A whole game as JSON lines: its manifest, the boards or maps that it keeps, and its events
#[utoipa::path(get, path = "/api/v1/games/{id}/export", tag = "games", params(GameId), responses((
    status = 200, body = String, content_type = "application/jsonl",
    description = "Complete only if its last line is the `end` mark",
)))]
async fn export_game(State(gateway): Shared, GameId(id): GameId) -> Result<Response, Failure> {
    let manifest = gateway.client.read(Request::Export { game_id: id }).await?;
    let lines = lines(gateway.client.clone(), manifest).map_ok(|line| line.to_bytes());
    let headers = [
        (header::CONTENT_TYPE, MEDIA_TYPE.into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{id}.jsonl\"")),
    ];
    Ok((headers, Body::from_stream(lines)).into_response())
}

fn lines(client: Client, manifest: Manifest) -> impl Stream<Item = Result<Line, Problem>> {
    let (game_id, head, blobs) = (manifest.summary.game_id, manifest.summary.sequence, manifest.blobs.clone());
    async_stream::try_stream! {
        yield Line::HEADER;
        yield Line::Manifest(manifest.into());
        // Blobs go first, since a running game soon releases its checkpoint. Its events stay.
        for id in blobs {
            for await (index, chunk) in client.download(&id).await?.enumerate() {
                yield Line::Blob { id: id.clone(), index: index as u32, data: Binary(chunk?) };
            }
        }
        let mut next = Some(0);
        while let Some(from) = next.filter(|&from| from <= head) {
            let limit = (head - from + 1).min(DEFAULT_PAGE.into()) as u32;
            let page = client.events(EventQuery { game_id, from, limit, except: None }).await?;
            next = page.next;
            for event in page.events {
                yield Line::Event(event);
            }
        }
        yield Line::End { games: 1 };
    }
}
