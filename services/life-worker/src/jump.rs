//! A jump, in slices. Its checkpoints add no event, so the chain is the same however often it is interrupted.
//!
//! With a step size above 1, each paced tick is such a jump too. The job then goes on from one tick to the next, since
//! HashLife is fast only once it has learnt the pattern.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use warren_api::Decimal;
use warren_api::life::{LifeEvent, Report};
use warren_events::{BlobId, Payload, Problem};
use warren_game::{Context, Decision, Game, GameError, Slice};
use warren_life::{Jump, Options, Universe};

use crate::allowance::{Allowance, Room};
use crate::checkpoint::{Checkpoint, JumpProgress, Snapshot};
use crate::model::Life;
use crate::peak;
use crate::state::{State, generation_after};
use crate::stored_board::StoredBoard;

pub struct JumpJob {
    jump: Jump,
    allowance: Allowance,
    /// Whether the game has a step size above 1.
    recurs: bool,
    /// The board that it has given the game, once it has arrived.
    delivered: Option<Payload>,
    unwatched_seconds: u32,
    /// The generation that another worker would go on from.
    saved_generation: u128,
    /// Since the last checkpoint.
    computing_time: Duration,
}

impl JumpJob {
    pub async fn start(life: &Life, game: &Game<Life>, context: &Context) -> Result<Self, GameError> {
        let recurs = game.state.step_size.0 > 1;
        // A job that recurs keeps its first allowance, whichever queue it is in later.
        let room = if recurs { Room::Generous } else { Room::for_turn(context) };
        let stored = match &game.checkpoint.jump_progress {
            Some(progress) => StoredBoard::of_blob(life, &progress.board, &game.state, room, context).await?,
            None => StoredBoard::of_game(life, game, room, context).await?,
        };
        let set_up = || {
            let board = stored.build()?;
            let saved_generation = board.generation();
            let generations = generations_left(&game.state, saved_generation)?;
            // The engine outlives this turn, so it must not get the turn's cancel flag. Its slices are short anyway.
            let options = Options { cancel: Arc::default(), ..board.allowance.engine_options() };
            let jump = Jump::new(board.pattern().clone(), generations, &options);
            Ok(Self {
                jump: jump.map_err(|error| board.allowance.explain(error))?,
                allowance: board.allowance,
                recurs,
                delivered: None,
                unwatched_seconds: life.unwatched_seconds,
                saved_generation,
                computing_time: Duration::ZERO,
            })
        };
        context.compute(set_up).await
    }

    pub fn recurs(&self) -> bool {
        self.recurs
    }

    /// Whether the game's turn is a jump from the very board that this one has arrived at.
    pub fn can_go_on_with(&self, game: &Game<Life>) -> bool {
        let is_jump = game.state.jump.is_some() || game.state.ticks_are_jumps();
        let has_same_board = self.delivered.as_ref() == Some(&game.checkpoint.board.bytes);
        is_jump && has_same_board && game.state.generation.0 == self.jump.generation()
    }

    pub async fn advance(&mut self, game: &Game<Life>, effort: u64, context: &Context) -> Result<Slice, GameError> {
        if self.delivered.take().is_some() {
            self.saved_generation = self.jump.generation();
            let generations = generations_left(&game.state, self.saved_generation)?;
            self.jump.extend(generations).map_err(|error| self.allowance.explain(error))?;
        }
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
        let computing_time = std::mem::take(&mut self.computing_time);
        checkpoint.history.add_time(computing_time);
        if self.jump.is_finished() {
            return self.finish(game, checkpoint, computing_time, context).await;
        }
        if self.has_unsaved_progress() {
            let bytes = context.compute(|| self.jump.universe().map(|pattern| pattern.to_bytes())).await;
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
        computing_time: Duration,
        context: &Context,
    ) -> Result<Decision<Life>, GameError> {
        let take_result = || {
            let pattern = self.jump.universe().map_err(|error| self.allowance.explain(error))?;
            let rule = pattern.rule.clone();
            let snapshot = Snapshot { bytes: pattern.to_bytes(), is_run: false, outcome: pattern.outcome(), rule };
            let report = Report { outcome: snapshot.outcome.clone(), board: BlobId::of(&snapshot.bytes) };
            Ok::<_, GameError>((pattern, snapshot, report))
        };
        let (pattern, snapshot, report) = context.compute(take_result).await?;
        checkpoint.jump_progress = None;
        checkpoint.replace_board(snapshot, context).await?;
        self.delivered = Some(checkpoint.board.bytes.clone());
        // A landmark comes before any edit at its generation, so a jump of no length makes none.
        if pattern.generation > game.state.generation.0 {
            checkpoint.history.add_landmark_if_due(&pattern, context).await?;
        }
        let events = match game.state.jump {
            Some(jump) if jump.finishes => vec![LifeEvent::EndGame(report)],
            Some(_) => vec![LifeEvent::Jumped(report)],
            None => {
                let played = Duration::from_millis(game.state.interval_ms.into()).max(computing_time);
                let unwatched = checkpoint.unwatched.add_time(played, self.unwatched_seconds, context);
                tick_events(game, &pattern, unwatched)
            }
        };
        Ok(Decision { events, checkpoint })
    }
}

/// From generation `reached` to the goal of the game's jump, or else of its next tick.
fn generations_left(state: &State, reached: u128) -> Result<u128, Problem> {
    let goal = match state.jump {
        Some(jump) => jump.to.0,
        None => {
            let whole_step = generation_after(state.generation.0, state.step_size.0)?;
            let limit = state.last_generation_of_ticks().filter(|&last| last > state.generation.0);
            limit.map_or(whole_step, |last| last.min(whole_step))
        }
    };
    goal.checked_sub(reached).ok_or_else(|| Problem::bad_input("a jump cannot go back"))
}

/// `unwatched` is the reason to pause, if nobody is watching.
fn tick_events(game: &Game<Life>, reached: &Universe, unwatched: Option<String>) -> Vec<LifeEvent> {
    let state = &game.state;
    let generation = Decimal(reached.generation);
    let mut events = vec![LifeEvent::Generation {
        generation,
        population: reached.cells.population().to_string(),
        births: None,
        deaths: None,
        step: Some(Decimal(generation.0 - state.generation.0)),
        peak_before_jump: Some(peak::before_jump(state.peak_before_jump.as_deref(), &game.checkpoint.outcome)),
    }];
    let is_at_limit = state.last_generation_of_ticks() == Some(generation.0);
    let reason = is_at_limit.then(|| "it has reached its limit of generations".to_owned()).or(unwatched);
    if reason.is_some() {
        events.push(LifeEvent::Stop { generation, reason });
    }
    events
}
