//! Taking in a game from another Warren: whole or not at all, and never over events that differ.
//!
//! Its events arrive in batches, and are stored as a chain that no game has. One small transaction then gives the game
//! that chain. They are not published: that was done where they were recorded.

use serde::Deserialize;
use serde_json::value::RawValue;
use warren_events::time::{self, Millis};
use warren_events::{Arrival, BlobId, GameEvent, Problem, Status};
use warren_protocol::{ChainId, CommandId, EventQuery, GameId, GameManifest, NextTurn, Receipt};

use crate::backlog::{Backlog, Fate};
use crate::batch::{Batch, BlobUse, DroppedChain};
use crate::effects::Content;
use crate::game_row::GameRow;
use crate::ledger::Ledger;
use crate::schedule::Schedule;
use crate::store::{NewEvent, RowsToLock};
use crate::stored_game::{StoredGame, live_row};

/// An import that has sent nothing for this long has been given up, and its events are deleted.
const IMPORT_TIMEOUT: Millis = 60 * 60 * 1_000;
/// Only a game of Three can have events with a client's own ids, and it is shorter than this.
const EVENTS_SEARCHED_FOR_LAST_ID: u32 = 32;

/// An import whose events have all arrived.
struct Import<'a> {
    manifest: &'a GameManifest,
    chain_id: ChainId,
    created_at: Millis,
    /// The last few, in order.
    last_events: Vec<GameEvent>,
    /// If the start of the game is here already: the hash of our last event of it, and the blobs that we keep for it.
    ours: Option<(String, Vec<BlobId>)>,
}

pub async fn put_events(ledger: &Ledger, chain_id: ChainId, events: Vec<Box<RawValue>>) -> Result<(), Problem> {
    #[derive(Deserialize)]
    struct Columns {
        sequence: u64,
        #[serde(rename = "type")]
        kind: String,
    }

    let new_event = |json: Box<RawValue>| {
        let Columns { sequence, kind } = serde_json::from_str(json.get()).map_err(Problem::bad_input)?;
        Ok(NewEvent { chain_id, sequence, kind, status: Status::Running, json: json.get().into() })
    };
    let events = events.into_iter().map(new_event).collect::<Result<_, Problem>>()?;
    ledger.database(ledger.store.put_loose_events(chain_id, events, ledger.now() + IMPORT_TIMEOUT)).await
}

pub async fn finish(ledger: &Ledger, manifest: &GameManifest, chain_id: ChainId) -> Result<Arrival, Problem> {
    manifest.check()?;
    let (game_id, last_sequence) = (manifest.summary.game_id, manifest.summary.sequence);
    let (stored, kept_blobs, _) = ledger.database(ledger.store.game_with_blobs_and_keys(game_id)).await?;
    let ours = match stored {
        None | Some(StoredGame::Deleted) => None,
        stored => Some(live_row(game_id, stored)?),
    };
    if let Some(ours) = &ours {
        // A hash covers every event before it, so one comparison shows whether the shorter chain starts the longer.
        let shared_sequence = ours.head.sequence.min(last_sequence);
        let our_event = read_events(ledger, ours.chain_id, shared_sequence, 1).await?;
        let their_event = read_events(ledger, chain_id, shared_sequence, 1).await?;
        if our_event.first().map(|event| &event.hash) != their_event.first().map(|event| &event.hash) {
            return Err(differs(game_id));
        }
        if shared_sequence == last_sequence {
            return Ok(Arrival::Unchanged);
        }
    }

    // An empty batch puts off the upload's deletion. The cleanup deletes from the first event on, so if that one is
    // still there afterwards, they all are.
    ledger.database(ledger.store.put_loose_events(chain_id, Vec::new(), ledger.now() + IMPORT_TIMEOUT)).await?;
    let first_event = read_events(ledger, chain_id, 0, 1).await?.pop().filter(|event| event.sequence == 0);
    let first_event = first_event.ok_or_else(|| Problem::unavailable("the upload is no longer there; try again"))?;
    let from = (last_sequence + 1).saturating_sub(EVENTS_SEARCHED_FOR_LAST_ID.into());
    // Asking for one more shows a chain that goes on past the manifest's last event.
    let last_events = read_events(ledger, chain_id, from, EVENTS_SEARCHED_FOR_LAST_ID + 1).await?;
    manifest.check_last_event(last_events.last()).map_err(Problem::bad_input)?;

    let import = Import {
        manifest,
        chain_id,
        created_at: time::parse(&first_event.created).unwrap_or_else(|| ledger.now()),
        last_events,
        ours: ours.map(|row| (row.head.hash, kept_blobs)),
    };
    ledger.transact(&RowsToLock::for_import(manifest), |batch| import.add_to(batch)).await?
}

async fn read_events(ledger: &Ledger, chain_id: ChainId, from: u64, limit: u32) -> Result<Vec<GameEvent>, Problem> {
    let query = EventQuery::new(GameId::default(), from, limit);
    let (texts, _) = ledger.database(ledger.store.events(chain_id, &query, u64::MAX, usize::MAX)).await?;
    Ok(texts.iter().filter_map(|text| serde_json::from_str(text).ok()).collect())
}

fn differs(game_id: GameId) -> Problem {
    Problem::conflict(format!("game {game_id} is here with other events, and has been left as it is"))
}

impl Import<'_> {
    fn add_to(&self, batch: &mut Batch) -> Result<Arrival, Problem> {
        let summary = &self.manifest.summary;
        let game_id = summary.game_id;
        let old_row = match batch.loaded.games.get(&game_id) {
            Some(StoredGame::Live(row)) => Some(row.clone()),
            Some(StoredGame::Damaged(damaged)) => return Err(damaged.problem()),
            Some(StoredGame::Deleted) | None => None,
        };
        // The game may have changed since its events were compared, when its row was not locked.
        match old_row.as_ref().map(|row| &row.head.hash) {
            Some(hash) if *hash == summary.hash => return Ok(Arrival::Unchanged),
            hash if hash != self.ours.as_ref().map(|(compared, _)| compared) => return Err(differs(game_id)),
            _ => {}
        }
        let was_running = old_row.as_ref().is_some_and(|row| row.status == Status::Running);
        let starts = summary.status == Status::Running && !was_running;
        if starts {
            batch.check_room()?;
        }
        batch.check_blobs(&self.manifest.blobs)?;

        let row = GameRow { pinned: old_row.as_ref().is_some_and(|row| row.pinned), ..self.new_row(batch) };
        row.announce(Vec::new(), &batch.inputs, &mut batch.effects);
        batch.loaded.games.insert(game_id, StoredGame::Live(row.into()));
        batch.started_games += u64::from(starts);
        for key in &self.manifest.keys {
            let fingerprint = Some(key.fingerprint.clone());
            batch.add_receipt(game_id, Receipt { id: CommandId(key.id), deadline: batch.inputs.now, fingerprint });
        }

        let log_line = format!("a game of {} was imported, up to event {}", summary.game, summary.sequence);
        batch.effects.log(game_id, log_line);
        if let Some(old_row) = &old_row {
            let backlog = Backlog { fate: Fate::Replaced, ..old_row.backlog() };
            batch.effects.announce(Content::Backlog(backlog.clone()));
            batch.writes.dropped_chains.push(DroppedChain { backlog, last_sequence: Some(old_row.head.sequence) });
        }

        let writes = &mut batch.writes;
        writes.changed_games.insert(game_id);
        writes.replaced_games.push(game_id);
        writes.adopted_chains.push(self.chain_id);
        let released = self.ours.iter().flat_map(|(_, kept)| kept).cloned().map(BlobUse::Release);
        let kept = self.manifest.blobs.iter().cloned().map(BlobUse::Keep);
        writes.blob_uses.extend(released.chain(kept).map(|blob_use| (game_id, blob_use)));
        Ok(if old_row.is_some() { Arrival::Extended } else { Arrival::Added })
    }

    fn new_row(&self, batch: &Batch) -> GameRow {
        let GameManifest { summary, state, turn, .. } = self.manifest.clone();
        let inputs = &batch.inputs;
        let mut schedule = Schedule::idle(inputs);
        if let Some(turn) = turn {
            schedule.queue(NextTurn { long: turn.long, ..NextTurn::of(&turn.service) }, inputs);
        }
        if summary.status == Status::Failed {
            schedule.fail(inputs);
        }
        let our_ids = self.last_events.iter().filter(|event| has_warrens_id(event)).map(|event| event.event_id);
        GameRow {
            head: self.last_events.last().expect("the last event has been checked").clone(),
            last_id: our_ids.max().unwrap_or_default(),
            created_at: self.created_at,
            name: summary.name,
            status: summary.status,
            reason: summary.reason,
            settings: summary.settings,
            result: summary.result,
            state,
            progress: None,
            watched_at: inputs.now,
            schedule,
            trace: None,
            chain_id: self.chain_id,
            pinned: false,
            announced: summary.sequence + 1,
        }
    }
}

/// Warren's ids are UUIDv7s, whose top 48 bits are their event's time. A client's own id may be anything.
fn has_warrens_id(event: &GameEvent) -> bool {
    time::parse(&event.created) == Some((event.event_id.as_u128() >> 80) as i64)
}
