//! What the ledger's tasks share, and the transaction that every change goes through.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use prometheus::{HistogramVec, IntCounterVec};
use tokio::sync::mpsc;
use tracing::{debug, error, info};
use warren_events::Problem;
use warren_events::time::Millis;
use warren_messaging::{LogLimit, ServiceContext, metrics, trace};
use warren_protocol::{Change, Verdict};

use crate::batch::Batch;
use crate::effects::{Announcement, Inputs, LogLine, RecordedEvent};
use crate::outbox::Outbox;
use crate::store::{RowsToLock, Store};
use crate::{LedgerArgs, spans};

/// Two ledgers that create the same game at once collide on a key, and the loser only has to look again.
const COMMIT_TRIES: u32 = 3;

static EVENTS: LazyLock<IntCounterVec> =
    LazyLock::new(|| metrics::counter("warren_events_total", "Events appended", &["game"]));
static STALE_PROPOSALS: LazyLock<IntCounterVec> =
    LazyLock::new(|| metrics::counter("warren_stale_proposals_total", "Proposals that came too late", &["game"]));
static COMMIT_SECONDS: LazyLock<HistogramVec> =
    LazyLock::new(|| metrics::seconds("warren_commit_seconds", "Group commits, and how long they took", &[]));

pub struct Ledger {
    pub context: ServiceContext,
    pub store: Store,
    pub args: LedgerArgs,
    /// Counted by each sweep and raised by each start in between, so that a commit need not count.
    pub running_games: AtomicU64,
    /// For each queue, the sending time of the latest turn that a worker took from it. Queues are first in, first out,
    /// so the sweep knows that a turn which was sent before that is no longer in the queue.
    pub taken_up_to: Mutex<HashMap<String, Millis>>,
    /// Shared with the announcer. Commits learn from it what the broker has confirmed.
    pub outbox: Arc<Mutex<Outbox>>,
    announcer: mpsc::UnboundedSender<Vec<Announcement>>,
    log_limit: LogLimit,
}

/// A change, and whether its sender is waiting for the verdict. Most are not, and a verdict costs a copy of the game.
pub struct IncomingChange {
    pub change: Change,
    pub wants_verdict: bool,
}

pub type ChangeResult = Result<Option<Verdict>, Problem>;

impl Ledger {
    pub fn new(
        context: ServiceContext,
        store: Store,
        args: LedgerArgs,
        outbox: Arc<Mutex<Outbox>>,
        announcer: mpsc::UnboundedSender<Vec<Announcement>>,
    ) -> Self {
        Self {
            context,
            store,
            args,
            running_games: AtomicU64::new(0),
            taken_up_to: Mutex::default(),
            outbox,
            announcer,
            log_limit: LogLimit::new("ledger", "games failed, retried, imported or deleted"),
        }
    }

    pub fn announce(&self, announcements: Vec<Announcement>) {
        if !announcements.is_empty() {
            self.announcer.send(announcements).ok();
        }
    }

    pub fn now(&self) -> Millis {
        self.store.clock.now()
    }

    /// Awaits a call of the store, and turns its error into a problem that can be retried.
    pub async fn database<T>(&self, call: impl Future<Output = sqlx::Result<T>>) -> Result<T, Problem> {
        self.context.host.threads.wait_for_database(call).await.map_err(unavailable)
    }

    /// Applies the changes in one transaction, and gives the result of each. An error means that none was applied.
    pub async fn commit(&self, mut changes: Vec<IncomingChange>) -> Result<Vec<ChangeResult>, Problem> {
        let mut change_spans = Vec::new();
        for (index, incoming) in changes.iter_mut().enumerate() {
            change_spans.extend(spans::begin_change(&mut incoming.change).map(|span| (index, span)));
        }
        let commit_span = spans::begin_commit(changes.iter().map(|incoming| &incoming.change));
        let results = self.commit_all(&changes).await;
        if let Some(span) = commit_span {
            trace::note_outcome(&span, &results);
        }
        for (index, span) in change_spans {
            match &results {
                Ok(results) => trace::note_outcome(&span, &results[index]),
                Err(_) => trace::note_outcome(&span, &results),
            }
        }
        results
    }

    async fn commit_all(&self, changes: &[IncomingChange]) -> Result<Vec<ChangeResult>, Problem> {
        match self.commit_together(changes).await {
            // Some game's row is behind its own events. Find out which, so that it does not hold up the others.
            Err(error) if is_duplicate_key(&error) => {
                let mut results = Vec::new();
                for change in changes {
                    results.push(self.commit_alone(change).await);
                }
                Ok(results)
            }
            outcome => self.note_health(outcome),
        }
    }

    /// Locks the rows, lets `work` change them, commits, and announces. `work` may be called more than once.
    pub async fn transact<T>(&self, rows: &RowsToLock, work: impl Fn(&mut Batch) -> T) -> Result<T, Problem> {
        self.note_health(self.transact_with_retries(rows, work).await)
    }

    async fn commit_together(&self, changes: &[IncomingChange]) -> sqlx::Result<Vec<ChangeResult>> {
        let rows = RowsToLock::for_changes(changes.iter().map(|incoming| &incoming.change));
        let apply = |batch: &mut Batch, incoming: &IncomingChange| {
            let outcome = batch.apply(incoming.change.clone())?;
            Ok(incoming.wants_verdict.then(|| batch.verdict(outcome)))
        };
        self.transact_with_retries(&rows, |batch| changes.iter().map(|incoming| apply(batch, incoming)).collect()).await
    }

    async fn commit_alone(&self, incoming: &IncomingChange) -> ChangeResult {
        let game_id = incoming.change.game_id;
        match self.commit_together(std::slice::from_ref(incoming)).await {
            Err(error) if is_duplicate_key(&error) => {
                let reason = format!("the row of game {game_id} is damaged: it is behind its own events");
                let rows = RowsToLock::for_games([game_id]);
                self.transact(&rows, |batch| batch.fail_broken_chain(game_id, &reason)).await?;
                Err(Problem::conflict(reason))
            }
            outcome => self.note_health(outcome)?.remove(0),
        }
    }

    async fn transact_with_retries<T>(&self, rows: &RowsToLock, work: impl Fn(&mut Batch) -> T) -> sqlx::Result<T> {
        let mut tries = 1;
        loop {
            match self.transact_once(rows, &work).await {
                Err(sqlx::Error::Database(_)) if tries < COMMIT_TRIES => tries += 1,
                Err(error) => return Err(error),
                Ok((outcome, batch)) => {
                    self.after_commit(batch);
                    return Ok(outcome);
                }
            }
        }
    }

    async fn transact_once<T>(&self, rows: &RowsToLock, work: &impl Fn(&mut Batch) -> T) -> sqlx::Result<(T, Batch)> {
        let _timer = COMMIT_SECONDS.with_label_values::<&str>(&[]).start_timer();
        let threads = &self.context.host.threads;
        let (transaction, loaded) = threads.wait_for_database(self.store.begin(rows)).await?;
        // The time is read outside `wait_for_database`, where a simulation's clock cannot be seen.
        let inputs = Inputs { now: self.now(), timing: self.context.timing, random: self.context.host.random.clone() };
        let room = self.args.max_running_games.saturating_sub(self.running_games.load(Ordering::Relaxed));
        let mut batch = Batch::new(loaded, inputs, room);
        self.add_marks(&mut batch);
        let outcome = work(&mut batch);
        threads.wait_for_database(transaction.commit(&batch)).await?;
        Ok((outcome, batch))
    }

    /// Adds to the batch how far the broker has confirmed its own games, and other games with no recent event.
    fn add_marks(&self, batch: &mut Batch) {
        let mut outbox = self.outbox.lock();
        for game in batch.loaded.games.values_mut() {
            game.note_confirmed(|chain_id| outbox.confirmed(chain_id));
        }
        batch.writes.marks = outbox.take_marks();
    }

    fn after_commit(&self, batch: Batch) {
        self.outbox.lock().note_saved(batch.writes.marks);
        self.running_games.fetch_add(batch.started_games, Ordering::Relaxed);
        let mut taken_up_to = self.taken_up_to.lock();
        for (queue, sent_at) in batch.taken_turns {
            let latest = taken_up_to.entry(queue).or_default();
            // A time in the future is from before the clock was set back.
            *latest = sent_at.max(*latest).min(batch.inputs.now);
        }
        for RecordedEvent { event, .. } in &batch.effects.new_events {
            debug!(game_id = %event.game_id, event.sequence, event.kind, "appended");
            EVENTS.with_label_values(&[&event.game]).inc();
        }
        for game in &batch.stale_proposals {
            STALE_PROPOSALS.with_label_values(&[game]).inc();
        }
        self.announce(batch.effects.announcements);
        for LogLine { game_id, text } in batch.effects.log_lines {
            if self.log_limit.allows_line() {
                info!(service = "ledger", %game_id, "{text}");
            }
        }
    }

    /// The ledger is ready for as long as its last commit succeeded.
    fn note_health<T>(&self, outcome: sqlx::Result<T>) -> Result<T, Problem> {
        let outcome = outcome.map_err(unavailable);
        let has_changed = self.context.set_readiness_error(outcome.as_ref().err().map(Problem::to_string));
        match &outcome {
            Ok(_) if has_changed => info!("the database is taking writes again"),
            Err(problem) if has_changed => error!("{problem}"),
            _ => {}
        }
        outcome
    }
}

fn unavailable(error: sqlx::Error) -> Problem {
    Problem::unavailable(format!("the ledger's database failed: {error}"))
}

fn is_duplicate_key(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| error.is_unique_violation())
}
