//! The state of one game: the last move, and who sits where.

use serde::{Deserialize, Serialize};
use serde_json::json;
use warren_api::three::{PLAYER_1, PLAYER_2, Seat};
use warren_events::Draft;
use warren_events::ledger::{Decision, Next};
use warren_three::{Move, Player};

#[derive(Serialize, Deserialize)]
pub struct Table {
    pub last: Move,
    start: u32,
    /// Since the first event.
    moves: u32,
    seats: [Seat; 2],
}

/// A game's `result`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Score {
    pub start: u32,
    pub value: u32,
    pub moves: u32,
    /// Whose move it is, until someone has won.
    pub turn: Option<Player>,
    pub winner: Option<Player>,
}

impl Score {
    pub fn new(start: u32, moves: u32, last: Move) -> Self {
        let turn = last.reply().ok().map(|reply| reply.player);
        Self { start, value: last.move_value, moves, turn, winner: turn.is_none().then_some(last.player) }
    }
}

pub fn service_of(player: Player) -> &'static str {
    match player {
        Player::One => PLAYER_1,
        Player::Two => PLAYER_2,
    }
}

impl Table {
    pub fn new(first: Move, seats: [Seat; 2]) -> Self {
        Self { last: first, start: first.move_value, moves: 0, seats }
    }

    pub fn seat(&self, player: Player) -> Seat {
        self.seats[usize::from(player == Player::Two)]
    }

    pub fn play(&mut self, made: Move) -> Draft {
        (self.last, self.moves) = (made, self.moves + 1);
        Draft::of(&made)
    }

    pub fn decision(&self, events: Vec<Draft>) -> Decision {
        let score = Score::new(self.start, self.moves, self.last);
        let next = match score.turn {
            None => Next::Finish,
            Some(player) if self.seat(player) == Seat::Auto => Next::turn_of(service_of(player)),
            Some(_) => Next::Wait,
        };
        let decision = Decision::new(events, self, next).with_result(&score);
        let opens = decision.events.len() as u32 > self.moves;
        let settings = || json!({"value": self.start, "player1": self.seats[0], "player2": self.seats[1]});
        Decision { settings: opens.then(settings), ..decision }
    }
}
