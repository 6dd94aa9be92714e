//! Opening the database, bringing its tables up to date, and noticing when it is lost.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, Executor, SqlSafeStr};
use tokio::sync::Mutex;
use warren_host::Clock;

use super::clock::DatabaseClock;
use super::location::Location;

/// In order, and never edited once released: a change is a new file.
const MIGRATIONS: [(&str, &str); 4] = [
    ("ledger", include_str!("../../migrations/0001_ledger.sql")),
    ("schedule and cleanup", include_str!("../../migrations/0002_schedule_and_cleanup.sql")),
    ("announcements", include_str!("../../migrations/0003_announcements.sql")),
    ("names", include_str!("../../migrations/0004_names.sql")),
];
/// `FULL` makes a commit survive a power cut. The timeout lets a second ledger or a backup share the file.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
     PRAGMA journal_size_limit = 67108864";
/// A ledger that freezes in a transaction must not keep its games from the others.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = 5000";
const CONNECTIONS: u32 = 4;
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(5);
const CLOCK_CHECK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Store {
    /// SQLite takes one writer at a time, and queueing for one connection is fairer than polling its lock.
    pub(super) writers: AnyPool,
    pub(super) readers: AnyPool,
    /// Held for each write of an upload or a cleanup, so that a commit of moves never waits for more than one of them.
    pub(super) bulk_write: Arc<Mutex<()>>,
    pub(super) is_sqlite: bool,
    pub clock: DatabaseClock,
}

impl Store {
    pub async fn open(location: &Location, host_clock: &Clock) -> sqlx::Result<Self> {
        sqlx::any::install_default_drivers();
        let url = location.prepare()?;
        let is_sqlite = matches!(location, Location::Sqlite(_));
        let settings = if is_sqlite { SQLITE_SETTINGS } else { POSTGRES_SETTINGS };
        let pool = |connections| {
            AnyPoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(CONNECTION_TIMEOUT)
                .test_before_acquire(!is_sqlite)
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(settings).await.map(drop) })
                })
        };
        let writers = pool(if is_sqlite { 1 } else { CONNECTIONS }).connect(&url).await?;
        let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
            let without_transaction = false;
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), without_transaction)
        });
        Migrator::with_migrations(migrations.collect()).run(&writers).await?;
        let clock = DatabaseClock::new(host_clock.clone());
        if !is_sqlite {
            clock.synchronise(&mut *writers.acquire().await?).await?;
        }
        let readers = pool(CONNECTIONS).connect_lazy(&url)?;
        Ok(Self { writers, readers, bulk_write: Arc::default(), is_sqlite, clock })
    }

    /// Keeps the clock right over one lasting connection, and returns when that fails. A server that is lost with its
    /// host closes nothing, so whatever waits on another connection might otherwise wait for ever.
    pub async fn until_connection_fails(&self) -> sqlx::Result<Infallible> {
        if self.is_sqlite {
            return std::future::pending().await;
        }
        let mut connection = self.writers.acquire().await?.detach();
        loop {
            let answer = tokio::time::timeout(CONNECTION_TIMEOUT, self.clock.synchronise(&mut connection)).await;
            answer.map_err(|_| std::io::Error::other("it does not answer"))??;
            tokio::time::sleep(CLOCK_CHECK_INTERVAL).await;
        }
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }

    /// Begins a transaction that will write.
    pub(super) async fn begin_write(&self) -> sqlx::Result<sqlx::Transaction<'static, sqlx::Any>> {
        self.writers.begin_with(if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await
    }

    /// SQL that selects a text column as bytes. SQLite can hold text that is not UTF-8, and the driver would fail the
    /// whole statement for one such value.
    pub(super) fn as_bytes(&self, column: &str) -> String {
        if self.is_sqlite {
            format!("CAST({column} AS BLOB) AS {column}")
        } else {
            format!("convert_to({column}, 'UTF8') AS {column}")
        }
    }
}
