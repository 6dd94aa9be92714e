//! A jump, in slices. Its checkpoints add no event, so the chain is the same however often it is interrupted.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use warren_api::Decimal;
use warren_api::life::{LifeEvent, Report};
use warren_events::{BlobId, Problem};
use warren_game::{Context, Decision, Game, GameError, Slice};
use warren_life::{Jump, Options, Outcome};

use crate::allowance::{Allowance, Room};
use crate::checkpoint::{Checkpoint, JumpProgress, Snapshot};
use crate::model::Life;
use crate::state::JumpUnderWay;
use crate::stored_board::StoredBoard;

pub struct JumpJob {
    jump: Jump,
    allowance: Allowance,
    finishes_game: bool,
    /// The generation that another worker would go on from.
    saved_generation: u128,
    /// Since the last checkpoint.
    computing_time: Duration,
}

impl JumpJob {
    pub async fn start(
        life: &Life,
        game: &Game<Life>,
        goal: JumpUnderWay,
        context: &Context,
    ) -> Result<Self, GameError> {
        let room = Room::for_turn(context);
        let stored = match &game.checkpoint.jump_progress {
            Some(progress) => StoredBoard::of_blob(life, &progress.board, &game.state, room, context).await?,
            None => StoredBoard::of_game(life, game, room, context).await?,
        };
        let set_up = || {
            let board = stored.build()?;
            let saved_generation = board.generation();
            let generations = goal.to.0.checked_sub(saved_generation);
            let generations = generations.ok_or_else(|| Problem::bad_input("a jump cannot go back"))?;
            // The engine outlives this turn, so it must not get the turn's cancel flag. Its slices are short anyway.
            let options = Options { cancel: Arc::default(), ..board.allowance.engine_options() };
            let jump = Jump::new(board.pattern().clone(), generations, &options);
            Ok(Self {
                jump: jump.map_err(|error| board.allowance.explain(error))?,
                allowance: board.allowance,
                finishes_game: goal.finishes,
                saved_generation,
                computing_time: Duration::ZERO,
            })
        };
        context.compute(set_up).await
    }

    pub async fn advance(&mut self, effort: u64, context: &Context) -> Result<Slice, GameError> {
        let began = Instant::now();
        context.compute(|| self.jump.advance(effort)).await.map_err(|error| self.allowance.explain(error))?;
        self.computing_time += began.elapsed();
        Ok(if self.jump.is_finished() {
            Slice::Finished
        } else if self.has_unsaved_progress() {
            Slice::Advanced
        } else {
            Slice::NothingToSave
        })
    }

    pub async fn checkpoint(&mut self, game: &Game<Life>, context: &Context) -> Result<Decision<Life>, GameError> {
        let mut checkpoint = game.checkpoint.clone();
        checkpoint.history.add_time(std::mem::take(&mut self.computing_time));
        if self.jump.is_finished() {
            return self.finish(game, checkpoint, context).await;
        }
        if self.has_unsaved_progress() {
            let bytes = context.compute(|| self.jump.pattern().map(|pattern| pattern.to_bytes())).await;
            let board = context.store(bytes.map_err(|error| self.allowance.explain(error))?).await?;
            self.saved_generation = self.jump.generation();
            checkpoint.jump_progress = Some(JumpProgress { generation: Decimal(self.saved_generation), board });
        }
        Ok(Decision { events: Vec::new(), checkpoint })
    }

    fn has_unsaved_progress(&self) -> bool {
        self.jump.generation() > self.saved_generation
    }

    async fn finish(
        &mut self,
        game: &Game<Life>,
        mut checkpoint: Checkpoint,
        context: &Context,
    ) -> Result<Decision<Life>, GameError> {
        let take_result = || {
            let pattern = self.jump.pattern().map_err(|error| self.allowance.explain(error))?;
            let snapshot = Snapshot { bytes: pattern.to_bytes(), is_run: false, outcome: Outcome::of(&pattern) };
            let report = Report { outcome: snapshot.outcome.clone(), board: BlobId::of(&snapshot.bytes) };
            Ok::<_, GameError>((pattern, snapshot, report))
        };
        let (pattern, snapshot, report) = context.compute(take_result).await?;
        checkpoint.jump_progress = None;
        checkpoint.replace_board(snapshot, context).await?;
        // A landmark comes before any edit at its generation, so a jump of no length makes none.
        if pattern.generation > game.state.generation.0 {
            checkpoint.history.add_landmark_if_due(&pattern, context).await?;
        }
        let event = if self.finishes_game { LifeEvent::EndGame(report) } else { LifeEvent::Jumped(report) };
        Ok(Decision { events: vec![event], checkpoint })
    }
}
