//! The time by the database's clock, so that ledgers on different hosts agree on what is due and what has lapsed.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use sqlx::AnyConnection;
use warren_events::time::Millis;
use warren_host::Clock;

#[derive(Clone)]
pub struct DatabaseClock {
    host: Clock,
    /// How far the database is ahead of this host. Zero for SQLite.
    ahead: Arc<AtomicI64>,
}

impl DatabaseClock {
    pub(super) fn new(host: Clock) -> Self {
        Self { host, ahead: Arc::default() }
    }

    pub fn now(&self) -> Millis {
        self.host.now() + self.ahead.load(Ordering::Relaxed)
    }

    pub fn until(&self, moment: Millis) -> Duration {
        self.host.until(moment.saturating_sub(self.ahead.load(Ordering::Relaxed)))
    }

    pub(super) async fn synchronise(&self, postgres: &mut AnyConnection) -> sqlx::Result<()> {
        let query = sqlx::query_scalar("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint");
        let asked = self.host.now();
        let theirs: Millis = query.fetch_one(postgres).await?;
        // The database read its clock at some point during the round trip, so the true difference lies in this range.
        // Changing our estimate only if it lies outside the range means that a slow answer cannot spoil it.
        let least = theirs - self.host.now();
        let most = theirs - asked;
        self.ahead.store(self.ahead.load(Ordering::Relaxed).max(least).min(most), Ordering::Relaxed);
        Ok(())
    }
}
