//! All that a game must be to become a service: one trait of plain, blocking functions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use uuid::Uuid;
use warren_events::ledger::{Decision, EventPage, EventQuery};
use warren_events::time::Millis;
use warren_events::{BlobId, GameEvent, Payload, Problem, Summary, from_value};

const EVENTS_PER_READ: u32 = 1_000;

/// Any of these may be called again for the same input, here or on another replica. Only what the ledger accepts counts.
#[deprecated(note = "implement `warren_game::Rules`")]
pub trait Game: Send + Sync + 'static {
    /// The `game` field of its events.
    const NAME: &'static str;
    /// What a turn needs to know. At most 64 KiB as JSON: anything larger goes in a blob.
    type State: DeserializeOwned;
    type Command: DeserializeOwned;
    type Query: DeserializeOwned;
    /// What [`replay`](Self::replay) carries from one event to the next.
    type Replay: Default;

    /// Judges a request for a change. `game` is absent if there is none yet; `None` means "it is so already".
    fn command(
        &self,
        command: Self::Command,
        game: Option<Standing<Self::State>>,
        context: &Context,
    ) -> Result<Option<Decision>, Problem>;

    /// Plays a turn. Slow work polls [`Context::check`] and passes its error on.
    fn turn(&self, state: Self::State, context: &Context) -> Result<Decision, Problem>;

    fn query(
        &self,
        query: Self::Query,
        game: Option<Standing<Self::State>>,
        context: &Context,
    ) -> Result<Answer, Problem>;

    /// Refuses an event that the rules would not have produced at this point.
    fn replay(&self, so_far: &mut Self::Replay, event: &GameEvent, context: &Context) -> Result<(), Problem>;
}

/// A game as it stands.
pub struct Standing<State> {
    pub summary: Summary,
    pub state: State,
}

pub enum Answer {
    Bytes {
        media_type: &'static str,
        bytes: Bytes,
    },
    /// Something that the ledger already has.
    Stored {
        media_type: &'static str,
        blob: BlobId,
    },
}

impl Answer {
    pub fn new(media_type: &'static str, bytes: impl Into<Bytes>) -> Self {
        Self::Bytes { media_type, bytes: bytes.into() }
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::new("application/json", serde_json::to_vec(value).expect("an answer is JSON"))
    }
}

/// Where a game's past is kept: the ledger for a service, a file for the command line.
pub trait Archive {
    fn load(&self, id: &BlobId) -> Result<Bytes, Problem>;

    fn store(&self, bytes: Bytes) -> Result<BlobId, Problem>;

    fn events(&self, query: EventQuery) -> Result<EventPage, Problem>;

    /// Records a decision in mid-turn. Only a long turn can: a short one is refused, and so becomes long.
    fn report(&self, decision: Decision) -> Result<(), Problem>;

    /// When someone last gave the game a command or was watching it.
    fn attended_at(&self) -> Millis;
}

pub struct Context<'a> {
    pub game_id: Uuid,
    /// Set once the work is no longer wanted. Engines poll it.
    pub cancel: Arc<AtomicBool>,
    pub archive: &'a dyn Archive,
}

impl Context<'_> {
    pub fn check(&self) -> Result<(), Problem> {
        if self.cancel.load(Ordering::Relaxed) { Err(Problem::interrupted()) } else { Ok(()) }
    }

    pub fn existing<T>(&self, game: Option<T>) -> Result<T, Problem> {
        game.ok_or_else(|| Problem::no_game(self.game_id))
    }

    pub fn unpack(&self, payload: &Payload) -> Result<Bytes, Problem> {
        match payload {
            Payload::Inline(inline) => Ok(inline.0.clone()),
            Payload::Blob(id) => self.archive.load(id),
        }
    }

    /// The game's own events from sequence `from` on, without those of type `except`.
    pub fn events(&self, from: u64, except: Option<&str>) -> impl Iterator<Item = Result<GameEvent, Problem>> {
        self.stored_events(from, except)
            .map(|json| from_value::<GameEvent>(json?))
            .filter(|event| !event.as_ref().is_ok_and(GameEvent::is_from_ledger))
    }

    pub(crate) fn stored_events(
        &self,
        from: u64,
        except: Option<&str>,
    ) -> impl Iterator<Item = Result<Value, Problem>> {
        let (mut next, mut page) = (Some(from), Vec::new().into_iter());
        std::iter::from_fn(move || {
            while page.len() == 0 {
                let (from, except) = (next.take()?, except.map(String::from));
                let query = EventQuery { game_id: self.game_id, from, limit: EVENTS_PER_READ, except };
                match self.check().and_then(|()| self.archive.events(query)) {
                    Ok(read) => {
                        next = read.next;
                        page = read.events.into_iter();
                    }
                    Err(problem) => return Some(Err(problem)),
                }
            }
            page.next().map(Ok)
        })
    }
}
