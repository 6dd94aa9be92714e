//! All that a game's code may use of the world outside: the ledger's blobs and events, memory, threads and chance.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use warren_events::time::Millis;
use warren_events::{BlobId, GameEvent, Payload, Problem};
use warren_host::{Cancel, Host, Lane, Purpose, Reservation};
use warren_protocol::{EventPage, EventQuery, GameId};

const EVENTS_PER_READ: u32 = 1_000;
/// Each new try gets this many times the memory of the one before.
const MEMORY_GROWTH: u64 = 4;

/// Where a game's past is kept: the ledger for a service, a file for the command line.
///
/// If the archive itself fails, it must give a retryable problem. Verification takes any other as a flaw of the game.
#[async_trait]
pub trait Archive: Send + Sync {
    async fn load(&self, id: &BlobId, purpose: Purpose) -> Result<Bytes, Problem>;

    async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem>;

    async fn events(&self, query: EventQuery) -> Result<EventPage, Problem>;
}

#[derive(Debug)]
pub enum GameError {
    Problem(Problem),
    /// The work has outgrown the memory that it reserved, and a larger reservation is allowed. It is started again,
    /// with a larger [`Context::memory_factor`].
    NeedsMoreMemory,
}

impl From<Problem> for GameError {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

/// For one command, query or turn.
#[derive(Clone)]
pub struct Context {
    pub game_id: GameId,
    pub host: Host,
    pub archive: Arc<dyn Archive>,
    /// Set once the work is no longer wanted. Engines poll its flag.
    pub cancel: Cancel,
    pub lane: Lane,
    /// By how much to multiply an estimate of memory. It is 1 until the work has outgrown its estimate.
    pub memory_factor: u64,
    /// Whether the game is run by a part of Warren itself, and so is exempt from the limits on users' games.
    pub pinned: bool,
    /// In a turn: when someone last gave the game a command or was watching it.
    pub watched_at: Millis,
}

impl Context {
    /// For a command or a query.
    pub fn new(game_id: GameId, host: Host, archive: Arc<dyn Archive>) -> Self {
        let cancel = Cancel::default();
        Self { game_id, host, archive, cancel, lane: Lane::Request, memory_factor: 1, pinned: false, watched_at: 0 }
    }

    /// Runs `work` on a thread of the process's budget. Anything that can take more than a millisecond belongs here.
    pub async fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        self.host.threads.compute(self.lane, &self.cancel, work).await
    }

    /// Takes memory from the process's budget, until the reservation is dropped.
    pub async fn reserve(&self, bytes: u64) -> Result<Reservation, Problem> {
        self.host.memory.reserve(bytes, self.purpose()).await
    }

    pub fn purpose(&self) -> Purpose {
        match self.lane {
            Lane::Request => Purpose::Request,
            Lane::Shard => Purpose::Shard,
            _ => Purpose::Turn,
        }
    }

    /// The context for another try after [`GameError::NeedsMoreMemory`].
    pub fn with_more_memory(self) -> Self {
        Self { memory_factor: self.memory_factor.saturating_mul(MEMORY_GROWTH), ..self }
    }

    /// Runs `work` again for as long as it asks for more memory.
    pub async fn with_enough_memory<T, Work>(&self, work: impl Fn(Self) -> Work) -> Result<T, Problem>
    where
        Work: Future<Output = Result<T, GameError>>,
    {
        let mut context = self.clone();
        loop {
            match work(context.clone()).await {
                Ok(value) => return Ok(value),
                Err(GameError::Problem(problem)) => return Err(problem),
                Err(GameError::NeedsMoreMemory) => context = context.with_more_memory(),
            }
        }
    }

    /// Refuses a command or a query for a game that does not exist.
    pub fn existing<T>(&self, game: Option<T>) -> Result<T, Problem> {
        game.ok_or_else(|| Problem::no_game(self.game_id.0))
    }

    pub async fn load(&self, id: &BlobId) -> Result<Bytes, Problem> {
        self.archive.load(id, self.purpose()).await
    }

    pub async fn store(&self, bytes: impl Into<Bytes>) -> Result<BlobId, Problem> {
        self.archive.store(bytes.into()).await
    }

    pub async fn unpack(&self, payload: &Payload) -> Result<Bytes, Problem> {
        match payload {
            Payload::Inline(inline) => Ok(inline.0.clone()),
            Payload::Blob(id) => self.load(id).await,
        }
    }

    /// A page of the game's events from sequence `from` on, without those of type `except` and the ledger's own.
    /// Beside it is the sequence that the next page starts from.
    pub async fn events(&self, from: u64, except: Option<&str>) -> Result<(Vec<GameEvent>, Option<u64>), Problem> {
        let page = self.stored_events(from, except).await?;
        let damaged = |cause| Problem::conflict(format!("an event of game {} is damaged: {cause}", self.game_id));
        let events = page.events.iter().map(|json| serde_json::from_str::<GameEvent>(json.get()).map_err(damaged));
        let mut events = events.collect::<Result<Vec<_>, _>>()?;
        events.retain(|event| !event.is_from_ledger());
        Ok((events, page.next))
    }

    pub(crate) async fn stored_events(&self, from: u64, except: Option<&str>) -> Result<EventPage, Problem> {
        let except = except.map(String::from);
        self.archive.events(EventQuery { except, ..EventQuery::new(self.game_id, from, EVENTS_PER_READ) }).await
    }
}
