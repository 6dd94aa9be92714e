//! Running a game as fast as it goes, counting every generation, until it ends or nobody is watching.

use tokio::time::Instant;
use warren_api::Decimal;
use warren_api::life::LifeEvent;
use warren_game::{Context, Decision, Game, GameError, Slice};

use crate::allowance::Room;
use crate::board::Board;
use crate::checkpoint::Checkpoint;
use crate::model::Life;
use crate::stored_board::StoredBoard;

pub struct FlatOutJob {
    board: Board,
    checkpoint: Checkpoint,
    /// Where the latest slice led. The slices before it get no event of their own.
    unreported: Vec<LifeEvent>,
    unwatched_seconds: u32,
}

impl FlatOutJob {
    pub async fn start(life: &Life, game: &Game<Life>, context: &Context) -> Result<Self, GameError> {
        let stored = StoredBoard::of_game(life, game, Room::for_turn(context), context).await?;
        let board = context.compute(|| stored.build()).await?;
        let checkpoint = game.checkpoint.clone();
        Ok(Self { board, checkpoint, unreported: Vec::new(), unwatched_seconds: life.unwatched_seconds })
    }

    pub async fn advance(&mut self, generations: u64, context: &Context) -> Result<Slice, GameError> {
        let began = Instant::now();
        let reached = context.compute(|| self.board.advance(generations)).await?;
        let computing_time = began.elapsed();
        self.unreported = vec![reached];
        if self.board.has_ended() {
            return Ok(Slice::Finished);
        }
        self.checkpoint.history.add_time(computing_time);
        self.checkpoint.history.add_landmark_if_due(self.board.pattern(), context).await?;
        let Some(reason) = self.checkpoint.unwatched.add_time(computing_time, self.unwatched_seconds, context) else {
            return Ok(Slice::Advanced);
        };
        self.unreported.push(LifeEvent::Stop { generation: Decimal(self.board.generation()), reason: Some(reason) });
        Ok(Slice::Finished)
    }

    pub fn report(&mut self) -> Decision<Life> {
        self.checkpoint.outcome = self.board.outcome();
        self.take_decision()
    }

    pub async fn checkpoint(&mut self, context: &Context) -> Result<Decision<Life>, GameError> {
        let snapshot = context.compute(|| self.board.snapshot()).await;
        self.checkpoint.replace_board(snapshot, context).await?;
        Ok(self.take_decision())
    }

    fn take_decision(&mut self) -> Decision<Life> {
        Decision { events: std::mem::take(&mut self.unreported), checkpoint: self.checkpoint.clone() }
    }
}
