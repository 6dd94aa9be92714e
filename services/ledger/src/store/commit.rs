//! The transaction around a [`Batch`]: locking and reading its rows, and writing what it has decided.

use std::collections::BTreeSet;

use sqlx::{Any, Row};
use warren_events::{BlobId, time};
use warren_protocol::{Action, Change, GameId, GameManifest};

use super::bulk_sql::select_by_id;
use super::connections::Store;
use super::events::{self, NewEvent};
use super::{backlogs, blobs, games, receipts};
use crate::batch::{Batch, Loaded};
use crate::effects::RecordedEvent;
use crate::stored_game::StoredGame;

/// A blob that a game has released stays for this many leases.
const LEASES_TO_KEEP_A_RELEASED_BLOB: u32 = 2;

pub struct Transaction {
    inner: sqlx::Transaction<'static, Any>,
    is_sqlite: bool,
}

/// The ids of the rows that a batch needs.
#[derive(Default)]
pub struct RowsToLock {
    games: BTreeSet<String>,
    receipts: BTreeSet<String>,
    blobs: BTreeSet<String>,
}

impl RowsToLock {
    pub fn for_games(games: impl IntoIterator<Item = GameId>) -> Self {
        Self { games: games.into_iter().map(|id| id.to_string()).collect(), ..Self::default() }
    }

    pub fn for_changes<'a>(changes: impl Iterator<Item = &'a Change>) -> Self {
        let mut rows = Self::default();
        for change in changes {
            rows.games.insert(change.game_id.to_string());
            if let Action::Append(proposal) = &change.action {
                rows.receipts.extend(proposal.command.iter().map(|receipt| receipt.id.to_string()));
                rows.blobs.extend(proposal.update.keep.iter().map(ToString::to_string));
            }
        }
        rows
    }

    pub fn for_import(manifest: &GameManifest) -> Self {
        Self {
            receipts: manifest.keys.iter().map(|key| key.id.to_string()).collect(),
            blobs: manifest.blobs.iter().map(ToString::to_string).collect(),
            ..Self::for_games([manifest.summary.game_id])
        }
    }
}

impl Store {
    /// Locks and reads the rows.
    pub async fn begin(&self, rows: &RowsToLock) -> sqlx::Result<(Transaction, Loaded)> {
        // PostgreSQL locks rows, in id order so that two ledgers cannot deadlock. SQLite locks the whole file.
        let lock = if self.is_sqlite { "" } else { "ORDER BY id FOR UPDATE" };
        let mut transaction = self.begin_write().await?;
        let mut loaded = Loaded::default();

        let receipt_rows = select_by_id(&mut transaction, receipts::COLUMNS, &rows.receipts, "").await?;
        loaded.receipts.extend(receipt_rows.iter().filter_map(receipts::read));

        // A repeated creation is answered with the game that the first one made.
        let mut game_ids = rows.games.clone();
        game_ids.extend(loaded.receipts.values().map(|receipt| receipt.game_id.to_string()));
        for row in select_by_id(&mut transaction, &self.game_columns(), &game_ids, lock).await? {
            let Some(columns) = games::read_columns(&row) else { continue };
            loaded.updated_at.insert(columns.game_id, columns.updated_at);
            loaded.games.insert(columns.game_id, games::read_game(&row, columns));
        }

        for row in select_by_id(&mut transaction, "id FROM blobs", &rows.blobs, lock).await? {
            if let Ok(id) = BlobId::try_from(row.try_get::<String, _>("id")?) {
                loaded.blobs.insert(id);
            }
        }
        Ok((Transaction { inner: transaction, is_sqlite: self.is_sqlite }, loaded))
    }
}

impl Transaction {
    pub async fn commit(mut self, batch: &Batch) -> sqlx::Result<()> {
        let connection = &mut *self.inner;
        let (writes, now) = (&batch.writes, batch.inputs.now);

        let new_events = batch.effects.new_events.iter().map(|RecordedEvent { chain_id, event, status }| NewEvent {
            chain_id: *chain_id,
            sequence: event.sequence,
            kind: event.kind.clone(),
            status: *status,
            json: serde_json::to_string(event).expect("an event is JSON"),
        });
        events::insert(connection, new_events.collect()).await?;
        for &chain_id in &writes.adopted_chains {
            events::adopt_chain(connection, chain_id).await?;
        }
        for dropped in &writes.dropped_chains {
            events::drop_chain(connection, dropped, now).await?;
        }
        backlogs::insert_dropped(connection, &writes.dropped_chains, now).await?;
        receipts::insert(connection, &writes.receipts).await?;

        for game_id in &writes.replaced_games {
            sqlx::query("DELETE FROM games WHERE id = $1").bind(game_id.to_string()).execute(&mut *connection).await?;
        }
        let changed_games: Vec<_> =
            writes.changed_games.iter().filter_map(|&id| Some((id, batch.loaded.games.get(&id)?))).collect();
        games::write(connection, &changed_games, now).await?;

        let needed_until = time::after(now, batch.inputs.timing.lease * LEASES_TO_KEEP_A_RELEASED_BLOB);
        blobs::record_uses(connection, &writes.blob_uses, needed_until).await?;
        for (game_id, game) in changed_games {
            if matches!(game, StoredGame::Deleted) {
                receipts::delete_keys_of(connection, game_id).await?;
                blobs::release_all(connection, game_id, now).await?;
            }
        }
        backlogs::save_marks(connection, &writes.marks, self.is_sqlite).await?;
        self.inner.commit().await
    }
}
