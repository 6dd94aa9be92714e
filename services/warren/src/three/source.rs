//! What the presenter needs from a game of Three, wherever it is played.

pub use warren_api::three::Score;
use warren_events::GameEvent;

pub trait ThreeSource {
    /// Plays until the game ends or a person has to move, and calls `on_event` with each new event on the way.
    fn play(&mut self, on_event: impl FnMut(&GameEvent) -> anyhow::Result<()>) -> anyhow::Result<GameState>;

    /// Makes the move that [`GameState::WaitingForPerson`] asked for.
    fn make_move(&mut self, addend: i64) -> anyhow::Result<()>;
}

pub enum GameState {
    WaitingForPerson,
    Finished(Score),
}
