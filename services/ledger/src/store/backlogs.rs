//! What has yet to be announced: the columns `announced` and `recorded` of `games`, and the table `dropped_backlogs`.

use futures::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row};
use warren_events::Status;
use warren_events::time::Millis;
use warren_protocol::limits::{self, EVENT_BYTES};

use super::bulk_sql::{self, SqlValue, number, text};
use super::columns::{read_chain_id, read_count, read_game_id};
use super::connections::Store;
use crate::backlog::{Backlog, Fate};
use crate::batch::DroppedChain;
use crate::schedule::CLOCK_TOLERANCE;

pub struct UnannouncedEvent {
    pub sequence: u64,
    /// The game's, after this event.
    pub status: Status,
    pub json: Vec<u8>,
}

impl Store {
    /// Those whose chain last changed at `cutoff` or before.
    pub async fn count_backlogs(&self, cutoff: Millis) -> sqlx::Result<i64> {
        let count = sqlx::query_scalar(
            "SELECT (SELECT count(*) FROM games WHERE announced < recorded AND updated_at <= $1) \
             + (SELECT count(*) FROM dropped_backlogs WHERE updated_at <= $1)",
        );
        count.bind(cutoff).fetch_one(&self.readers).await
    }

    /// The oldest of those whose chain last changed at `cutoff` or before, or before the clock was set back.
    pub async fn backlogs(&self, cutoff: Millis, now: Millis, limit: u32) -> sqlx::Result<Vec<Backlog>> {
        const DROPPED: &str = "SELECT id, chain_id, announced, recorded, deleted_game FROM dropped_backlogs \
             WHERE updated_at <= $1 OR updated_at > $2 ORDER BY updated_at LIMIT $3";
        const KEPT: &str = "SELECT id, chain_id, announced, recorded FROM games \
             WHERE announced < recorded AND (updated_at <= $1 OR updated_at > $2) ORDER BY updated_at LIMIT $3";
        let select = async |sql: &'static str| {
            let query = sqlx::query(sql).bind(cutoff).bind(now + CLOCK_TOLERANCE).bind(i64::from(limit));
            query.fetch_all(&self.readers).await
        };
        let dropped = select(DROPPED).await?;
        let kept = select(KEPT).await?;
        let dropped = dropped.iter().filter_map(|row| read_backlog(row, read_fate(row)));
        Ok(dropped.chain(kept.iter().filter_map(|row| read_backlog(row, Fate::Kept))).collect())
    }

    /// The first events of a backlog, and the sequence to go on from.
    pub async fn unannounced_events(
        &self,
        backlog: &Backlog,
        most_events: u32,
        most_bytes: usize,
    ) -> sqlx::Result<(Vec<UnannouncedEvent>, u64)> {
        let sql = format!(
            "SELECT sequence, {}, {} FROM events WHERE game_id = $1 AND sequence >= $2 AND sequence < $3 \
             ORDER BY sequence LIMIT $4",
            self.as_bytes("status"),
            self.as_bytes("json")
        );
        let mut rows = sqlx::query(AssertSqlSafe(sql))
            .bind(backlog.chain_id.to_string())
            .bind(backlog.announced as i64)
            .bind(backlog.recorded as i64)
            .bind(i64::from(most_events))
            .fetch(&self.readers);
        let mut events = Vec::new();
        let mut bytes = 0;
        while let Some(row) = rows.try_next().await? {
            let sequence = row.try_get::<i64, _>("sequence")? as u64;
            let mut json: Vec<u8> = row.try_get("json").unwrap_or_default();
            // Only a damaged event is larger, and it must not make a message that is too large to send.
            json.truncate(2 * EVENT_BYTES);
            bytes += json.len();
            events.push(UnannouncedEvent { sequence, status: read_status(&row), json });
            if events.len() == most_events as usize || bytes > most_bytes {
                return Ok((events, sequence + 1));
            }
        }
        Ok((events, backlog.recorded))
    }

    /// In a transaction of their own.
    pub async fn save_marks(&self, marks: &[Backlog]) -> sqlx::Result<()> {
        let mut transaction = self.begin_write().await?;
        save_marks(&mut transaction, marks, self.is_sqlite).await?;
        transaction.commit().await
    }
}

fn read_backlog(row: &AnyRow, fate: Fate) -> Option<Backlog> {
    let game_id = read_game_id(row)?;
    Some(Backlog {
        game_id,
        chain_id: read_chain_id(row, game_id),
        announced: read_count(row, "announced"),
        recorded: read_count(row, "recorded"),
        fate,
    })
}

fn read_fate(row: &AnyRow) -> Fate {
    match row.try_get::<Option<String>, _>("deleted_game") {
        Ok(None) => Fate::Replaced,
        Ok(Some(game)) if limits::check_name(&game).is_ok() => Fate::Deleted { game },
        _ => Fate::Deleted { game: "damaged".into() },
    }
}

fn read_status(row: &AnyRow) -> Status {
    let stored: Vec<u8> = row.try_get::<Option<_>, _>("status").ok().flatten().unwrap_or_default();
    Status::AT_REST.into_iter().find(|status| status.as_str().as_bytes() == stored).unwrap_or(Status::Running)
}

pub(super) async fn insert_dropped(
    connection: &mut AnyConnection,
    dropped: &[DroppedChain],
    now: Millis,
) -> sqlx::Result<()> {
    let mut rows = Vec::new();
    for DroppedChain { backlog, .. } in dropped.iter().filter(|dropped| !dropped.backlog.is_empty()) {
        let deleted_game = match &backlog.fate {
            Fate::Deleted { game } => Some(game.clone()),
            Fate::Kept | Fate::Replaced => None,
        };
        rows.push([
            text(backlog.game_id),
            text(backlog.chain_id),
            SqlValue::Text(deleted_game),
            number(backlog.recorded as i64),
            number(backlog.announced as i64),
            number(now),
        ]);
    }
    let table = "dropped_backlogs (id, chain_id, deleted_game, recorded, announced, updated_at)";
    bulk_sql::insert(connection, table, rows, "ON CONFLICT DO NOTHING").await
}

pub(super) async fn save_marks(connection: &mut AnyConnection, marks: &[Backlog], is_sqlite: bool) -> sqlx::Result<()> {
    let (kept, dropped): (Vec<_>, Vec<_>) = marks.iter().partition(|mark| mark.fate == Fate::Kept);
    update_marks(connection, "games", &kept, is_sqlite).await?;
    if !dropped.is_empty() {
        update_marks(connection, "dropped_backlogs", &dropped, is_sqlite).await?;
        let delete_done = sqlx::query(
            "DELETE FROM dropped_backlogs \
             WHERE announced > recorded OR (announced = recorded AND deleted_game IS NULL)",
        );
        delete_done.execute(connection).await?;
    }
    Ok(())
}

async fn update_marks(
    connection: &mut AnyConnection,
    table: &str,
    marks: &[&Backlog],
    is_sqlite: bool,
) -> sqlx::Result<()> {
    // Waiting for a row could deadlock two ledgers, and a mark that is skipped costs only some repeats.
    let unless_locked = if is_sqlite {
        String::new()
    } else {
        format!("AND id IN (SELECT id FROM {table} WHERE id IN (SELECT game_id FROM marks) FOR UPDATE SKIP LOCKED)")
    };
    let update = format!(
        "UPDATE {table} SET announced = mark FROM marks \
         WHERE id = game_id AND coalesce(chain_id, id) = marked_chain AND announced < mark {unless_locked}"
    );
    let rows = marks.iter().map(|mark| [text(mark.game_id), text(mark.chain_id), number(mark.announced as i64)]);
    let sql = |values: &str| format!("WITH marks (game_id, marked_chain, mark) AS (VALUES {values}) {update}");
    bulk_sql::execute_with_values(connection, rows.collect(), sql).await
}
