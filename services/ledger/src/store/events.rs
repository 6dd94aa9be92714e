//! The tables `events` and `loose_chains`. The column `events.game_id` holds a chain's id.
//!
//! A chain is *loose* if no game has it: it is an unfinished import, or its game has been deleted or replaced.

use futures::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe, Row};
use warren_events::Status;
use warren_events::time::Millis;
use warren_protocol::limits::EVENT_BYTES;
use warren_protocol::{ChainId, EventQuery};

use super::bulk_sql::{self, SqlValue, number, text};
use super::connections::Store;
use crate::batch::DroppedChain;

/// Deleting this many takes a few milliseconds.
const EVENTS_PER_DELETION: i64 = 2_000;

pub struct NewEvent {
    pub chain_id: ChainId,
    pub sequence: u64,
    pub kind: String,
    /// The game's, after this event. It matters only for an event that is to be published.
    pub status: Status,
    pub json: String,
}

impl Store {
    /// Events up to `last_sequence`, as stored, and the sequence to go on from if they did not all fit.
    pub async fn events(
        &self,
        chain_id: ChainId,
        query: &EventQuery,
        last_sequence: u64,
        most_bytes: usize,
    ) -> sqlx::Result<(Vec<String>, Option<u64>)> {
        let sql = format!(
            "SELECT sequence, {} FROM events WHERE game_id = $1 AND sequence BETWEEN $2 AND $3 AND type <> $4 \
             ORDER BY sequence LIMIT $5",
            self.as_bytes("json")
        );
        let mut rows = sqlx::query(AssertSqlSafe(sql))
            .bind(chain_id.to_string())
            .bind(i64::try_from(query.from).unwrap_or(i64::MAX))
            .bind(i64::try_from(last_sequence).unwrap_or(i64::MAX))
            .bind(query.except.clone().unwrap_or_default())
            .bind(i64::from(query.limit) + 1)
            .fetch(&self.readers);
        let mut events = Vec::new();
        let mut bytes = 0;
        while let Some(row) = rows.try_next().await? {
            if events.len() == query.limit as usize || bytes > most_bytes {
                return Ok((events, Some(row.try_get::<i64, _>("sequence")? as u64)));
            }
            let mut json: Vec<u8> = row.try_get("json")?;
            // Only a damaged event is larger, and it must not make the page too large to send.
            json.truncate(2 * EVENT_BYTES);
            bytes += json.len();
            events.push(String::from_utf8(json).unwrap_or_default());
        }
        Ok((events, None))
    }

    /// Adds to a chain that no game has, and puts off its deletion until `delete_after`.
    pub async fn put_loose_events(
        &self,
        chain_id: ChainId,
        events: Vec<NewEvent>,
        delete_after: Millis,
    ) -> sqlx::Result<()> {
        let _one_at_a_time = self.bulk_write.lock().await;
        let mut transaction = self.begin_write().await?;
        mark_loose(&mut transaction, chain_id, delete_after).await?;
        // The same batch may be delivered twice.
        insert_with(&mut transaction, events, "ON CONFLICT DO NOTHING").await?;
        transaction.commit().await
    }

    /// Returns whether there may be more to delete.
    pub async fn delete_some_loose_events(&self, now: Millis) -> sqlx::Result<bool> {
        let due = sqlx::query(
            "SELECT id, (SELECT min(sequence) FROM events WHERE game_id = loose_chains.id) AS first \
             FROM loose_chains WHERE delete_after <= $1 AND id NOT IN (SELECT chain_id FROM dropped_backlogs) LIMIT 1",
        );
        let Some(row) = due.bind(now).fetch_optional(&self.readers).await? else { return Ok(false) };
        let chain_id: String = row.try_get("id")?;
        let first: Option<i64> = row.try_get("first")?;
        // A late copy of an import's batch can mark a chain as loose again after a game has adopted it.
        let owners = sqlx::query("SELECT id FROM games WHERE chain_id = $1 AND data IS NOT NULL");
        let is_adopted = owners.bind(chain_id.clone()).fetch_optional(&self.readers).await?.is_some();

        let _one_at_a_time = self.bulk_write.lock().await;
        let deletion = match first.filter(|_| !is_adopted) {
            Some(first) => sqlx::query("DELETE FROM events WHERE game_id = $1 AND sequence < $2")
                .bind(chain_id)
                .bind(first.saturating_add(EVENTS_PER_DELETION)),
            None => sqlx::query("DELETE FROM loose_chains WHERE id = $1").bind(chain_id),
        };
        deletion.execute(&self.writers).await?;
        Ok(true)
    }
}

/// Fails if a chain has one of these events already. That is the last line of defence against a fork.
pub(super) async fn insert(connection: &mut AnyConnection, events: Vec<NewEvent>) -> sqlx::Result<()> {
    insert_with(connection, events, "").await
}

/// Deletes a short chain at once, and leaves to the cleanup one that is long or has events still to be announced.
pub(super) async fn drop_chain(
    connection: &mut AnyConnection,
    DroppedChain { backlog, last_sequence }: &DroppedChain,
    now: Millis,
) -> sqlx::Result<()> {
    let chain_id = backlog.chain_id;
    let may_be_long = last_sequence.is_none_or(|last| last >= EVENTS_PER_DELETION as u64);
    if may_be_long || backlog.announced < backlog.recorded {
        return mark_loose(connection, chain_id, now).await;
    }
    sqlx::query("DELETE FROM events WHERE game_id = $1").bind(chain_id.to_string()).execute(connection).await.map(drop)
}

pub(super) async fn adopt_chain(connection: &mut AnyConnection, chain_id: ChainId) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM loose_chains WHERE id = $1").bind(chain_id.to_string()).execute(connection).await.map(drop)
}

async fn mark_loose(connection: &mut AnyConnection, chain_id: ChainId, delete_after: Millis) -> sqlx::Result<()> {
    let mark = sqlx::query(
        "INSERT INTO loose_chains (id, delete_after) VALUES ($1, $2) \
         ON CONFLICT (id) DO UPDATE SET delete_after = excluded.delete_after",
    );
    mark.bind(chain_id.to_string()).bind(delete_after).execute(connection).await.map(drop)
}

async fn insert_with(connection: &mut AnyConnection, events: Vec<NewEvent>, ending: &str) -> sqlx::Result<()> {
    let values = |NewEvent { chain_id, sequence, kind, status, json }| {
        let status = (status != Status::Running).then(|| status.as_str().to_owned());
        [text(chain_id), number(sequence as i64), text(kind), SqlValue::Text(status), SqlValue::Text(Some(json))]
    };
    let rows = events.into_iter().map(values).collect();
    bulk_sql::insert(connection, "events (game_id, sequence, type, status, json)", rows, ending).await
}
