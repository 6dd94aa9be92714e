//! A turn in hand, and what it can ask of the ledger while it is being played.

use std::time::Duration;

use serde_json::Value;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;
use warren_bus::Queue;
use warren_events::Problem;
use warren_events::time::Millis;
use warren_host::{Cancel, CancelReason};
use warren_messaging::{Client, Timing, topology};
use warren_protocol::{Action, GameId, GameRecord, GameSummary, Next, Proposal, TurnHeader, Update, Verdict};

/// If the ledger is down for longer than this many leases, the turn is given back and starts from its checkpoint.
const LEASES_TO_OUTLAST: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TurnQueue {
    Short,
    Long,
}

impl TurnQueue {
    pub fn of(self, service: &str) -> Queue {
        topology::turns(service, self == Self::Long)
    }
}

pub struct Turn {
    pub(crate) client: Client,
    pub(crate) game: &'static str,
    pub(crate) service: &'static str,
    pub(crate) game_id: GameId,
    /// The sequence of the game's last event. This and `header` are updated whenever the turn records progress.
    pub(crate) sequence: u64,
    pub(crate) header: TurnHeader,
    pub(crate) queue: TurnQueue,
    pub(crate) job_time_limit: Duration,
    /// Held by a suspect turn until it has made progress.
    pub(crate) suspect_slot: Option<OwnedSemaphorePermit>,
}

impl Turn {
    /// The game's state as it was last recorded.
    pub fn state(&self) -> &Value {
        &self.header.state
    }

    pub fn watched_at(&self) -> Millis {
        self.header.watched_at
    }

    /// Whether it came from the long queue. Only such a turn may [`record`](Self::record) progress.
    pub fn is_long(&self) -> bool {
        self.queue == TurnQueue::Long
    }

    pub fn timing(&self) -> Timing {
        self.client.context().timing
    }

    /// Refuses a job that has computed for longer than it may.
    pub fn check_job_time(&self, job_time: Duration) -> Result<(), Problem> {
        if job_time < self.job_time_limit {
            return Ok(());
        }
        let seconds = self.job_time_limit.as_secs();
        Err(Problem::past_limit(format!("the job ran past the limit of {seconds} s (WARREN_MAX_JOB_SECONDS)")))
    }

    /// Records progress and keeps the turn. If the game has been taken from us, this cancels the turn.
    pub async fn record(&mut self, update: Update, cancel: &Cancel) -> Result<(), Problem> {
        let append = self.append(Update { next: Next::Continue, ..update });
        let give_up_at = Instant::now() + self.timing().lease * LEASES_TO_OUTLAST;
        loop {
            cancel.check()?;
            match self.client.change(self.game_id, append.clone()).await {
                Ok(Verdict::Accepted(record)) => {
                    self.update_from(*record);
                    self.suspect_slot = None;
                    return Ok(());
                }
                Ok(Verdict::Stale | Verdict::Deleted) => cancel.cancel(CancelReason::LeaseLost),
                Err(problem) if problem.is_retryable() && Instant::now() < give_up_at => {
                    tokio::time::sleep(self.timing().retry).await;
                }
                Err(problem) => return Err(problem),
            }
        }
    }

    pub(crate) async fn summary(&self) -> Result<GameSummary, Problem> {
        Ok(self.client.game(self.game_id).await?.summary)
    }

    /// Whether another game is waiting for a slot in the long queue, or any work for memory.
    pub(crate) async fn others_are_waiting(&self) -> bool {
        let service = self.client.context();
        let depth = service.bus.declare(&TurnQueue::Long.of(self.service)).await;
        service.host.memory.is_short() || depth.is_ok_and(|depth| depth.waiting > 0)
    }

    pub(crate) fn append(&self, update: Update) -> Action {
        for old_blob in &update.release {
            self.client.blobs().remove_from_cache(old_blob);
        }
        let after = Some(self.header.head(self.sequence));
        Action::Append(Box::new(Proposal { game: self.game.into(), after, command: None, update, pin: false }))
    }

    pub(crate) fn update_from(&mut self, record: GameRecord) {
        self.sequence = record.summary.sequence;
        self.header = record.turn;
    }
}
