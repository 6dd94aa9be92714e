//! A database with the tables of release 0.1.0 is migrated as the ledger starts.

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr};
use uuid::Uuid;
use warren_api::classic::DEFAULT_GAME;
use warren_integration_tests::{new_postgres_database, repository};
use warren_protocol::{GameId, Verdict};

use crate::rig::{Rig, accepted, connect, new_sqlite_database};
use crate::updates::{one_move, proposal};

/// Release 0.1.0 left a tombstone when retention took the default game.
async fn an_upgrade_removes_the_tombstone_of_the_default_game(url: String) {
    let database = connect(&url).await;
    let sql = std::fs::read_to_string(repository("services/ledger/migrations/0001_ledger.sql")).unwrap();
    let released = Migration::new(1, "ledger".into(), MigrationType::Simple, AssertSqlSafe(sql).into_sql_str(), false);
    Migrator::with_migrations(vec![released]).run(&database).await.unwrap();
    let other_game = Uuid::new_v4();
    for game_id in [DEFAULT_GAME, other_game] {
        let tombstone = sqlx::query(
            "INSERT INTO games (id, game, status, created_at, updated_at) VALUES ($1, '', 'deleted', 0, 0)",
        );
        tombstone.bind(game_id.to_string()).execute(&database).await.unwrap();
    }

    let rig = Rig::start(url, None).await;
    accepted(rig.propose(GameId(DEFAULT_GAME), proposal(None, one_move())).await);
    assert!(matches!(rig.propose(GameId(other_game), proposal(None, one_move())).await, Ok(Verdict::Deleted)));
}

mod an_upgrade_removes_the_tombstone_of_the_default_game {
    #[tokio::test]
    async fn sqlite() {
        let folder = tempfile::tempdir().unwrap();
        super::an_upgrade_removes_the_tombstone_of_the_default_game(super::new_sqlite_database(&folder)).await;
    }

    #[tokio::test]
    #[ignore = "needs PostgreSQL: run ./scripts/test"]
    async fn postgres() {
        super::an_upgrade_removes_the_tombstone_of_the_default_game(super::new_postgres_database().await).await;
    }
}
