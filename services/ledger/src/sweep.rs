//! Sends overdue turns again, which makes up for every lost message, and clears away what is no longer needed.

use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use prometheus::IntGauge;
use tracing::{debug, info};
use warren_events::Problem;
use warren_events::ledger::{Action, Change};
use warren_events::time::Millis;
use warren_service::{admin, topology};

use crate::Ledger;
use crate::store::unavailable;

const GAMES_PER_SWEEP: u32 = 1_000;
const CLEAN_EVERY: Duration = Duration::from_secs(60);
/// How long an upload that no game keeps is safe. Far longer than any request may take.
const UPLOAD_GRACE: Millis = 15 * 60 * 1_000;
const DAY: Millis = 24 * 60 * 60 * 1_000;

static RUNNING: LazyLock<IntGauge> = LazyLock::new(|| admin::gauge("warren_running_games", "Games that are running"));
static OVERDUE: LazyLock<IntGauge> =
    LazyLock::new(|| admin::gauge("warren_overdue_games", "Running games whose turn has had no answer in time"));

pub async fn run(ledger: &Arc<Ledger>) {
    let (node, mut cleaned) = (&ledger.node, None::<Instant>);
    let mut sweep = Sweep { ledger, calm_since: Instant::now(), swept: Instant::now(), probed: Instant::now() };
    node.stop
        .run_until_cancelled(async {
            loop {
                if let Err(problem) = sweep.resend_overdue().await {
                    debug!("cannot sweep: {problem}");
                    sweep.calm_since = Instant::now();
                }
                if cleaned.is_none_or(|cleaned| cleaned.elapsed() > CLEAN_EVERY) && clean(ledger).await.is_ok() {
                    cleaned = Some(Instant::now());
                }
                tokio::time::sleep(node.timing.sweep).await;
            }
        })
        .await;
}

struct Sweep<'a> {
    ledger: &'a Ledger,
    /// Since when the broker and the database have both been answering.
    calm_since: Instant,
    swept: Instant,
    probed: Instant,
}

impl Sweep<'_> {
    async fn resend_overdue(&mut self) -> Result<(), Problem> {
        let (Ledger { node, store, .. }, now) = (self.ledger, self.ledger.store.clock.now());
        let census = store.census(now).await.map_err(unavailable)?;
        self.ledger.running.store(census.running, Ordering::Relaxed);
        RUNNING.set(census.running as i64);
        OVERDUE.set(census.overdue as i64);

        // The answers that we miss may be in our own backlog. Under lasting load, sweep now and then all the same.
        let backlog = node.bus.declare(&topology::ledger_append()).await.map_err(Problem::unavailable)?.waiting;
        if backlog > 0 && self.swept.elapsed() < node.timing.lease {
            return Ok(());
        }
        self.swept = Instant::now();
        if node.trouble().is_some() && self.probed.elapsed() > node.timing.lease {
            // Only a commit shows that the database is well again, and a ledger that is not ready may be sent none.
            self.probed = Instant::now();
            self.ledger.commit(&[(Change { game_id: uuid::Uuid::nil(), action: Action::Watch }, false)]).await?;
        }

        let mut resends = Vec::new();
        for queue in census.overdue_queues {
            let Some(sent_before) = self.lost_if_sent_before(queue.as_deref()).await? else { continue };
            let lost = store.overdue(queue.as_deref(), now, sent_before, GAMES_PER_SWEEP).await.map_err(unavailable)?;
            resends.extend(lost.iter().map(|row| {
                (Change { game_id: row.head.game_id, action: Action::Resend { ticket: row.ticket() } }, false)
            }));
        }
        if !resends.is_empty() {
            self.ledger.commit(&resends).await?;
            info!(games = resends.len(), "sent overdue turns again");
        }
        Ok(())
    }

    /// An overdue turn is sent again only if it cannot still be waiting, so an absent service's queue gets no copies.
    async fn lost_if_sent_before(&self, queue: Option<&str>) -> Result<Option<Millis>, Problem> {
        let node = &self.ledger.node;
        let Some(queue) = queue else {
            // Every lease lapses in an outage. Its holder gets the time to renew, and so to keep its work.
            return Ok((self.calm_since.elapsed() > 3 * node.timing.renewal).then_some(Millis::MAX));
        };
        let depth = node.bus.declare(&topology::turn_queue(queue)).await.map_err(Problem::unavailable)?;
        Ok(if depth.waiting == 0 { Some(Millis::MAX) } else { self.ledger.taken_up_to.lock().get(queue).copied() })
    }
}

async fn clean(ledger: &Ledger) -> Result<(), Problem> {
    let now = ledger.store.clock.now();
    ledger.store.forget_receipts(now).await.map_err(unavailable)?;
    ledger.store.collect_blobs(now - UPLOAD_GRACE).await.map_err(unavailable)?;
    let Some(days) = ledger.args.retention_days else { return Ok(()) };
    loop {
        let old = ledger.store.at_rest_since(now - Millis::from(days) * DAY, 100).await.map_err(unavailable)?;
        if old.is_empty() {
            return Ok(());
        }
        let deletions: Vec<_> =
            old.into_iter().map(|game_id| (Change { game_id, action: Action::Delete }, false)).collect();
        ledger.commit(&deletions).await?;
        info!(games = deletions.len(), "deleted games past their retention");
    }
}
