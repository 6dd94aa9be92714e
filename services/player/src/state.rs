//! The state of one game: the last move, and who moves for each player.

use serde::{Deserialize, Serialize};
use warren_api::three::{Score, Seat};
use warren_events::Status;
use warren_three::{Move, Player};

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub last: Move,
    pub start: u32,
    /// Since the first event.
    pub moves: u32,
    /// Player 1's, then player 2's.
    pub seats: [Seat; 2],
    /// The pause before each automatic move.
    #[serde(rename = "intervalMs", skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<u32>,
}

impl State {
    pub fn seat(&self, player: Player) -> Seat {
        match player {
            Player::One => self.seats[0],
            Player::Two => self.seats[1],
        }
    }

    pub fn score(&self) -> Score {
        Score::new(self.start, self.moves, self.last)
    }

    pub fn status(&self) -> Status {
        match self.score().turn {
            None => Status::Finished,
            Some(player) if self.seat(player) == Seat::Auto => Status::Running,
            Some(_) => Status::Waiting,
        }
    }
}
