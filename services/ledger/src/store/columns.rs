//! Readers for the columns that `games` and `dropped_backlogs` both have. None of them fails on a damaged value.

use sqlx::Row;
use sqlx::any::AnyRow;
use warren_protocol::{ChainId, GameId};

pub fn read_game_id(row: &AnyRow) -> Option<GameId> {
    row.try_get::<String, _>("id").ok()?.parse().ok()
}

/// A chain has its game's id, unless the row gives another.
pub fn read_chain_id(row: &AnyRow, game_id: GameId) -> ChainId {
    let stored = row.try_get::<Option<String>, _>("chain_id").ok().flatten();
    stored.and_then(|id| id.parse().ok()).unwrap_or(ChainId(game_id.0))
}

/// Zero if it is damaged.
pub fn read_count(row: &AnyRow, column: &str) -> u64 {
    row.try_get::<i64, _>(column).ok().and_then(|count| count.try_into().ok()).unwrap_or(0)
}
