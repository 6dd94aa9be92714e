//! A turn is one generation of a paced game, or else a job: a jump, a tick of several generations, or running flat out.

use std::time::Duration;

use async_trait::async_trait;
use tokio::time::Instant;
use warren_api::Decimal;
use warren_api::life::LifeEvent;
use warren_game::{Context, Decision, Game, GameError, Job, Slice, TurnStart};

use crate::allowance::Room;
use crate::flat_out::FlatOutJob;
use crate::jump::JumpJob;
use crate::model::Life;
use crate::stored_board::StoredBoard;

pub enum LifeJob {
    Jump(Box<JumpJob>),
    FlatOut(Box<FlatOutJob>),
}

pub async fn start(life: &Life, game: &Game<Life>, context: &Context) -> Result<TurnStart<Life, LifeJob>, GameError> {
    Ok(if game.state.jump.is_some() || game.state.ticks_are_jumps() {
        TurnStart::Job(LifeJob::Jump(JumpJob::start(life, game, context).await?.into()))
    } else if game.state.interval_ms > 0 {
        TurnStart::Done(play_one_generation(life, game, context).await?)
    } else {
        TurnStart::Job(LifeJob::FlatOut(FlatOutJob::start(life, game, context).await?.into()))
    })
}

async fn play_one_generation(life: &Life, game: &Game<Life>, context: &Context) -> Result<Decision<Life>, GameError> {
    let stored = StoredBoard::of_game(life, game, Room::Modest, context).await?;
    let play = || {
        let began = Instant::now();
        let mut board = stored.build()?;
        let reached = board.advance(1)?;
        Ok::<_, GameError>((reached, began.elapsed(), board.snapshot(), board))
    };
    let (reached, computing_time, snapshot, board) = context.compute(play).await?;

    let mut events = vec![reached];
    let mut checkpoint = game.checkpoint.clone();
    checkpoint.replace_board(snapshot, context).await?;
    if !board.has_ended() {
        checkpoint.history.add_time(computing_time);
        checkpoint.history.add_landmark_if_due(board.pattern(), context).await?;
        let played = Duration::from_millis(game.state.interval_ms.into()).max(computing_time);
        if let Some(reason) = checkpoint.unwatched.add_time(played, life.unwatched_seconds, context) {
            events.push(LifeEvent::Stop { generation: Decimal(board.generation()), reason: Some(reason) });
        }
    }
    Ok(Decision { events, checkpoint })
}

#[async_trait]
impl Job<Life> for LifeJob {
    async fn advance(&mut self, game: &Game<Life>, effort: u64, context: &Context) -> Result<Slice, GameError> {
        match self {
            Self::Jump(job) => job.advance(game, effort, context).await,
            Self::FlatOut(job) => job.advance(effort, context).await,
        }
    }

    fn report(&mut self, _: &Game<Life>) -> Option<Decision<Life>> {
        match self {
            Self::Jump(_) => None,
            Self::FlatOut(job) => Some(job.report()),
        }
    }

    async fn checkpoint(&mut self, game: &Game<Life>, context: &Context) -> Result<Decision<Life>, GameError> {
        match self {
            Self::Jump(job) => job.checkpoint(game, context).await,
            Self::FlatOut(job) => job.checkpoint(context).await,
        }
    }

    /// A flat-out run may go on for as long as someone watches it.
    fn has_time_limit(&self) -> bool {
        matches!(self, Self::Jump(_))
    }

    fn recurs(&self) -> bool {
        matches!(self, Self::Jump(job) if job.recurs())
    }

    fn can_go_on_with(&self, game: &Game<Life>) -> bool {
        matches!(self, Self::Jump(job) if job.can_go_on_with(game))
    }

    /// HashLife's cache is not in a checkpoint.
    fn is_worth_keeping(&self) -> bool {
        matches!(self, Self::Jump(_))
    }
}
