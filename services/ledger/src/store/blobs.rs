//! Blobs, which last while a game keeps them or an upload of them is recent.

use sqlx::{AnyConnection, Row};
use uuid::Uuid;
use warren_events::ledger::Chunk;
use warren_events::time::Millis;
use warren_events::{Binary, BlobId};

use super::Store;

impl Store {
    /// Whether any of its chunks are missing.
    pub async fn offer_blob(&self, id: &BlobId, chunks: u32, now: Millis) -> sqlx::Result<bool> {
        let offer = sqlx::query(
            "INSERT INTO blobs (id, chunks, pending, offered_at) VALUES ($1, $2, 1, $3) \
             ON CONFLICT (id) DO UPDATE SET pending = blobs.pending + 1, offered_at = excluded.offered_at",
        );
        offer.bind(id.to_string()).bind(i64::from(chunks)).bind(now).execute(&self.writers).await?;
        let count = sqlx::query_scalar("SELECT count(*) FROM blob_chunks WHERE blob_id = $1").bind(id.to_string());
        let present: i64 = count.fetch_one(&self.readers).await?;
        Ok(present < chunks.into())
    }

    pub async fn put_chunk(&self, id: &BlobId, index: u32, data: Vec<u8>) -> sqlx::Result<()> {
        let put =
            sqlx::query("INSERT INTO blob_chunks (blob_id, position, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        put.bind(id.to_string()).bind(i64::from(index)).bind(data).execute(&self.writers).await.map(drop)
    }

    pub async fn chunk(&self, id: &BlobId, index: u32) -> sqlx::Result<Option<Chunk>> {
        let query = sqlx::query(
            "SELECT chunks, data FROM blobs JOIN blob_chunks ON blob_id = id WHERE id = $1 AND position = $2",
        );
        let Some(row) = query.bind(id.to_string()).bind(i64::from(index)).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        let (data, chunks): (Vec<u8>, i64) = (row.try_get("data")?, row.try_get("chunks")?);
        Ok(Some(Chunk { data: Binary(data.into()), chunks: chunks as u32 }))
    }

    /// Ends the protection of uploads from before `cutoff`.
    pub async fn collect_blobs(&self, cutoff: Millis) -> sqlx::Result<()> {
        for statement in [
            "DELETE FROM blobs WHERE pending > 0 AND offered_at < $1 \
             AND NOT EXISTS (SELECT 1 FROM game_blobs WHERE blob_id = blobs.id)",
            "UPDATE blobs SET pending = 0 WHERE pending > 0 AND offered_at < $1 \
             AND EXISTS (SELECT 1 FROM game_blobs WHERE blob_id = blobs.id)",
        ] {
            sqlx::query(statement).bind(cutoff).execute(&self.writers).await?;
        }
        Ok(())
    }
}

pub(super) async fn kept_by(connection: &mut AnyConnection, game_id: Uuid) -> sqlx::Result<Vec<String>> {
    let query = sqlx::query_scalar("SELECT blob_id FROM game_blobs WHERE game_id = $1 ORDER BY blob_id");
    query.bind(game_id.to_string()).fetch_all(connection).await
}

/// Blobs are dropped last, since one game of a batch may keep what another releases.
pub(super) async fn record_uses(connection: &mut AnyConnection, uses: &[(Uuid, BlobId, bool)]) -> sqlx::Result<()> {
    for (game_id, id, kept) in uses {
        let statement = if *kept {
            let redeem = sqlx::query("UPDATE blobs SET pending = pending - 1 WHERE id = $1 AND pending > 0");
            redeem.bind(id.to_string()).execute(&mut *connection).await?;
            "INSERT INTO game_blobs (game_id, blob_id) VALUES ($1, $2) ON CONFLICT DO NOTHING"
        } else {
            "DELETE FROM game_blobs WHERE game_id = $1 AND blob_id = $2"
        };
        sqlx::query(statement).bind(game_id.to_string()).bind(id.to_string()).execute(&mut *connection).await?;
    }
    for (_, id, _) in uses.iter().filter(|(_, _, kept)| !kept) {
        drop_if_unused(connection, id.to_string()).await?;
    }
    Ok(())
}

pub(super) async fn release_all(connection: &mut AnyConnection, game_id: Uuid) -> sqlx::Result<()> {
    let kept = kept_by(connection, game_id).await?;
    sqlx::query("DELETE FROM game_blobs WHERE game_id = $1")
        .bind(game_id.to_string())
        .execute(&mut *connection)
        .await?;
    for id in kept {
        drop_if_unused(connection, id).await?;
    }
    Ok(())
}

async fn drop_if_unused(connection: &mut AnyConnection, id: String) -> sqlx::Result<()> {
    let statement =
        "DELETE FROM blobs WHERE id = $1 AND pending = 0 AND NOT EXISTS (SELECT 1 FROM game_blobs WHERE blob_id = $1)";
    sqlx::query(statement).bind(id).execute(connection).await.map(drop)
}
