//! Everything that is asked of the ledger outside play: reads, blobs, and games that move in or out.

use std::sync::Arc;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use warren_events::ledger::{EventPage, EventQuery, GamePage, GameQuery, Request};
use warren_events::time::Millis;
use warren_events::{Problem, ProblemKind, excerpt};
use warren_service::topology;

use crate::game_row::GameRow;
use crate::store::{Store, unavailable};
use crate::{Ledger, import};

const REQUESTS_AT_ONCE: u16 = 128;
/// A page is one message, and RabbitMQ takes none above 16 MiB.
const PAGE_BYTES: usize = 4 << 20;

pub async fn run(ledger: &Arc<Ledger>) {
    let shared = ledger.clone();
    let answer = move |request, _| answer(shared.clone(), request);
    ledger.node.answer_requests(&topology::ledger_requests(), REQUESTS_AT_ONCE, answer).await;
}

async fn answer(ledger: Arc<Ledger>, request: Request) -> Result<Box<RawValue>, Problem> {
    let store = &ledger.store;
    match request {
        Request::Ping => match ledger.node.trouble() {
            Some(trouble) => Err(Problem::unavailable(trouble)),
            None => json(store.ping().await),
        },
        Request::Game { game_id } => json(Ok(game(store, game_id).await?.record())),
        Request::Applied { command } => json(store.has_receipt(command).await),
        Request::Events(query) => json(Ok(events(store, query).await?)),
        Request::Games(query) => json(Ok(games(store, query).await?)),
        Request::Export { game_id } => {
            json(store.manifest(game_id).await.transpose().ok_or_else(|| Problem::no_game(game_id))?)
        }
        Request::Import { manifest, chain } => json(Ok(import::run(&ledger, *manifest, chain).await?)),
        Request::OfferBlob { id, chunks } => json(store.offer_blob(&id, chunks, store.clock.now()).await),
        Request::PutChunk { id, index, data } => json(store.put_chunk(&id, index, data.0.into()).await),
        Request::GetChunk { id, index } => match store.chunk(&id, index).await.transpose() {
            Some(chunk) => json(chunk),
            None => Err(Problem::new(ProblemKind::NotFound, format!("the blob {id} is not in the ledger"))),
        },
    }
}

fn json(read: sqlx::Result<impl Serialize>) -> Result<Box<RawValue>, Problem> {
    to_raw_value(&read.map_err(unavailable)?).map_err(Problem::internal)
}

async fn game(store: &Store, game_id: uuid::Uuid) -> Result<GameRow, Problem> {
    store.game(game_id).await.map_err(unavailable)?.ok_or_else(|| Problem::no_game(game_id))
}

async fn events(store: &Store, query: EventQuery) -> Result<EventPage, Problem> {
    let row = game(store, query.game_id).await?;
    // Stopping at the head that was just read makes the page and the status one picture.
    let (stored, next) = store.events(&query, row.head.sequence, PAGE_BYTES).await.map_err(unavailable)?;
    // Text that is no longer JSON is passed on as a string, for verification to name.
    let events = stored.into_iter().map(|text| serde_json::from_str(&text).unwrap_or(text.into())).collect();
    Ok(EventPage { events, next, status: row.status })
}

async fn games(store: &Store, query: GameQuery) -> Result<GamePage, Problem> {
    let before = query.cursor.as_deref().map(read_cursor).transpose()?;
    let mut rows = store.games(&query, before).await.map_err(unavailable)?;
    let more = rows.len() > query.limit as usize;
    rows.truncate(query.limit as usize);
    let next = rows.last().filter(|_| more).map(|last| format!("{}_{}", last.created_at, last.head.game_id));
    Ok(GamePage { games: rows.iter().map(GameRow::summary).collect(), next })
}

fn read_cursor(cursor: &str) -> Result<(Millis, uuid::Uuid), Problem> {
    let parts = cursor.split_once('_').and_then(|(created, id)| Some((created.parse().ok()?, id.parse().ok()?)));
    parts.ok_or_else(|| Problem::bad_input(format!("`{}` is not the `next` of a list of games", excerpt(cursor, 60))))
}
