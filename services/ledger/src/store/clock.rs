//! The time by the database's clock, so that ledgers on different hosts agree on what is due and what has lapsed.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use sqlx::AnyConnection;
use warren_events::time::{self, Millis};

#[derive(Clone, Default)]
pub struct Clock {
    /// How far the database is ahead of this host. Zero for SQLite.
    ahead: Arc<AtomicI64>,
}

impl Clock {
    pub fn now(&self) -> Millis {
        time::now() + self.ahead.load(Ordering::Relaxed)
    }

    pub fn until(&self, moment: Millis) -> Duration {
        time::until(moment.saturating_sub(self.ahead.load(Ordering::Relaxed)))
    }

    pub(super) async fn set_by(&self, postgres: &mut AnyConnection) -> sqlx::Result<()> {
        let query = sqlx::query_scalar("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint");
        let asked = time::now();
        let theirs: Millis = query.fetch_one(postgres).await?;
        // It was read at some point of the round trip. Moving no further than that demands, a slow answer does no harm.
        let (least, most) = (theirs - time::now(), theirs - asked);
        self.ahead.store(self.ahead.load(Ordering::Relaxed).max(least).min(most), Ordering::Relaxed);
        Ok(())
    }
}
