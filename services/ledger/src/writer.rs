//! Group commit: whatever has arrived during one commit goes into the next, and shares its sync to disk.

use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};

use futures::StreamExt;
use futures::future::join_all;
use prometheus::{HistogramVec, IntCounterVec};
use tracing::{debug, error, info};
use warren_bus::Delivery;
use warren_events::Problem;
use warren_events::ledger::{Change, Verdict};
use warren_service::{admin, topology};

use crate::Ledger;
use crate::batch::{self, Batch, Outcome};
use crate::game_row::Moment;
use crate::store::{Names, unavailable};

const LARGEST_BATCH: u16 = 256;
/// Two ledgers that create the same game at once collide on a key, and the loser only has to look again.
const COMMIT_TRIES: u32 = 3;

static EVENTS: LazyLock<IntCounterVec> =
    LazyLock::new(|| admin::counter("warren_events_total", "Events appended", &["game"]));
static COMMIT_SECONDS: LazyLock<HistogramVec> =
    LazyLock::new(|| admin::seconds("warren_commit_seconds", "Group commits, and how long they took", &[]));

pub async fn run(ledger: &Arc<Ledger>) {
    let queue = topology::ledger_append();
    // Twice a batch, so that the next one fills while this one is acknowledged.
    let mut batches = Box::pin(ledger.node.deliveries(&queue, 2 * LARGEST_BATCH).ready_chunks(LARGEST_BATCH.into()));
    let settling = tokio_util::task::TaskTracker::new();
    while let Some(arrived) = batches.next().await {
        let (mut deliveries, mut changes) = (Vec::new(), Vec::new());
        for delivery in arrived {
            match read(&delivery) {
                Ok(read) => {
                    let asks = delivery.message.reply_to.is_some();
                    deliveries.push((delivery, changes.len()));
                    changes.extend(read.into_iter().map(|change| (change, asks)));
                }
                Err(problem) => {
                    let (node, queue) = (ledger.node.clone(), queue.name.clone());
                    settling.spawn(async move { node.dead_letter(&queue, delivery, &problem.detail).await });
                }
            }
        }
        let verdicts = ledger.commit(&changes).await;
        if verdicts.is_err() {
            ledger.node.pause().await;
            // Those who wait are told. The others go back to the queue, until the database is well again.
            deliveries.retain(|(delivery, _)| delivery.message.reply_to.is_some());
        }
        let node = ledger.node.clone();
        settling.spawn(async move {
            let verdict = |first: usize| verdicts.as_ref().map_err(Problem::clone)?[first].clone();
            join_all(deliveries.into_iter().map(|(delivery, first)| node.settle(delivery, verdict(first)))).await
        });
    }
    settling.close();
    settling.wait().await;
}

/// One change, or an array of at least one.
fn read(delivery: &Delivery) -> Result<Vec<Change>, Problem> {
    let changes = match &delivery.message.body[..] {
        array @ [b'[', b'{', ..] => serde_json::from_slice(array),
        one => serde_json::from_slice(one).map(|change| vec![change]),
    };
    changes.map_err(Problem::bad_input)?.into_iter().map(batch::checked).collect()
}

/// For each change, its verdict if one was wanted.
type Verdicts = Vec<Result<Option<Verdict>, Problem>>;

impl Ledger {
    /// Applies the changes in one transaction. Beside each is whether anyone wants its verdict.
    pub(crate) async fn commit(&self, changes: &[(Change, bool)]) -> Result<Verdicts, Problem> {
        if changes.is_empty() {
            return Ok(vec![]);
        }
        let judge = |batch: &mut Batch, (change, wanted): &(Change, bool)| {
            let outcome = batch.apply(change.clone())?;
            Ok(wanted.then(|| match outcome {
                Outcome::Accepted(game_id) => match batch.loaded.games.get(&game_id) {
                    Some(Some(row)) => Verdict::Accepted(Box::new(row.record())),
                    _ => Verdict::Deleted,
                },
                Outcome::Stale => Verdict::Stale,
                Outcome::Deleted => Verdict::Deleted,
            }))
        };
        let names = || Names::in_changes(changes.iter().map(|(change, _)| change));
        self.transact(names, |batch| changes.iter().map(|change| judge(batch, change)).collect()).await
    }

    /// Locks the named rows, lets `work` change them, commits, and announces. Both may be called more than once.
    pub(crate) async fn transact<T>(
        &self,
        names: impl Fn() -> Names,
        work: impl Fn(&mut Batch) -> T,
    ) -> Result<T, Problem> {
        let mut outcome = self.try_commit(names(), &work).await;
        for _ in 1..COMMIT_TRIES {
            if let Err(sqlx::Error::Database(_)) = outcome {
                outcome = self.try_commit(names(), &work).await;
            }
        }
        let outcome = outcome.map_err(unavailable);
        if self.node.set_trouble(outcome.as_ref().err().map(Problem::to_string)) {
            match &outcome {
                Ok(_) => info!("the database is taking writes again"),
                Err(problem) => error!("{problem}"),
            }
        }
        outcome
    }

    async fn try_commit<T>(&self, names: Names, work: &impl Fn(&mut Batch) -> T) -> sqlx::Result<T> {
        let _timer = COMMIT_SECONDS.with_label_values::<&str>(&[]).start_timer();
        let (transaction, loaded) = self.store.begin(names).await?;
        let moment =
            Moment { now: self.store.clock.now(), timing: &self.node.timing, sealed: vec![], announcements: vec![] };
        let room = self.args.max_running_games.saturating_sub(self.running.load(Ordering::Relaxed));
        let mut batch = Batch::new(loaded, moment, room);
        let outcome = work(&mut batch);
        transaction.commit(&batch).await?;

        self.running.fetch_add(batch.started, Ordering::Relaxed);
        let mut taken_up_to = self.taken_up_to.lock();
        for (queue, sent_at) in batch.taken {
            let latest = taken_up_to.entry(queue).or_default();
            *latest = sent_at.max(*latest);
        }
        for event in &batch.moment.sealed {
            debug!(game_id = %event.game_id, event.sequence, event.kind, "appended");
            EVENTS.with_label_values(&[&event.game]).inc();
        }
        for announcement in batch.moment.announcements {
            self.announcer.send(announcement).ok();
        }
        Ok(outcome)
    }
}
