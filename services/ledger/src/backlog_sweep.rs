//! Finds the events that a dead ledger left unannounced, and sees to it that this ledger's marks are saved.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus::IntGauge;
use tracing::debug;
use warren_events::Problem;
use warren_events::time::Millis;
use warren_messaging::metrics;

use crate::effects::{Announcement, Content};
use crate::ledger::Ledger;
use crate::store::RowsToLock;

/// A live ledger saves a mark within three sweeps. After this many, it may be dead.
const SWEEPS_UNTIL_OVERDUE: u32 = 6;
/// In each sweep.
const MOST_BACKLOGS: u32 = 1_000;

static UNANNOUNCED: LazyLock<IntGauge> = LazyLock::new(|| {
    metrics::gauge("warren_unannounced_games", "Games with events that the broker has not confirmed in time")
});

pub async fn run(ledger: &Ledger) {
    let interval = ledger.context.timing.sweep;
    let sweeping = async {
        // Whatever is there at the start is most likely from before a crash, so there is nobody to wait for.
        log_failure(find_backlogs(ledger, Duration::ZERO).await);
        loop {
            tokio::time::sleep(interval).await;
            log_failure(save_marks(ledger).await);
            log_failure(find_backlogs(ledger, interval * SWEEPS_UNTIL_OVERDUE).await);
        }
    };
    ledger.context.stop.run_until_cancelled(sweeping).await;
}

fn log_failure(outcome: Result<(), Problem>) {
    if let Err(problem) = outcome {
        debug!("cannot sweep for unannounced events: {problem}");
    }
}

/// Marks go along with any commit. They get one of their own only if none has come since the last sweep.
async fn save_marks(ledger: &Ledger) -> Result<(), Problem> {
    let are_left_over = ledger.outbox.lock().has_marks();
    if are_left_over {
        ledger.transact(&RowsToLock::default(), |_| ()).await?;
    }
    ledger.outbox.lock().collect_marks();
    Ok(())
}

async fn find_backlogs(ledger: &Ledger, least_age: Duration) -> Result<(), Problem> {
    let now = ledger.now();
    let cutoff = now - least_age.as_millis() as Millis;
    UNANNOUNCED.set(ledger.database(ledger.store.count_backlogs(cutoff)).await?);
    let backlogs = ledger.database(ledger.store.backlogs(cutoff, now, MOST_BACKLOGS)).await?;
    ledger.announce(backlogs.into_iter().map(Content::Backlog).map(Announcement::from).collect());
    Ok(())
}
