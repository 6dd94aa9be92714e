//! The table `cursors`.

use sqlx::{AssertSqlSafe, Row};
use warren_protocol::Cursor;

use super::connections::Store;

impl Store {
    /// A value that is not JSON comes back as null, so that its owner can start afresh.
    pub async fn cursor(&self, name: &str) -> sqlx::Result<Option<Cursor>> {
        let sql = format!("SELECT version, {} FROM cursors WHERE name = $1", self.as_bytes("value"));
        let query = sqlx::query(AssertSqlSafe(sql)).bind(name.to_owned());
        let Some(row) = query.fetch_optional(&self.readers).await? else { return Ok(None) };
        let value = serde_json::from_slice(&row.try_get::<Vec<u8>, _>("value")?).unwrap_or_default();
        Ok(Some(Cursor { version: row.try_get::<i64, _>("version")? as u64, value }))
    }

    /// Returns whether the cursor's version was the next one, and so was written.
    pub async fn put_cursor(&self, name: &str, cursor: &Cursor) -> sqlx::Result<bool> {
        let sql = match cursor.version {
            1 => "INSERT INTO cursors (name, version, value) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            _ => "UPDATE cursors SET version = $2, value = $3 WHERE name = $1 AND version = $2 - 1",
        };
        let put = sqlx::query(sql).bind(name.to_owned()).bind(cursor.version as i64).bind(cursor.value.to_string());
        Ok(put.execute(&self.writers).await?.rows_affected() == 1)
    }
}
