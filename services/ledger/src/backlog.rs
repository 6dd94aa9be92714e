//! How much of a chain has yet to be announced, which means published and confirmed by the broker.
//!
//! A chain's messages are numbered by *position*. An event's position is its sequence, and the notice that a game has
//! been deleted comes after its last event.
//!
//! A *mark* is a backlog that is waiting to be saved, because its `announced` is further on than the stored one.

use warren_protocol::{ChainId, GameId};

#[derive(Clone, Debug, PartialEq)]
pub struct Backlog {
    pub game_id: GameId,
    pub chain_id: ChainId,
    /// Every position before this has been announced.
    pub announced: u64,
    /// How many events the chain has.
    pub recorded: u64,
    pub fate: Fate,
}

/// What has become of a chain.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// Its game has it.
    Kept,
    /// An import has given its game another.
    Replaced,
    Deleted {
        game: String,
    },
}

impl Backlog {
    /// The position after the last one.
    pub fn end(&self) -> u64 {
        self.recorded + u64::from(matches!(self.fate, Fate::Deleted { .. }))
    }

    pub fn is_empty(&self) -> bool {
        self.announced >= self.end()
    }
}
