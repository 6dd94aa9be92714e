//! The pure half of a game: what its events add up to.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use warren_api::GameApi;
use warren_events::{BlobId, Draft, Problem, Status};
use warren_protocol::{GameSummary, Progress};

pub type Event<M> = <<M as Model>::Api as GameApi>::Event;

/// None of these functions does I/O, reads a clock or runs an engine.
pub trait Model: Sized + Send + Sync + 'static {
    type Api: GameApi;
    /// What the events add up to. It must be a JSON object.
    type State: Serialize + DeserializeOwned + Clone + Send + Sync;
    /// What a replay could compute from the events, saved so that it need not. For Life, it is the board.
    /// With the state it takes at most 64 KiB as JSON, so anything larger goes in a blob.
    type Checkpoint: Serialize + DeserializeOwned + Clone + Send + Sync;

    /// The type of the events that only report progress. They are logged at the level `debug`.
    const PROGRESS_EVENT: Option<&'static str> = None;

    /// Settings that came after release 0.1.0. A game's stored summary may lack them.
    const LATER_SETTINGS: &'static [&'static str] = &[];

    /// The state and status after a game's first event.
    fn begin(first: &Event<Self>) -> Result<(Self::State, Status), Problem>;

    /// Applies a later event to a game that had `status`, and gives its new status.
    fn evolve(state: &mut Self::State, status: Status, event: &Event<Self>) -> Status;

    /// What a new game is called unless its creator names it.
    fn default_name(_first: &Event<Self>) -> Option<String> {
        None
    }

    /// If the game paused by itself with this event: why.
    fn pause_reason(_event: &Event<Self>) -> Option<String> {
        None
    }

    fn settings(state: &Self::State, checkpoint: &Self::Checkpoint) -> <Self::Api as GameApi>::Settings;

    fn result(state: &Self::State, checkpoint: &Self::Checkpoint) -> <Self::Api as GameApi>::Result;

    /// Who moves next, if the game is running.
    fn next_turn(state: &Self::State, checkpoint: &Self::Checkpoint) -> TurnPlan;

    /// The event as one line for the log.
    fn describe(event: &Event<Self>) -> String {
        Draft::of(event).kind
    }

    /// How far the game's job has got, if it has one.
    fn progress(_state: &Self::State, _checkpoint: &Self::Checkpoint) -> Option<Progress> {
        None
    }

    /// The blobs that the ledger must keep for the game.
    fn blobs(_state: &Self::State, _checkpoint: &Self::Checkpoint) -> BTreeSet<BlobId> {
        BTreeSet::new()
    }

    /// Forgets how far an unfinished job has got. An import does this, since checking that would mean doing the job.
    fn forget_job_progress(_checkpoint: &mut Self::Checkpoint) {}

    /// Reads what release 0.1.0 stored as the game's state.
    fn read_format_1(_state: &Value, _summary: &GameSummary) -> Result<(Self::State, Self::Checkpoint), Problem> {
        Err(Problem::bad_input("it has no `format`"))
    }

    /// Release 0.1.0 did not record every input. This gives the events that a game of that release would have had in
    /// place of `event`, filling the gaps from its summary.
    fn complete_format_1(event: Event<Self>, _summary: &GameSummary) -> Vec<Event<Self>> {
        vec![event]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnPlan {
    pub service: &'static str,
    /// Known to be a long job, so not worth trying in the short queue.
    pub long: bool,
    pub pace: Pace,
}

/// When the next turn is due. Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    AtOnce,
    /// This long from the start of one turn to the start of the next. The first turn is due at once.
    Every(u32),
    /// This long after the game's last change.
    AfterPause(u32),
}

impl TurnPlan {
    /// A short turn that is due at once.
    pub fn of(service: &'static str) -> Self {
        Self { service, long: false, pace: Pace::AtOnce }
    }
}
