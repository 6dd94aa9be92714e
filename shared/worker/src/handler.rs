//! The boundary between the worker, which sees a game as JSON, and the game's own code.

use async_trait::async_trait;
use serde_json::Value;
use warren_events::{Draft, Problem, Verification};
use warren_game::{Answer, Context, Depth};
use warren_protocol::{GameManifest, GameRecord, Update};

use crate::Turn;

/// Which service a worker is.
#[derive(Clone, Copy)]
pub struct Role {
    pub service: &'static str,
    /// Whether it has `.long` and `.stops` queues.
    pub has_long_turns: bool,
}

/// A game implements [`Rules`](warren_game::Rules), not this. It is public so that `warren-service` can serve the games
/// of release 0.1.0.
#[async_trait]
pub trait Handler: Send + Sync + 'static {
    /// The `game` field of its events.
    fn game(&self) -> &'static str;

    /// An ordinary verification plays only a sample of a study again.
    fn is_study(&self) -> bool {
        false
    }

    /// `None` means that there is nothing to change.
    async fn command(&self, body: Value, game: Option<GameRecord>, context: Context)
    -> Result<Option<Update>, Problem>;

    async fn turn(&self, turn: &mut Turn, context: Context) -> Result<TurnEnd, Problem>;

    async fn query(&self, body: Value, game: Option<GameRecord>, context: Context) -> Result<Answer, Problem>;

    async fn verify(&self, manifest: &GameManifest, depth: Depth, context: Context) -> Result<Verification, Problem>;

    /// The event as one line for the log.
    fn describe(&self, event: &Draft) -> String {
        event.kind.clone()
    }

    /// The type of the events that only report progress.
    fn progress_event(&self) -> Option<&'static str> {
        None
    }

    /// Leaves out of a verified game whatever verification does not cover.
    fn prepare_import(&self, manifest: GameManifest) -> Result<GameManifest, Problem>;
}

pub enum TurnEnd {
    Played(Box<Update>),
    /// It needs more time than the short queue allows. Nothing of it has been recorded.
    TooSlow,
}
