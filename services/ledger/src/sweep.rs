//! Sends overdue turns again. This makes up for every lost message and every dead worker.

use std::sync::LazyLock;
use std::sync::atomic::Ordering;

use prometheus::IntGauge;
use tokio::time::Instant;
use tracing::{debug, info};
use warren_events::Problem;
use warren_events::time::Millis;
use warren_messaging::{metrics, topology};
use warren_protocol::GameId;

use crate::ledger::Ledger;
use crate::store::RowsToLock;

/// For each queue, in each sweep.
const MOST_RESENDS: u32 = 1_000;

static RUNNING: LazyLock<IntGauge> = LazyLock::new(|| metrics::gauge("warren_running_games", "Games that are running"));
static OVERDUE: LazyLock<IntGauge> =
    LazyLock::new(|| metrics::gauge("warren_overdue_games", "Running games whose turn has had no answer in time"));

struct Sweep<'a> {
    ledger: &'a Ledger,
    /// Since when the broker and the database have both been answering.
    healthy_since: Instant,
    last_resend: Instant,
    last_test_write: Instant,
}

pub async fn run(ledger: &Ledger) {
    let now = Instant::now();
    let mut sweep = Sweep { ledger, healthy_since: now, last_resend: now, last_test_write: now };
    let sweeping = async {
        loop {
            if let Err(problem) = sweep.run_once().await {
                debug!("cannot sweep: {problem}");
                sweep.healthy_since = Instant::now();
            }
            tokio::time::sleep(ledger.context.timing.sweep).await;
        }
    };
    ledger.context.stop.run_until_cancelled(sweeping).await;
}

impl Sweep<'_> {
    async fn run_once(&mut self) -> Result<(), Problem> {
        let ledger = self.ledger;
        let timing = ledger.context.timing;
        let now = ledger.now();
        let running = ledger.database(ledger.store.count_running(now)).await?;
        ledger.running_games.store(running.total, Ordering::Relaxed);
        RUNNING.set(running.total as i64);
        OVERDUE.set(running.overdue as i64);

        // A turn that looks overdue may have been played, with its proposal still in our own queue. So wait until
        // that is empty, but under lasting load not for ever.
        let depth = ledger.context.bus.declare(&topology::ledger_append()).await.map_err(Problem::unavailable)?;
        if depth.waiting > 0 && self.last_resend.elapsed() < timing.lease {
            return Ok(());
        }
        self.last_resend = Instant::now();
        if ledger.context.readiness_error().is_some() && self.last_test_write.elapsed() > timing.lease {
            // Only a commit makes the ledger ready again, and nobody may be sending it any while it is not.
            self.last_test_write = Instant::now();
            ledger.transact(&RowsToLock::default(), |_| ()).await?;
        }

        for queue in running.queues_with_overdue_turns {
            if let Some(sent_before) = self.lost_if_sent_before(queue.as_deref()).await? {
                let lost = ledger.store.overdue_games(queue.as_deref(), now, sent_before, MOST_RESENDS);
                self.resend(ledger.database(lost).await?).await?;
            }
        }
        Ok(())
    }

    /// An overdue turn that was sent before the time returned is no longer in `queue`. Only those are sent again, so
    /// the queue of a service that is down does not fill up with copies. A result of `None` means "send none yet".
    ///
    /// A `queue` of `None` stands for the turns whose lease has run out, which are in no queue.
    async fn lost_if_sent_before(&self, queue: Option<&str>) -> Result<Option<Millis>, Problem> {
        let context = &self.ledger.context;
        let Some(queue) = queue else {
            // Every lease runs out during an outage. Give its holder time to renew it, and so to keep its work.
            let has_had_time = self.healthy_since.elapsed() > 3 * context.timing.renewal;
            return Ok(has_had_time.then_some(Millis::MAX));
        };
        let depth = context.bus.declare(&topology::turn_queue(queue)).await.map_err(Problem::unavailable)?;
        Ok(if depth.waiting == 0 { Some(Millis::MAX) } else { self.ledger.taken_up_to.lock().get(queue).copied() })
    }

    async fn resend(&self, games: Vec<GameId>) -> Result<(), Problem> {
        if games.is_empty() {
            return Ok(());
        }
        let rows = RowsToLock::for_games(games.iter().copied());
        let resending = self.ledger.transact(&rows, |batch| {
            let mut resent = 0;
            for &game_id in &games {
                resent += usize::from(batch.resend(game_id));
            }
            resent
        });
        let resent = resending.await?;
        if resent > 0 {
            info!(games = resent, "sent overdue turns again");
        }
        Ok(())
    }
}
