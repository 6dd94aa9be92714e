//! What the presenter needs from an invasion, wherever it is played.

use std::io::{self, Write};

use warren_aliens::{Fight, Move, Outcome};

/// An invasion that is read once, from the landing (round 0) to its end.
///
/// Moves and fights go to callbacks one by one, since there can be more of them than memory holds.
pub trait InvasionSource {
    /// Whether the rounds are played as they are read. If not, [`Self::wait_until_readable`] waits for the whole
    /// invasion, and the final map is known from then on.
    fn is_live(&self) -> bool;

    /// One sentence for each kind of oddity in the map, safe to show on a terminal.
    fn warnings(&self) -> Vec<String>;

    /// Must be called before any round is read. Reports the invasion's counts while it waits.
    fn wait_until_readable(&mut self, on_progress: impl FnMut(&Outcome)) -> anyhow::Result<()>;

    /// The counts as of the rounds and fights that have been read.
    fn counts(&self) -> Outcome;

    fn next_round(&self) -> u32;

    /// Whether every round has been read or skipped.
    fn is_finished(&self) -> bool;

    /// Advances by one round, and reports its moves.
    fn read_round(&mut self, on_move: impl FnMut(Move) -> io::Result<()>) -> anyhow::Result<()>;

    /// Advances by at least one round without reporting moves, to a round whose counts the source can supply.
    ///
    /// A live source goes no further than `last_round`, and stops sooner if that is far away, so that progress can be
    /// shown. Any other source has only its final counts, and so goes to the end.
    fn skip_towards(&mut self, last_round: u32) -> anyhow::Result<()>;

    /// Reports the fights of the rounds so far, leaving out those that it has reported before.
    fn read_new_fights(&mut self, on_fight: impl FnMut(Fight) -> io::Result<()>) -> anyhow::Result<()>;

    /// Writes the cities that are left standing at the end.
    fn write_final_map(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Reports every move again from the landing, however far the invasion has been read. A failure to get a move
    /// goes to `on_move` too, which decides what error to stop with.
    fn replay_all_moves<E>(&self, on_move: impl FnMut(anyhow::Result<Move>) -> Result<(), E>) -> Result<(), E>;
}
