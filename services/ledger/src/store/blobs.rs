//! The tables `blobs`, `blob_chunks` and `game_blobs`.
//!
//! A blob stays for as long as a game keeps it, an upload of it is recent (`pending`), or someone may be reading it
//! (`needed_until`).

use sqlx::{AnyConnection, AssertSqlSafe, Row};
use warren_events::time::Millis;
use warren_events::{Binary, BlobId};
use warren_protocol::{BlobChunk, GameId};

use super::connections::Store;
use crate::batch::BlobUse;

/// How long an upload that no game keeps is safe. Longer than any request may take.
const UPLOAD_TIMEOUT: Millis = 15 * 60 * 1_000;
/// Deleting this many chunks, or blobs of up to this many, takes a few milliseconds.
const CHUNKS_PER_DELETION: i64 = 4;
const SMALL_BLOBS_PER_DELETION: i64 = 16;

// In these conditions, `$1` is the time, and `$2` is the time before which an upload has timed out.
const IS_KEPT: &str = "EXISTS (SELECT 1 FROM game_blobs WHERE blob_id = blobs.id)";
const IS_PROTECTED: &str = "(pending > 0 AND offered_at >= $2 OR coalesce(needed_until, 0) > $1)";
/// One of the blob's protections has run out. Each half has an index.
const IS_DUE: &str = "id IN (SELECT id FROM blobs WHERE needed_until <= $1 \
     UNION SELECT id FROM blobs WHERE pending > 0 AND offered_at < $2)";

impl Store {
    /// Returns whether any of the blob's chunks are missing.
    pub async fn offer_blob(&self, id: &BlobId, chunks: u32, now: Millis) -> sqlx::Result<bool> {
        let offer = sqlx::query(
            "INSERT INTO blobs (id, chunks, pending, offered_at) VALUES ($1, $2, 1, $3) ON CONFLICT (id) \
             DO UPDATE SET chunks = excluded.chunks, pending = blobs.pending + 1, offered_at = excluded.offered_at",
        );
        let one_at_a_time = self.bulk_write.lock().await;
        offer.bind(id.to_string()).bind(i64::from(chunks)).bind(now).execute(&self.writers).await?;
        drop(one_at_a_time);
        let count = sqlx::query_scalar("SELECT count(*) FROM blob_chunks WHERE blob_id = $1").bind(id.to_string());
        let present: i64 = count.fetch_one(&self.readers).await?;
        Ok(present < chunks.into())
    }

    pub async fn put_chunk(&self, id: &BlobId, index: u32, data: Vec<u8>) -> sqlx::Result<()> {
        let put =
            sqlx::query("INSERT INTO blob_chunks (blob_id, position, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        let _one_at_a_time = self.bulk_write.lock().await;
        put.bind(id.to_string()).bind(i64::from(index)).bind(data).execute(&self.writers).await.map(drop)
    }

    /// Returns whether there was such a chunk.
    pub async fn copy_chunk(&self, from: &BlobId, to: &BlobId, index: u32) -> sqlx::Result<bool> {
        let Some(chunk) = self.chunk(from, index).await? else { return Ok(false) };
        self.put_chunk(to, index, chunk.data.0.into()).await?;
        Ok(true)
    }

    pub async fn chunk(&self, id: &BlobId, index: u32) -> sqlx::Result<Option<BlobChunk>> {
        let query = sqlx::query(
            "SELECT chunks, data FROM blobs JOIN blob_chunks ON blob_id = id WHERE id = $1 AND position = $2",
        );
        let Some(row) = query.bind(id.to_string()).bind(i64::from(index)).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        // A damaged chunk is passed on as an empty one, which its reader will name.
        let data: Vec<u8> = row.try_get("data").unwrap_or_default();
        let chunks: i64 = row.try_get("chunks").unwrap_or_default();
        Ok(Some(BlobChunk { data: Binary(data.into()), chunks: chunks as u32 }))
    }

    pub async fn keep_blobs_until(&self, ids: &[BlobId], needed_until: Millis) -> sqlx::Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let mut transaction = self.begin_write().await?;
        for id in ids {
            let keep =
                sqlx::query("UPDATE blobs SET needed_until = $2 WHERE id = $1 AND coalesce(needed_until, 0) < $2");
            keep.bind(id.to_string()).bind(needed_until).execute(&mut *transaction).await?;
        }
        transaction.commit().await
    }

    /// Returns whether there may be more to delete.
    pub async fn delete_some_unused_blobs(&self, now: Millis) -> sqlx::Result<bool> {
        let with_times = |sql: String| sqlx::query(AssertSqlSafe(sql)).bind(now).bind(now - UPLOAD_TIMEOUT);
        let due = format!("SELECT id, chunks FROM blobs WHERE {IS_DUE} LIMIT {SMALL_BLOBS_PER_DELETION}");
        let due = with_times(due).fetch_all(&self.readers).await?;
        if due.is_empty() {
            return Ok(false);
        }
        let _one_at_a_time = self.bulk_write.lock().await;
        let mut transaction = self.begin_write().await?;
        for row in due {
            let id: String = row.try_get("id")?;
            // This also locks the row, so that no new upload can count on chunks that are about to go.
            let lock =
                format!("UPDATE blobs SET pending = pending WHERE id = $3 AND NOT {IS_KEPT} AND NOT {IS_PROTECTED}");
            let is_unused = with_times(lock).bind(id.clone()).execute(&mut *transaction).await?.rows_affected() == 1;
            if !is_unused {
                let end_protections = "UPDATE blobs SET \
                     needed_until = CASE WHEN needed_until <= $1 THEN NULL ELSE needed_until END, \
                     pending = CASE WHEN offered_at < $2 THEN 0 ELSE pending END WHERE id = $3";
                with_times(end_protections.into()).bind(id).execute(&mut *transaction).await?;
            } else if delete_some_chunks(&mut transaction, &id).await? {
                break;
            }
        }
        transaction.commit().await?;
        Ok(true)
    }
}

/// Deletes a few chunks, and the blob's row once none is left. Returns whether there may be more, which ends the step.
async fn delete_some_chunks(connection: &mut AnyConnection, id: &str) -> sqlx::Result<bool> {
    let chunks = sqlx::query(
        "DELETE FROM blob_chunks WHERE blob_id = $1 \
         AND position IN (SELECT position FROM blob_chunks WHERE blob_id = $1 ORDER BY position LIMIT $2)",
    );
    let deleted = chunks.bind(id.to_owned()).bind(CHUNKS_PER_DELETION).execute(&mut *connection).await?.rows_affected();
    let may_have_more = deleted == CHUNKS_PER_DELETION as u64;
    if !may_have_more {
        sqlx::query("DELETE FROM blobs WHERE id = $1").bind(id.to_owned()).execute(connection).await?;
    }
    Ok(may_have_more)
}

pub(super) async fn kept_by(connection: &mut AnyConnection, game_id: GameId) -> sqlx::Result<Vec<BlobId>> {
    let query = sqlx::query_scalar("SELECT blob_id FROM game_blobs WHERE game_id = $1 ORDER BY blob_id");
    let ids: Vec<String> = query.bind(game_id.to_string()).fetch_all(connection).await?;
    Ok(ids.into_iter().flat_map(BlobId::try_from).collect())
}

/// A blob that no game keeps any longer stays until `needed_until`, since a query or an export may have just read the
/// game's previous state.
pub(super) async fn record_uses(
    connection: &mut AnyConnection,
    uses: &[(GameId, BlobUse)],
    needed_until: Millis,
) -> sqlx::Result<()> {
    for (game_id, blob_use) in uses {
        match blob_use {
            BlobUse::Keep(id) => {
                let end_upload = sqlx::query("UPDATE blobs SET pending = pending - 1 WHERE id = $1 AND pending > 0");
                end_upload.bind(id.to_string()).execute(&mut *connection).await?;
                let keep =
                    sqlx::query("INSERT INTO game_blobs (game_id, blob_id) VALUES ($1, $2) ON CONFLICT DO NOTHING");
                keep.bind(game_id.to_string()).bind(id.to_string()).execute(&mut *connection).await?;
            }
            BlobUse::Release(id) => release(connection, *game_id, id, needed_until).await?,
        }
    }
    Ok(())
}

/// For a deleted game. Small blobs go at once, and large ones with the next cleanup.
pub(super) async fn release_all(connection: &mut AnyConnection, game_id: GameId, now: Millis) -> sqlx::Result<()> {
    for id in kept_by(connection, game_id).await? {
        release(connection, game_id, &id, now).await?;
        let sql = format!("DELETE FROM blobs WHERE id = $3 AND chunks <= $4 AND NOT {IS_KEPT} AND NOT {IS_PROTECTED}");
        let delete = sqlx::query(AssertSqlSafe(sql)).bind(now).bind(now - UPLOAD_TIMEOUT);
        delete.bind(id.to_string()).bind(CHUNKS_PER_DELETION).execute(&mut *connection).await?;
    }
    Ok(())
}

async fn release(
    connection: &mut AnyConnection,
    game_id: GameId,
    id: &BlobId,
    needed_until: Millis,
) -> sqlx::Result<()> {
    let release = sqlx::query("DELETE FROM game_blobs WHERE game_id = $1 AND blob_id = $2");
    release.bind(game_id.to_string()).bind(id.to_string()).execute(&mut *connection).await?;
    let sql = format!(
        "UPDATE blobs SET needed_until = $2 WHERE id = $1 AND coalesce(needed_until, 0) < $2 AND NOT {IS_KEPT}"
    );
    sqlx::query(AssertSqlSafe(sql)).bind(id.to_string()).bind(needed_until).execute(connection).await.map(drop)
}
