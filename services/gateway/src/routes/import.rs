//! One game in the [export format](warren_api::export), handed to the ledger, which checks its chain.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use bytes::Bytes;
use utoipa_axum::routes;
use warren_api::decode_text;
use warren_api::export::{self, ExportedGame, Imported};
use warren_events::{Arrival, Manifest, Problem};

use super::{Routes, Shared};
use crate::failure::Failure;
use crate::input::{Input, NoSettings};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(import_game))
}

/// Takes in one game from its export, with its hashes unchanged. Safe to repeat
#[utoipa::path(post, path = "/api/v1/games/import", tag = "games",
    request_body(content = String, content_type = "application/jsonl"),
    responses(
        (status = 201, body = Imported, description = "The game is new here"),
        (status = 200, body = Imported, description = "The game was here, in part or whole"),
    ),
)]
async fn import_game(State(gateway): Shared, input: Input) -> Result<(StatusCode, Json<Imported>), Failure> {
    let NoSettings {} = input.query_settings()?;
    let body = input.body.clone();
    let parts = tokio::task::spawn_blocking(move || take_apart(only_game(&body)?));
    let Parts { manifest, blobs, chain } = parts.await.map_err(Problem::internal)??;
    for blob in blobs {
        gateway.client.upload(blob).await?;
    }
    let game_id = manifest.summary.game_id;
    let outcome = gateway.client.import(manifest, chain, gateway.deadline()).await?;
    let status = if outcome == Arrival::Added { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(Imported { game_id, outcome })))
}

fn only_game(body: &[u8]) -> Result<ExportedGame, Problem> {
    if body.starts_with(&[0x1f, 0x8b]) {
        return Err(Problem::bad_input("the body is gzipped: unpack it, or use `warren import`"));
    }
    let mut only = None;
    export::read(export::json_values(&*decode_text(body)), |game| match only.replace(game) {
        Some(_) => Err(Problem::bad_input("this route takes one game; `warren import` takes any number")),
        None => Ok(()),
    })?;
    only.ok_or_else(|| Problem::bad_input("the body holds no game; expected an export"))
}

struct Parts {
    manifest: Manifest,
    blobs: Vec<Bytes>,
    /// A JSON array.
    chain: Bytes,
}

fn take_apart(ExportedGame { manifest, mut blobs, events }: ExportedGame) -> Result<Parts, Problem> {
    let blobs = manifest.blobs.iter().map(|id| export::checked_blob(id, blobs.remove(id).map(Bytes::from)));
    let (blobs, chain) = (blobs.collect::<Result<_, _>>()?, serde_json::to_vec(&events).map_err(Problem::internal)?);
    Ok(Parts { manifest, blobs, chain: chain.into() })
}
