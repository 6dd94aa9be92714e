//! What the presenter needs from a game of Life, wherever it is computed.

use warren_life::{Outcome, Universe};

/// A run or a jump. Each source is given the flag that Ctrl-C sets when it is made.
pub trait LifeSource {
    /// Plays until the game is finished or cancelled. Cancelling may or may not give `EngineError::Cancelled`.
    ///
    /// `on_progress` is `None` if nobody would see it, which lets the source skip the work of reporting.
    fn play_to_end(&mut self, on_progress: Option<&dyn Fn(ProgressUpdate)>) -> anyhow::Result<()>;

    fn is_finished(&self) -> bool;

    fn outcome(&self) -> Outcome;

    /// The current board. This copies or downloads it, so call it only if the board is needed.
    fn board(&self) -> anyhow::Result<Universe>;
}

/// A run that can also be played one generation at a time, for an animation.
pub trait SteppedSource: LifeSource {
    fn step(&mut self) -> anyhow::Result<()>;

    /// The board after the latest step, or before the first.
    fn frame(&self) -> Frame<'_>;
}

pub struct Frame<'a> {
    pub pattern: &'a Universe,
    /// In the latest generation, in decimal.
    pub births: String,
    /// In the latest generation, in decimal.
    pub deaths: String,
}

/// What a source can say about a game that is under way.
pub enum ProgressUpdate {
    /// The server has not reported anything yet.
    WaitingForServer,
    /// The game has reached this generation. The numbers are in decimal, as in an [`Outcome`].
    Reached { generation: String, population: String },
    /// A jump has covered this many of its generations. Its population is not known until it ends.
    Jumped { done: u128, total: u128 },
}
