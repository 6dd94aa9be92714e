//! The deciding half of a game.
//!
//! Any of these functions may be called again for the same input, here or on another replica. Only what the ledger
//! accepts counts.

use async_trait::async_trait;
use warren_api::GameApi;

use crate::{Answer, Context, Decision, Event, Game, GameError, Model};

#[async_trait]
pub trait Rules: Model {
    type Job: Job<Self>;
    type Replay: Replay<Self>;

    /// Judges a command. `game` is absent if there is none yet. `None` means that there is nothing to change.
    async fn decide(
        &self,
        command: <Self::Api as GameApi>::Command,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Option<Decision<Self>>, GameError>;

    /// Plays a running game's turn, or sets up the job that will.
    async fn start_turn(&self, game: &Game<Self>, context: &Context) -> Result<TurnStart<Self, Self::Job>, GameError>;

    async fn answer(
        &self,
        query: <Self::Api as GameApi>::Query,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Answer, GameError>;

    /// Sets up the game as its first event describes it. `stored` is the game that the replay will be compared with.
    async fn start_replay(
        &self,
        first: &Event<Self>,
        stored: Option<&Game<Self>>,
        depth: Depth,
        context: &Context,
    ) -> Result<Self::Replay, GameError>;
}

pub enum TurnStart<M: Model, J> {
    Done(Decision<M>),
    Job(J),
}

/// Work that may take long, such as a jump. The worker calls it slice by slice. In between, the worker decides when to
/// report, when to save a checkpoint, and when to let another game have the slot.
///
/// `game` is always the game as it was last recorded, which includes this job's own reports.
#[async_trait]
pub trait Job<M: Model>: Send + 'static {
    /// Checkpoints take at most one part in this many of the job's time.
    const CHECKPOINT_SHARE: u32 = 20;

    /// Computes one slice. `effort` starts at 1, and the worker scales it until a slice takes the time that it wants.
    async fn advance(&mut self, game: &Game<M>, effort: u64, context: &Context) -> Result<Slice, GameError>;

    /// What has happened since the last report, if that can be recorded without a checkpoint.
    fn report(&mut self, game: &Game<M>) -> Option<Decision<M>>;

    /// What has happened since the last report, with a checkpoint that another worker could go on from.
    async fn checkpoint(&mut self, game: &Game<M>, context: &Context) -> Result<Decision<M>, GameError>;

    /// Whether `WARREN_MAX_JOB_SECONDS` applies.
    fn has_time_limit(&self) -> bool;

    /// Whether to keep the job in memory while it waits for its next turn, because that is quicker than to start again
    /// from its checkpoint. The next turn has another [`Context`], so such a job must not hold on to a cancel flag.
    fn is_worth_keeping(&self) -> bool;

    /// Whether the game is likely to have another job soon that this one could go on to. It is then kept in memory
    /// when it has finished too, and when it moves to the long queue.
    fn recurs(&self) -> bool {
        false
    }

    /// Whether a kept job can play the turn of `game`, which a command has changed since.
    fn can_go_on_with(&self, _game: &Game<M>) -> bool {
        false
    }

    /// Whether another job waits for something that this one has, other than its slot or the process's memory.
    fn holds_up_others(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slice {
    /// There is more to do.
    Advanced,
    /// There is more to do, and a checkpoint would be the same as the last one. The job is in the middle of a step.
    NothingToSave,
    /// There is more to do, and so many events are waiting that they must be recorded now.
    MustReport,
    /// The next checkpoint ends the job.
    Finished,
}

/// For a game whose turns are all done in one go.
pub enum NoJob {}

#[async_trait]
impl<M: Model> Job<M> for NoJob {
    async fn advance(&mut self, _: &Game<M>, _: u64, _: &Context) -> Result<Slice, GameError> {
        match *self {}
    }

    fn report(&mut self, _: &Game<M>) -> Option<Decision<M>> {
        match *self {}
    }

    async fn checkpoint(&mut self, _: &Game<M>, _: &Context) -> Result<Decision<M>, GameError> {
        match *self {}
    }

    fn has_time_limit(&self) -> bool {
        match *self {}
    }

    fn is_worth_keeping(&self) -> bool {
        match *self {}
    }
}

/// How thoroughly to verify.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// Play the game again, which takes about as long as playing it did. Of a study, play only a sample again.
    Replay,
    /// Play all of it again, even a study.
    ReplayAll,
    /// Believe the events, and check the stored game against what they say.
    EventsOnly,
}

/// A game that is being played again from its events. A refusal says what is wrong with the game.
#[async_trait]
pub trait Replay<M: Model>: Send {
    /// Refuses an event that the rules would not have given at this point. Runs within [`Context::compute`].
    fn check_event(&mut self, event: &Event<M>) -> Result<(), GameError>;

    /// After the last event: refuses a checkpoint that the events do not lead to.
    async fn check_checkpoint(&mut self, stored: &Game<M>, context: &Context) -> Result<(), GameError>;
}
