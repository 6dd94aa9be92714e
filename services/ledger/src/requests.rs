//! Consumes `ledger.requests` and `ledger.transfers`: reads, blobs, cursors, and games that move in or out.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tracing::Instrument;
use warren_events::time::{self, Millis};
use warren_events::{Problem, Status, excerpt};
use warren_messaging::{Caller, topology, trace};
use warren_protocol::{EventPage, EventQuery, GameId, GameManifest, GamePage, GameQuery, LedgerRequest};

use crate::ledger::{IncomingChange, Ledger};
use crate::stored_game::live_row;
use crate::{batch, import, spans};

const REQUESTS_PREFETCH: u16 = 128;
/// Each holds a chunk of 1 MiB several times over.
const TRANSFERS_PREFETCH: u16 = 8;
/// A page is one message. It ends with the item that takes it past this.
const PAGE_BYTES: usize = 4 << 20;

pub async fn run(ledger: &Arc<Ledger>) {
    let shared = ledger.clone();
    let handle = move |request, caller: Caller| {
        let ledger = shared.clone();
        async move {
            let span = spans::begin_request(&request, caller.traceparent());
            let answer = answer(&ledger, request).instrument(span.clone()).await;
            trace::note_outcome(&span, &answer);
            drop(span);
            caller.reply(answer).await;
        }
    };
    let (requests, transfers) = (topology::ledger_requests(), topology::ledger_transfers());
    tokio::join!(
        ledger.context.serve_requests(&requests, REQUESTS_PREFETCH, handle.clone()),
        ledger.context.serve_requests(&transfers, TRANSFERS_PREFETCH, handle),
    );
}

async fn answer(ledger: &Ledger, request: LedgerRequest) -> Result<Box<RawValue>, Problem> {
    let store = &ledger.store;
    let now = ledger.now();
    match request {
        LedgerRequest::Ping => match ledger.context.readiness_error() {
            Some(error) => Err(Problem::unavailable(error)),
            None => json(ledger.database(store.ping()).await?),
        },
        LedgerRequest::Game { game_id } => {
            let record = ledger.database(store.game(game_id)).await?.and_then(|game| game.record(now));
            json(record.ok_or_else(|| Problem::no_game(game_id.0))?)
        }
        LedgerRequest::Applied { command } => json(ledger.database(store.has_receipt(command)).await?),
        LedgerRequest::Events(query) => json(events(ledger, query).await?),
        LedgerRequest::Games(query) => json(games(ledger, query).await?),
        LedgerRequest::Export { game_id, keep_seconds } => json(export(ledger, game_id, keep_seconds).await?),
        LedgerRequest::UrgentChange(change) => {
            let incoming = IncomingChange { change: batch::check(change)?, wants_verdict: true };
            json(ledger.commit(vec![incoming]).await?.remove(0)?)
        }

        LedgerRequest::OfferBlob { id, chunks } => json(ledger.database(store.offer_blob(&id, chunks, now)).await?),
        LedgerRequest::PutChunk { id, index, data } => {
            json(ledger.database(store.put_chunk(&id, index, data.0.into())).await?)
        }
        LedgerRequest::GetChunk { id, index } => {
            let chunk = ledger.database(store.chunk(&id, index)).await?;
            json(chunk.ok_or_else(|| Problem::not_found(format!("the blob {id} is not in the ledger")))?)
        }
        LedgerRequest::CopyChunk { from, to, index } => {
            let was_there = ledger.database(store.copy_chunk(&from, &to, index)).await?;
            if was_there { json(()) } else { Err(Problem::unavailable("the upload is no longer there; try again")) }
        }

        LedgerRequest::PutEvents { chain_id, events } => json(import::put_events(ledger, chain_id, events).await?),
        LedgerRequest::FinishImport { manifest, chain_id } => json(import::finish(ledger, &manifest, chain_id).await?),

        LedgerRequest::GetCursor { name } => json(ledger.database(store.cursor(&name)).await?),
        LedgerRequest::PutCursor { name, cursor } => json(ledger.database(store.put_cursor(&name, &cursor)).await?),
    }
}

fn json(answer: impl Serialize) -> Result<Box<RawValue>, Problem> {
    to_raw_value(&answer).map_err(Problem::internal)
}

async fn events(ledger: &Ledger, query: EventQuery) -> Result<EventPage, Problem> {
    let (chain_id, last_sequence, status) = match query.import {
        Some(chain_id) => (chain_id, u64::MAX, Status::Paused),
        None => {
            let row = live_row(query.game_id, ledger.database(ledger.store.game(query.game_id)).await?)?;
            // Reading no further than this row's last event makes the page agree with the status.
            (row.chain_id, row.head.sequence, row.status)
        }
    };
    let (stored, next) = ledger.database(ledger.store.events(chain_id, &query, last_sequence, PAGE_BYTES)).await?;
    // Every event goes out on one line. Text that is no longer JSON goes as a string, for verification to name.
    let as_json = |text: String| match serde_json::from_str::<&RawValue>(&text) {
        Ok(event) if !text.contains('\n') => Ok(event.to_owned()),
        Ok(event) => json(serde_json::from_str::<serde_json::Value>(event.get()).unwrap_or_default()),
        Err(_) => json(excerpt(&text, 1_000)),
    };
    Ok(EventPage { events: stored.into_iter().map(as_json).collect::<Result<_, _>>()?, next, status })
}

async fn games(ledger: &Ledger, query: GameQuery) -> Result<GamePage, Problem> {
    let before = query.cursor.as_deref().map(read_cursor).transpose()?;
    let (games, last) = ledger.database(ledger.store.games(&query, before, ledger.now(), PAGE_BYTES)).await?;
    Ok(GamePage { games, next: last.map(|(created_at, game_id)| format!("{created_at}_{game_id}")) })
}

fn read_cursor(cursor: &str) -> Result<(Millis, GameId), Problem> {
    let parts = cursor.split_once('_').and_then(|(created, id)| Some((created.parse().ok()?, id.parse().ok()?)));
    parts.ok_or_else(|| Problem::bad_input(format!("`{}` is not the `next` of a list of games", excerpt(cursor, 60))))
}

async fn export(ledger: &Ledger, game_id: GameId, keep_seconds: u32) -> Result<GameManifest, Problem> {
    let (game, blobs, keys) = ledger.database(ledger.store.game_with_blobs_and_keys(game_id)).await?;
    let manifest = live_row(game_id, game)?.manifest(blobs, keys);
    // If the game has released a blob just now, it is still there for some seconds, which is time enough for this.
    let needed_until = time::after(ledger.now(), Duration::from_secs(keep_seconds.into()));
    let keeping = ledger.database(ledger.store.keep_blobs_until(&manifest.blobs, needed_until)).await;
    // A game at rest needs no such help, so it can be exported even from a database whose disk is full.
    if manifest.summary.status == Status::Running {
        keeping?;
    }
    Ok(manifest)
}
