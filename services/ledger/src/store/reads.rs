//! Finding games and events.

use futures::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};
use uuid::Uuid;
use warren_events::ledger::{EventQuery, GameQuery};
use warren_events::time::Millis;
use warren_events::{IdempotencyKey, Manifest};

use super::{Store, blobs, game_in, uuid_in};
use crate::game_row::GameRow;

#[derive(Default)]
pub struct Census {
    pub running: u64,
    pub overdue: u64,
    /// The queues that have overdue turns. `None` stands for lapsed leases.
    pub overdue_queues: Vec<Option<String>>,
}

fn games_in(rows: Vec<AnyRow>) -> sqlx::Result<Vec<GameRow>> {
    rows.iter().filter_map(|row| game_in(row).transpose()).collect()
}

impl Store {
    pub async fn ping(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT id FROM games LIMIT 1").execute(&self.readers).await.map(drop)
    }

    pub async fn game(&self, game_id: Uuid) -> sqlx::Result<Option<GameRow>> {
        let query = sqlx::query("SELECT data FROM games WHERE id = $1").bind(game_id.to_string());
        Ok(games_in(query.fetch_all(&self.readers).await?)?.pop())
    }

    /// The game, its blobs and its keys as they were at one moment.
    pub async fn manifest(&self, game_id: Uuid) -> sqlx::Result<Option<Manifest>> {
        let begin = if self.sqlite { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ" };
        let mut snapshot = self.readers.begin_with(begin).await?;
        let query = sqlx::query("SELECT data FROM games WHERE id = $1").bind(game_id.to_string());
        let Some(row) = games_in(query.fetch_all(&mut *snapshot).await?)?.pop() else { return Ok(None) };
        let blobs = blobs::kept_by(&mut snapshot, game_id).await?.into_iter().flat_map(TryInto::try_into).collect();
        let query = sqlx::query("SELECT id, fingerprint FROM receipts WHERE game_id = $1 AND expires_at IS NULL");
        let keys = query.bind(game_id.to_string()).fetch_all(&mut *snapshot).await?;
        let key = |row| Ok(IdempotencyKey { id: uuid_in(row, "id")?, fingerprint: Row::try_get(row, "fingerprint")? });
        Ok(Some(row.manifest(blobs, keys.iter().map(key).collect::<sqlx::Result<_>>()?)))
    }

    /// Newest first, with one more than the limit if there is one.
    pub async fn games(&self, query: &GameQuery, before: Option<(Millis, Uuid)>) -> sqlx::Result<Vec<GameRow>> {
        let (created_at, id) = before.unwrap_or((Millis::MAX, Uuid::max()));
        let filters = [("game", query.game.as_deref()), ("status", query.status.map(|status| status.as_str()))];
        let filters: Vec<_> = filters.into_iter().filter_map(|(column, value)| Some((column, value?))).collect();
        let conditions: String =
            filters.iter().zip(4..).map(|((column, _), n)| format!("AND {column} = ${n} ")).collect();
        let sql = format!(
            "SELECT data FROM games WHERE (created_at, id) < ($1, $2) AND data IS NOT NULL {conditions}\
             ORDER BY created_at DESC, id DESC LIMIT $3"
        );
        let statement =
            sqlx::query(AssertSqlSafe(sql)).bind(created_at).bind(id.to_string()).bind(i64::from(query.limit) + 1);
        let statement = filters.into_iter().fold(statement, |statement, (_, value)| statement.bind(value.to_owned()));
        games_in(statement.fetch_all(&self.readers).await?)
    }

    /// Events up to sequence `head`, as stored, and the sequence to go on from if they did not all fit.
    pub async fn events(
        &self,
        query: &EventQuery,
        head: u64,
        most_bytes: usize,
    ) -> sqlx::Result<(Vec<String>, Option<u64>)> {
        let mut rows = sqlx::query(
            "SELECT sequence, json FROM events WHERE game_id = $1 AND sequence BETWEEN $2 AND $3 AND type <> $4 \
             ORDER BY sequence LIMIT $5",
        )
        .bind(query.game_id.to_string())
        .bind(i64::try_from(query.from).unwrap_or(i64::MAX))
        .bind(head as i64)
        .bind(query.except.clone().unwrap_or_default())
        .bind(i64::from(query.limit) + 1)
        .fetch(&self.readers);
        let (mut events, mut bytes) = (Vec::new(), 0);
        while let Some(row) = rows.try_next().await? {
            if events.len() == query.limit as usize || bytes > most_bytes {
                return Ok((events, Some(row.try_get::<i64, _>("sequence")? as u64)));
            }
            let json: String = row.try_get("json")?;
            bytes += json.len();
            events.push(json);
        }
        Ok((events, None))
    }

    pub async fn has_receipt(&self, command: Uuid) -> sqlx::Result<bool> {
        let query = sqlx::query("SELECT id FROM receipts WHERE id = $1").bind(command.to_string());
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn forget_receipts(&self, now: Millis) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM receipts WHERE expires_at < $1").bind(now).execute(&self.writers).await.map(drop)
    }

    pub async fn census(&self, now: Millis) -> sqlx::Result<Census> {
        let query = sqlx::query(
            "SELECT queue, count(*) AS running, count(CASE WHEN sweep_at <= $1 THEN 1 END) AS overdue \
             FROM games WHERE status = 'running' GROUP BY queue",
        );
        let mut census = Census::default();
        for row in query.bind(now).fetch_all(&self.readers).await? {
            let overdue = row.try_get::<i64, _>("overdue")? as u64;
            census.running += row.try_get::<i64, _>("running")? as u64;
            census.overdue += overdue;
            if overdue > 0 {
                census.overdue_queues.push(row.try_get("queue")?);
            }
        }
        Ok(census)
    }

    pub async fn overdue(
        &self,
        queue: Option<&str>,
        now: Millis,
        sent_before: Millis,
        limit: u32,
    ) -> sqlx::Result<Vec<GameRow>> {
        let query = sqlx::query(
            "SELECT data FROM games WHERE status = 'running' AND coalesce(queue, '') = $1 AND sweep_at <= $2 \
             AND sent_at < $3 ORDER BY sweep_at LIMIT $4",
        );
        let query = query.bind(queue.unwrap_or_default().to_owned()).bind(now).bind(sent_before).bind(i64::from(limit));
        games_in(query.fetch_all(&self.readers).await?)
    }

    pub async fn at_rest_since(&self, cutoff: Millis, limit: u32) -> sqlx::Result<Vec<Uuid>> {
        let query = sqlx::query(
            "SELECT id FROM games WHERE status IN ('paused', 'waiting', 'finished', 'failed') AND created_at < $1 \
             AND updated_at < $1 LIMIT $2",
        );
        query
            .bind(cutoff)
            .bind(i64::from(limit))
            .fetch_all(&self.readers)
            .await?
            .iter()
            .map(|row| uuid_in(row, "id"))
            .collect()
    }
}
