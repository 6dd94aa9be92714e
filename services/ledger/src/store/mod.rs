//! The ledger's tables, on SQLite or PostgreSQL. One set of statements serves both.

mod blobs;
mod clock;
mod commit;
mod location;
mod reads;

use std::convert::Infallible;
use std::time::Duration;

use sqlx::any::{AnyPoolOptions, AnyRow};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, Executor, Row, SqlSafeStr};
use uuid::Uuid;
use warren_events::Problem;

pub use self::clock::Clock;
pub use self::commit::Names;
pub use self::location::Location;
use crate::game_row::GameRow;

/// In order, and never edited once released: a change is a new file.
const MIGRATIONS: [(&str, &str); 1] = [("ledger", include_str!("../../migrations/0001_ledger.sql"))];
/// `FULL` makes a commit survive a power cut. The timeout lets a second ledger or a backup share the file.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
     PRAGMA journal_size_limit = 67108864";
/// A ledger that freezes in a transaction must not keep its games from the others.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = 5000";
const CONNECTIONS: u32 = 4;
const CONNECTION_WAIT: Duration = Duration::from_secs(5);
const WATCH_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Store {
    /// SQLite takes one writer at a time, and queueing for one connection is fairer than polling its lock.
    writers: AnyPool,
    readers: AnyPool,
    sqlite: bool,
    pub clock: Clock,
}

pub fn unavailable(error: sqlx::Error) -> Problem {
    Problem::unavailable(format!("the ledger's database failed: {error}"))
}

impl Store {
    pub async fn open(location: &Location) -> sqlx::Result<Self> {
        sqlx::any::install_default_drivers();
        let (url, sqlite) = (location.prepare()?, matches!(location, Location::Sqlite(_)));
        let settings = if sqlite { SQLITE_SETTINGS } else { POSTGRES_SETTINGS };
        let pool = |connections| {
            AnyPoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(CONNECTION_WAIT)
                .test_before_acquire(!sqlite)
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(settings).await.map(drop) })
                })
        };
        let writers = pool(if sqlite { 1 } else { CONNECTIONS }).connect(&url).await?;
        let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        Migrator::with_migrations(migrations.collect()).run(&writers).await?;
        let clock = Clock::default();
        if !sqlite {
            clock.set_by(&mut *writers.acquire().await?).await?;
        }
        Ok(Self { writers, readers: pool(CONNECTIONS).connect_lazy(&url)?, sqlite, clock })
    }

    /// Keeps the clock set over one lasting connection, and returns when that fails. A server that is lost with its host
    /// closes nothing, so whatever waits on another connection might otherwise wait for ever.
    pub async fn watch(&self) -> sqlx::Result<Infallible> {
        if self.sqlite {
            return std::future::pending().await;
        }
        let mut connection = self.writers.acquire().await?.detach();
        loop {
            let answer = tokio::time::timeout(CONNECTION_WAIT, self.clock.set_by(&mut connection)).await;
            answer.map_err(|_| std::io::Error::other("it does not answer"))??;
            tokio::time::sleep(WATCH_EVERY).await;
        }
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }
}

fn decode_error(error: impl std::error::Error + Send + Sync + 'static) -> sqlx::Error {
    sqlx::Error::Decode(error.into())
}

fn uuid_in(row: &AnyRow, column: &str) -> sqlx::Result<Uuid> {
    row.try_get::<String, _>(column)?.parse().map_err(decode_error)
}

/// `None` for a tombstone.
fn game_in(row: &AnyRow) -> sqlx::Result<Option<GameRow>> {
    let data: Option<String> = row.try_get("data")?;
    data.map(|data| serde_json::from_str(&data).map_err(decode_error)).transpose()
}
