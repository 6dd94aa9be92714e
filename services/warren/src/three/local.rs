//! A game of Three that is played in this process. Its events are sealed into a chain, as the ledger would seal them.

use uuid::Uuid;
use warren_api::FORMAT;
use warren_api::three::{self as api, GAME, ThreeEvent};
use warren_events::{Draft, GameEvent, time};
use warren_three::{Move, Player};

use super::arguments::{Seat, Seats};
use super::source::{GameState, Score, ThreeSource};

pub struct LocalThree {
    game_id: Uuid,
    start: u32,
    seats: Seats,
    /// The latest move that has been made. `play` begins by recording it.
    latest_move: Move,
    last_event: Option<GameEvent>,
    last_event_id: Uuid,
}

impl LocalThree {
    pub fn new(start: u32, seats: Seats) -> Self {
        Self {
            game_id: Uuid::now_v7(),
            start,
            seats,
            latest_move: Move::opening(start),
            last_event: None,
            last_event_id: Uuid::nil(),
        }
    }

    fn latest_event(&self) -> ThreeEvent {
        let Seats { player1, player2 } = self.seats;
        let seats = api::Seats { format: FORMAT, player1: player1.into(), player2: player2.into() };
        let is_first = self.last_event.is_none();
        ThreeEvent { played: self.latest_move, seats: is_first.then_some(seats), event_id: None }
    }

    fn needs_person(&self, player: Player) -> bool {
        let seat = match player {
            Player::One => self.seats.player1,
            Player::Two => self.seats.player2,
        };
        // After a start of 1 there is nothing to choose.
        seat == Seat::Manual && self.latest_move.move_value > 1
    }
}

impl ThreeSource for LocalThree {
    fn play(&mut self, mut on_event: impl FnMut(&GameEvent) -> anyhow::Result<()>) -> anyhow::Result<GameState> {
        loop {
            let draft = Draft::of(&self.latest_event());
            let event =
                draft.seal((GAME, self.game_id), self.last_event.as_ref(), &mut self.last_event_id, time::now());
            on_event(&event)?;
            let moves = event.sequence as u32;
            self.last_event = Some(event);

            // Only the winning move has no reply.
            let Ok(reply) = self.latest_move.reply() else {
                return Ok(GameState::Finished(Score::new(self.start, moves, self.latest_move)));
            };
            if self.needs_person(reply.player) {
                return Ok(GameState::WaitingForPerson);
            }
            self.latest_move = reply;
        }
    }

    fn make_move(&mut self, addend: i64) -> anyhow::Result<()> {
        self.latest_move = self.latest_move.reply_adding(addend)?;
        Ok(())
    }
}
