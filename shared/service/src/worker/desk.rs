//! The ledger as a game's blocking code sees it, for one turn, command or query.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use uuid::Uuid;
use warren_events::ledger::{Action, Decision, EventPage, EventQuery, Head, Proposal, Verdict};
use warren_events::time::Millis;
use warren_events::{BlobId, Problem};

use crate::{Archive, Client, Context};

pub struct Desk {
    client: Client,
    runtime: Handle,
    game: &'static str,
    pub game_id: Uuid,
    pub cancel: Arc<AtomicBool>,
    /// What the next proposal comes after. Absent for a new game; each report moves it on.
    head: Mutex<Option<Head>>,
    may_report: bool,
    attended_at: AtomicI64,
}

impl Desk {
    pub fn new(client: &Client, game: &'static str, game_id: Uuid, head: Option<Head>) -> Self {
        Self {
            client: client.clone(),
            runtime: Handle::current(),
            game,
            game_id,
            cancel: Arc::default(),
            head: Mutex::new(head),
            may_report: false,
            attended_at: AtomicI64::new(0),
        }
    }

    pub fn for_turn(self, long: bool, attended_at: Millis) -> Self {
        Self { may_report: long, attended_at: attended_at.into(), ..self }
    }

    pub fn context(&self) -> Context<'_> {
        Context { game_id: self.game_id, cancel: self.cancel.clone(), archive: self }
    }

    pub fn proposal(&self, decision: Decision) -> Box<Proposal> {
        Box::new(Proposal { game: self.game.into(), after: *self.head.lock(), command: None, decision })
    }
}

impl Archive for Desk {
    fn load(&self, id: &BlobId) -> Result<Bytes, Problem> {
        self.runtime.block_on(self.client.load(id))
    }

    fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.runtime.block_on(self.client.store(bytes))
    }

    fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        self.runtime.block_on(self.client.events(query))
    }

    fn report(&self, decision: Decision) -> Result<(), Problem> {
        if !self.may_report {
            return Err(Problem::interrupted());
        }
        let append = Action::Append(self.proposal(decision));
        loop {
            self.context().check()?;
            match self.runtime.block_on(self.client.change(self.game_id, append.clone())) {
                Ok(Verdict::Accepted(record)) => {
                    *self.head.lock() = Some(record.head());
                    self.attended_at.store(record.turn.attended_at, Ordering::Relaxed);
                    return Ok(());
                }
                Ok(Verdict::Stale | Verdict::Deleted) => self.cancel.store(true, Ordering::Relaxed),
                Err(problem) if problem.is_passing() => std::thread::sleep(self.client.node.timing.retry),
                Err(problem) => return Err(problem),
            }
        }
    }

    fn attended_at(&self) -> Millis {
        self.attended_at.load(Ordering::Relaxed)
    }
}
