//! A game of Three that is played in this process. Its events are sealed into a chain, as the ledger would seal them.

use std::time::Duration;

use uuid::Uuid;
use warren_api::three::{GAME, Seat, Setup, ThreeEvent};
use warren_events::{Draft, GameEvent, time};
use warren_three::{Move, Player};

use super::source::{GameState, Score, ThreeSource};

pub struct LocalThree {
    game_id: Uuid,
    start: u32,
    setup: Setup,
    /// The latest move that has been made. `play` begins by recording it.
    latest_move: Move,
    last_event: Option<GameEvent>,
    last_event_id: Uuid,
}

impl LocalThree {
    pub fn new(start: u32, setup: Setup) -> Self {
        Self {
            game_id: Uuid::now_v7(),
            start,
            setup,
            latest_move: Move::opening(start),
            last_event: None,
            last_event_id: Uuid::nil(),
        }
    }

    fn latest_event(&self) -> ThreeEvent {
        let is_first = self.last_event.is_none();
        ThreeEvent { played: self.latest_move, setup: is_first.then_some(self.setup), event_id: None }
    }

    fn needs_person(&self, player: Player) -> bool {
        let seat = match player {
            Player::One => self.setup.player1,
            Player::Two => self.setup.player2,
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
            if let Some(interval_ms) = self.setup.interval_ms {
                std::thread::sleep(Duration::from_millis(interval_ms.into()));
            }
            self.latest_move = reply;
        }
    }

    fn make_move(&mut self, addend: i64) -> anyhow::Result<()> {
        self.latest_move = self.latest_move.reply_adding(addend)?;
        Ok(())
    }
}
