//! The transaction around a [`Batch`]. Each table is read or written in a few statements, however large the batch.

use std::collections::BTreeSet;

use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Row};
use uuid::Uuid;
use warren_events::Manifest;
use warren_events::ledger::{Action, Change};
use warren_events::time::{self, Millis};

use super::{Store, blobs, decode_error, game_in, uuid_in};
use crate::batch::{Batch, Loaded};
use crate::game_row::GameRow;

/// A receipt outlives its command's deadline by this much, in case clocks differ.
const RECEIPT_MARGIN: Millis = 5 * 60 * 1_000;
const MOST_ROWS_PER_STATEMENT: usize = 64;

pub struct Transaction(sqlx::Transaction<'static, Any>);

/// The ids of the rows that a batch needs.
#[derive(Default)]
pub struct Names {
    games: BTreeSet<String>,
    commands: BTreeSet<String>,
    blobs: BTreeSet<String>,
}

impl Names {
    pub fn in_changes<'a>(changes: impl Iterator<Item = &'a Change>) -> Self {
        let mut names = Self::default();
        for change in changes {
            names.games.insert(change.game_id.to_string());
            if let Action::Append(proposal) = &change.action {
                names.commands.extend(proposal.command.iter().map(|receipt| receipt.id.to_string()));
                names.blobs.extend(proposal.decision.keep.iter().map(ToString::to_string));
            }
        }
        names
    }

    pub fn in_manifest(manifest: &Manifest) -> Self {
        Self {
            games: [manifest.summary.game_id.to_string()].into(),
            commands: manifest.keys.iter().map(|key| key.id.to_string()).collect(),
            blobs: manifest.blobs.iter().map(ToString::to_string).collect(),
        }
    }
}

impl Store {
    /// Locks and reads the rows.
    pub async fn begin(&self, Names { mut games, commands, blobs }: Names) -> sqlx::Result<(Transaction, Loaded)> {
        // PostgreSQL locks rows, in id order so that two ledgers cannot deadlock. SQLite locks the whole file.
        let (begin, lock) = if self.sqlite { ("BEGIN IMMEDIATE", "") } else { ("BEGIN", "ORDER BY id FOR UPDATE") };
        let mut transaction = self.writers.begin_with(begin).await?;
        let mut loaded = Loaded::default();
        for row in select(&mut transaction, "id, game_id, fingerprint FROM receipts", commands, "").await? {
            let game_id = uuid_in(&row, "game_id")?;
            games.insert(game_id.to_string());
            loaded.receipts.insert(uuid_in(&row, "id")?, (game_id, row.try_get("fingerprint")?));
        }
        for row in select(&mut transaction, "id, data FROM games", games, lock).await? {
            loaded.games.insert(uuid_in(&row, "id")?, game_in(&row)?);
        }
        for row in select(&mut transaction, "id FROM blobs", blobs, lock).await? {
            loaded.blobs.extend(row.try_get::<String, _>("id")?.try_into());
        }
        Ok((Transaction(transaction), loaded))
    }
}

impl Transaction {
    pub async fn commit(mut self, batch: &Batch<'_>) -> sqlx::Result<()> {
        let connection = &mut *self.0;
        let events = batch.moment.sealed.iter().map(|event| {
            let json = serde_json::to_string(event).map_err(decode_error)?;
            Ok([
                text(event.game_id),
                Cell::Number(Some(event.sequence as i64)),
                text(&event.kind),
                Cell::Text(Some(json)),
            ])
        });
        insert(connection, "events (game_id, sequence, type, json)", events.collect::<sqlx::Result<_>>()?, "").await?;

        let receipts = batch.new_receipts.iter().map(|(game_id, receipt)| {
            let expires_at = receipt.fingerprint.is_none().then(|| receipt.deadline.saturating_add(RECEIPT_MARGIN));
            [text(receipt.id), text(game_id), Cell::Text(receipt.fingerprint.clone()), Cell::Number(expires_at)]
        });
        insert(connection, "receipts (id, game_id, fingerprint, expires_at)", receipts.collect(), "").await?;

        // The upsert below leaves a game's kind and age alone, which spares two indexes on every move.
        for game_id in &batch.revived {
            sqlx::query("DELETE FROM games WHERE id = $1").bind(game_id.to_string()).execute(&mut *connection).await?;
        }
        let changed = || batch.changed.iter().map(|id| (*id, batch.loaded.games[id].as_ref()));
        let games = changed().map(|(id, row)| columns(id, row)).collect::<sqlx::Result<_>>()?;
        let table = "games (id, game, status, created_at, updated_at, queue, sent_at, sweep_at, data)";
        let update = "ON CONFLICT (id) DO UPDATE SET status = excluded.status, updated_at = excluded.updated_at, \
             queue = excluded.queue, sent_at = excluded.sent_at, sweep_at = excluded.sweep_at, data = excluded.data";
        insert(connection, table, games, update).await?;

        blobs::record_uses(connection, &batch.blob_uses).await?;
        for (game_id, _) in changed().filter(|(_, row)| row.is_none()) {
            for statement in [
                "DELETE FROM events WHERE game_id = $1",
                "DELETE FROM receipts WHERE game_id = $1 AND expires_at IS NULL",
            ] {
                sqlx::query(statement).bind(game_id.to_string()).execute(&mut *connection).await?;
            }
            blobs::release_all(connection, game_id).await?;
        }
        self.0.commit().await
    }
}

fn columns(game_id: Uuid, row: Option<&GameRow>) -> sqlx::Result<[Cell; 9]> {
    let turn = row.and_then(GameRow::turn);
    Ok([
        text(game_id),
        text(row.map_or("", |row| &row.head.game)),
        text(row.map_or("deleted", |row| row.status.as_str())),
        Cell::Number(Some(row.map_or(0, |row| row.created_at))),
        Cell::Number(Some(row.and_then(|row| time::parse(&row.head.created)).unwrap_or_else(time::now))),
        Cell::Text(turn.filter(|turn| !turn.leased).map(|turn| turn.queue())),
        Cell::Number(turn.map(|turn| turn.sent_at)),
        Cell::Number(turn.map(|turn| turn.sweep_at)),
        Cell::Text(row.map(serde_json::to_string).transpose().map_err(decode_error)?),
    ])
}

enum Cell {
    Text(Option<String>),
    Number(Option<i64>),
}

fn text(value: impl ToString) -> Cell {
    Cell::Text(Some(value.to_string()))
}

/// `$first, …` for `count` values.
fn placeholders(first: usize, count: usize) -> String {
    (first..first + count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ")
}

/// Statements take a power of two of ids or rows, so that a handful of prepared ones serve every batch.
async fn select(
    connection: &mut AnyConnection,
    what: &str,
    ids: BTreeSet<String>,
    tail: &str,
) -> sqlx::Result<Vec<AnyRow>> {
    if ids.is_empty() {
        return Ok(vec![]);
    }
    let count = ids.len().next_power_of_two();
    let query = sqlx::query(AssertSqlSafe(format!("SELECT {what} WHERE id IN ({}) {tail}", placeholders(1, count))));
    let padded = ids.into_iter().chain(std::iter::repeat(String::new())).take(count);
    padded.fold(query, |query, id| query.bind(id)).fetch_all(connection).await
}

async fn insert<const COLUMNS: usize>(
    connection: &mut AnyConnection,
    table: &str,
    rows: Vec<[Cell; COLUMNS]>,
    tail: &str,
) -> sqlx::Result<()> {
    let mut rows = rows.into_iter();
    while rows.len() > 0 {
        let count = (1 << rows.len().ilog2()).min(MOST_ROWS_PER_STATEMENT);
        let values: Vec<_> = (0..count).map(|row| format!("({})", placeholders(row * COLUMNS + 1, COLUMNS))).collect();
        let mut query = sqlx::query(AssertSqlSafe(format!("INSERT INTO {table} VALUES {} {tail}", values.join(", "))));
        for cell in rows.by_ref().take(count).flatten() {
            query = match cell {
                Cell::Text(text) => query.bind(text),
                Cell::Number(number) => query.bind(number),
            };
        }
        query.execute(&mut *connection).await?;
    }
    Ok(())
}
