//! Deletes what is no longer needed, in steps that are small enough not to hold up play.

use std::time::Duration;

use tracing::debug;
use warren_events::Problem;
use warren_events::time::Millis;

use crate::ledger::Ledger;
use crate::store::RowsToLock;

const RETENTION_INTERVAL: Duration = Duration::from_secs(60);
const GAMES_PER_STEP: u32 = 20;
const DAY: Millis = 24 * 60 * 60 * 1_000;

pub async fn run(ledger: &Ledger) {
    let context = &ledger.context;
    // A paced game with a large board releases a blob with every generation, so this runs often.
    let blobs_and_events = async {
        loop {
            log_failure(delete_blobs_and_events(ledger).await);
            tokio::time::sleep(4 * context.timing.sweep).await;
        }
    };
    let receipts_and_games = async {
        loop {
            let outcome = delete_receipts_and_games(ledger).await;
            let pause = if outcome.is_ok() { RETENTION_INTERVAL } else { context.timing.sweep };
            log_failure(outcome);
            tokio::time::sleep(pause).await;
        }
    };
    context.stop.run_until_cancelled(async { tokio::join!(blobs_and_events, receipts_and_games) }).await;
}

fn log_failure(outcome: Result<(), Problem>) {
    if let Err(problem) = outcome {
        debug!("cannot clean up: {problem}");
    }
}

async fn delete_blobs_and_events(ledger: &Ledger) -> Result<(), Problem> {
    let now = ledger.now();
    while ledger.database(ledger.store.delete_some_unused_blobs(now)).await? {}
    while ledger.database(ledger.store.delete_some_loose_events(now)).await? {}
    Ok(())
}

async fn delete_receipts_and_games(ledger: &Ledger) -> Result<(), Problem> {
    let now = ledger.now();
    ledger.database(ledger.store.delete_expired_receipts(now)).await?;
    let Some(days) = ledger.args.retention_days else { return Ok(()) };
    let cutoff = now - Millis::from(days) * DAY;
    loop {
        let old_games = ledger.database(ledger.store.games_at_rest_since(cutoff, GAMES_PER_STEP)).await?;
        let rows = RowsToLock::for_games(old_games.iter().copied());
        let deleting = ledger.transact(&rows, |batch| {
            let mut deleted = 0;
            for &game_id in &old_games {
                deleted += usize::from(batch.expire(game_id, cutoff));
            }
            deleted
        });
        if deleting.await? == 0 {
            return Ok(());
        }
    }
}
