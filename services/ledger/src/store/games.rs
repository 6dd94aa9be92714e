//! The table `games`. A row that cannot be read never fails a statement: it comes back as a damaged game.

use futures::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row};
use warren_events::time::{self, Millis};
use warren_events::{BlobId, IdempotencyKey};
use warren_protocol::{GameId, GameQuery, GameSummary};

use super::bulk_sql::{SqlValue, insert, number, text};
use super::columns::{read_chain_id, read_count, read_game_id};
use super::connections::Store;
use super::filter::{Filter, lower_case};
use super::{blobs, receipts};
use crate::game_row::GameRow;
use crate::schedule::CLOCK_TOLERANCE;
use crate::stored_game::{Columns, StoredGame};

/// [`Timer::is_overdue`](crate::schedule::Timer::is_overdue) in SQL, with the time as `$1` and the time plus the
/// clock's tolerance as `$2`.
const IS_OVERDUE: &str = "(sweep_at <= $1 OR scheduled_at > $2)";

#[derive(Default)]
pub struct RunningGames {
    pub total: u64,
    pub overdue: u64,
    /// `None` stands for the turns whose lease has run out.
    pub queues_with_overdue_turns: Vec<Option<String>>,
}

/// A game's place in the list of games: when it was created, and its id.
type ListPosition = (Millis, GameId);

impl Store {
    /// What to select for [`read_columns`] and [`read_game`].
    pub(super) fn game_columns(&self) -> String {
        format!(
            "id, game, created_at, updated_at, chain_id, pinned, announced, recorded, {} FROM games",
            self.as_bytes("data")
        )
    }

    pub async fn ping(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT 1 FROM games LIMIT 1").execute(&self.readers).await.map(drop)
    }

    pub async fn game(&self, game_id: GameId) -> sqlx::Result<Option<StoredGame>> {
        self.game_on(&mut *self.readers.acquire().await?, game_id).await
    }

    /// All three as they were at one moment.
    pub async fn game_with_blobs_and_keys(
        &self,
        game_id: GameId,
    ) -> sqlx::Result<(Option<StoredGame>, Vec<BlobId>, Vec<IdempotencyKey>)> {
        let begin = if self.is_sqlite { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ" };
        let mut snapshot = self.readers.begin_with(begin).await?;
        let game = self.game_on(&mut snapshot, game_id).await?;
        let blobs = blobs::kept_by(&mut snapshot, game_id).await?;
        Ok((game, blobs, receipts::keys_of(&mut snapshot, game_id).await?))
    }

    /// A page of games, newest first. If there are more, the position of its last game comes with it.
    pub async fn games(
        &self,
        query: &GameQuery,
        before: Option<ListPosition>,
        now: Millis,
        most_bytes: usize,
    ) -> sqlx::Result<(Vec<GameSummary>, Option<ListPosition>)> {
        let (created_at, game_id) = before.unwrap_or((Millis::MAX, GameId(uuid::Uuid::max())));
        let Filter { conditions, values } = Filter::of(query, 4);
        let sql = format!(
            "SELECT {} WHERE (created_at, id) < ($1, $2) AND data IS NOT NULL {conditions}\
             ORDER BY created_at DESC, id DESC LIMIT $3",
            self.game_columns()
        );
        let mut statement =
            sqlx::query(AssertSqlSafe(sql)).bind(created_at).bind(game_id.to_string()).bind(i64::from(query.limit) + 1);
        for value in values {
            statement = statement.bind(value);
        }

        let mut rows = statement.fetch(&self.readers);
        let mut games = Vec::new();
        let mut bytes = 0;
        let mut last_position = None;
        while let Some(row) = rows.try_next().await? {
            if games.len() == query.limit as usize || bytes > most_bytes {
                return Ok((games, last_position));
            }
            let Some(columns) = read_columns(&row) else { continue };
            last_position = Some((columns.created_at, columns.game_id));
            if let Some(record) = read_game(&row, columns).record(now) {
                bytes += serde_json::to_vec(&record.summary).map_or(0, |json| json.len());
                games.push(record.summary);
            }
        }
        Ok((games, None))
    }

    pub async fn count_running(&self, now: Millis) -> sqlx::Result<RunningGames> {
        let sql = format!(
            "SELECT queue, count(*) AS total, count(CASE WHEN {IS_OVERDUE} THEN 1 END) AS overdue \
             FROM games WHERE status = 'running' GROUP BY queue ORDER BY queue"
        );
        let query = sqlx::query(AssertSqlSafe(sql)).bind(now).bind(now + CLOCK_TOLERANCE);
        let mut running = RunningGames::default();
        for row in query.fetch_all(&self.readers).await? {
            let overdue = row.try_get::<i64, _>("overdue")? as u64;
            running.total += row.try_get::<i64, _>("total")? as u64;
            running.overdue += overdue;
            if overdue > 0
                && let Ok(queue) = row.try_get("queue")
            {
                running.queues_with_overdue_turns.push(queue);
            }
        }
        Ok(running)
    }

    /// A turn from before the clock was set back counts as sent before anything else.
    pub async fn overdue_games(
        &self,
        queue: Option<&str>,
        now: Millis,
        sent_before: Millis,
        limit: u32,
    ) -> sqlx::Result<Vec<GameId>> {
        let sql = format!(
            "SELECT id FROM games WHERE status = 'running' AND {IS_OVERDUE} AND coalesce(queue, '') = $3 \
             AND (coalesce(sent_at, 0) < $4 OR scheduled_at > $2) ORDER BY sweep_at, id LIMIT $5"
        );
        let query = sqlx::query(AssertSqlSafe(sql))
            .bind(now)
            .bind(now + CLOCK_TOLERANCE)
            .bind(queue.unwrap_or_default().to_owned())
            .bind(sent_before)
            .bind(i64::from(limit));
        Ok(query.fetch_all(&self.readers).await?.iter().filter_map(read_game_id).collect())
    }

    /// Those that retention may delete.
    pub async fn games_at_rest_since(&self, cutoff: Millis, limit: u32) -> sqlx::Result<Vec<GameId>> {
        let query = sqlx::query(
            "SELECT id FROM games WHERE status IN ('paused', 'waiting', 'finished', 'failed') AND created_at < $1 \
             AND updated_at < $1 AND pinned = 0 LIMIT $2",
        );
        let rows = query.bind(cutoff).bind(i64::from(limit)).fetch_all(&self.readers).await?;
        Ok(rows.iter().filter_map(read_game_id).collect())
    }

    async fn game_on(&self, connection: &mut AnyConnection, game_id: GameId) -> sqlx::Result<Option<StoredGame>> {
        let query = sqlx::query(AssertSqlSafe(format!("SELECT {} WHERE id = $1", self.game_columns())));
        let row = query.bind(game_id.to_string()).fetch_optional(connection).await?;
        Ok(row.and_then(|row| Some(read_game(&row, read_columns(&row)?))))
    }
}

/// `None` for a row whose id is not a UUID, which no request could name.
pub(super) fn read_columns(row: &AnyRow) -> Option<Columns> {
    let game_id = read_game_id(row)?;
    Some(Columns {
        game_id,
        game: row.try_get("game").unwrap_or_default(),
        created_at: row.try_get("created_at").unwrap_or_default(),
        updated_at: row.try_get("updated_at").unwrap_or_default(),
        chain_id: read_chain_id(row, game_id),
        pinned: row.try_get::<i64, _>("pinned").is_ok_and(|pinned| pinned != 0),
        announced: read_count(row, "announced"),
        recorded: read_count(row, "recorded"),
    })
}

pub(super) fn read_game(row: &AnyRow, columns: Columns) -> StoredGame {
    let data: Option<Vec<u8>> = row.try_get("data").unwrap_or(Some(Vec::new()));
    StoredGame::read(columns, data.as_deref())
}

pub(super) async fn write(
    connection: &mut AnyConnection,
    games: &[(GameId, &StoredGame)],
    now: Millis,
) -> sqlx::Result<()> {
    let mut rows = Vec::new();
    let mut damaged = Vec::new();
    for &(game_id, game) in games {
        match game {
            StoredGame::Live(row) => rows.push(values_of(game_id, Some(row), now)),
            StoredGame::Deleted => rows.push(values_of(game_id, None, now)),
            StoredGame::Damaged(_) => damaged.push(game_id),
        }
    }
    let table = "games (id, game, status, created_at, updated_at, queue, sent_at, sweep_at, scheduled_at, chain_id, \
         pinned, announced, recorded, search_name, data)";
    // Leaving a game's kind and age alone spares two indexes on every move.
    let or_update = "ON CONFLICT (id) DO UPDATE SET status = excluded.status, updated_at = excluded.updated_at, \
         queue = excluded.queue, sent_at = excluded.sent_at, sweep_at = excluded.sweep_at, \
         scheduled_at = excluded.scheduled_at, pinned = excluded.pinned, announced = excluded.announced, \
         recorded = excluded.recorded, search_name = excluded.search_name, data = excluded.data";
    insert(connection, table, rows, or_update).await?;
    for game_id in damaged {
        // Its data stays as it is, for someone to mend or to look at.
        let fail = sqlx::query("UPDATE games SET status = 'failed', queue = NULL, sweep_at = NULL WHERE id = $1");
        fail.bind(game_id.to_string()).execute(&mut *connection).await?;
    }
    Ok(())
}

/// Without a row, these are the values of a tombstone.
fn values_of(game_id: GameId, row: Option<&GameRow>, now: Millis) -> [SqlValue; 15] {
    let (queue, sent_at) = row.and_then(|row| row.schedule.place_in_queue()).unzip();
    let timer = row.and_then(|row| row.schedule.timer());
    let own_chain_id = row.map(|row| row.chain_id).filter(|chain_id| chain_id.0 != game_id.0);
    [
        text(game_id),
        text(row.map_or("", |row| &row.head.game)),
        text(row.map_or("deleted", |row| row.status.as_str())),
        number(row.map_or(0, |row| row.created_at)),
        number(row.and_then(|row| time::parse(&row.head.created)).unwrap_or(now)),
        SqlValue::Text(queue),
        SqlValue::Number(sent_at),
        SqlValue::Number(timer.map(|timer| timer.overdue_at)),
        SqlValue::Number(timer.map(|timer| timer.set_at)),
        SqlValue::Text(own_chain_id.map(|chain_id| chain_id.to_string())),
        number(row.is_some_and(|row| row.pinned).into()),
        number(row.map_or(0, |row| row.announced as i64)),
        number(row.map_or(0, |row| row.recorded() as i64)),
        SqlValue::Text(row.and_then(|row| row.name.as_deref()).map(lower_case)),
        SqlValue::Text(row.map(|row| serde_json::to_string(row).expect("a row is JSON"))),
    ]
}
