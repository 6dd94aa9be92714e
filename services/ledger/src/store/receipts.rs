//! The table `receipts`: the commands that have been applied.

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};
use warren_events::IdempotencyKey;
use warren_events::time::Millis;
use warren_protocol::{CommandId, GameId, Receipt};

use super::bulk_sql::{self, SqlValue, text};
use super::connections::Store;
use crate::batch::StoredReceipt;

/// A receipt outlives its command's deadline by this much, in case clocks differ.
const EXPIRY_MARGIN: Millis = 5 * 60 * 1_000;

pub(super) const COLUMNS: &str = "id, game_id, fingerprint FROM receipts";

impl Store {
    pub async fn has_receipt(&self, command: CommandId) -> sqlx::Result<bool> {
        let query = sqlx::query("SELECT id FROM receipts WHERE id = $1").bind(command.to_string());
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn delete_expired_receipts(&self, now: Millis) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM receipts WHERE expires_at < $1").bind(now).execute(&self.writers).await.map(drop)
    }
}

/// `None` for a damaged row.
pub(super) fn read(row: &AnyRow) -> Option<(CommandId, StoredReceipt)> {
    let id = row.try_get::<String, _>("id").ok()?.parse().ok()?;
    let game_id = row.try_get::<String, _>("game_id").ok()?.parse().ok()?;
    Some((id, StoredReceipt { game_id, fingerprint: row.try_get("fingerprint").ok()? }))
}

pub(super) async fn keys_of(connection: &mut AnyConnection, game_id: GameId) -> sqlx::Result<Vec<IdempotencyKey>> {
    let query = sqlx::query("SELECT id, game_id, fingerprint FROM receipts WHERE game_id = $1 AND expires_at IS NULL");
    let rows = query.bind(game_id.to_string()).fetch_all(connection).await?;
    let key = |(id, receipt): (CommandId, StoredReceipt)| {
        Some(IdempotencyKey { id: id.0, fingerprint: receipt.fingerprint? })
    };
    Ok(rows.iter().filter_map(read).filter_map(key).collect())
}

pub(super) async fn insert(connection: &mut AnyConnection, receipts: &[(GameId, Receipt)]) -> sqlx::Result<()> {
    let values = |(game_id, receipt): &(GameId, Receipt)| {
        let expires_at = receipt.fingerprint.is_none().then(|| receipt.deadline.saturating_add(EXPIRY_MARGIN));
        [text(receipt.id), text(game_id), SqlValue::Text(receipt.fingerprint.clone()), SqlValue::Number(expires_at)]
    };
    let rows = receipts.iter().map(values).collect();
    bulk_sql::insert(connection, "receipts (id, game_id, fingerprint, expires_at)", rows, "").await
}

pub(super) async fn delete_keys_of(connection: &mut AnyConnection, game_id: GameId) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM receipts WHERE game_id = $1 AND expires_at IS NULL");
    delete.bind(game_id.to_string()).execute(connection).await.map(drop)
}
