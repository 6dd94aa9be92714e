//! Hands each command, turn, query and replay to the code for it.

use async_trait::async_trait;
use warren_api::aliens::{Command, InvasionEvent, Query};
use warren_events::Problem;
use warren_game::{Answer, Context, Decision, Depth, Game, GameError, Rules, TurnStart};

use crate::job::InvasionJob;
use crate::model::Aliens;
use crate::replay::InvasionReplay;
use crate::{commands, queries};

#[async_trait]
impl Rules for Aliens {
    type Job = InvasionJob;
    type Replay = InvasionReplay;

    async fn decide(
        &self,
        command: Command,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Option<Decision<Self>>, GameError> {
        let decision = match command {
            Command::Create { .. } if game.is_some() => {
                return Err(Problem::conflict(format!("game {} already exists", context.game_id)).into());
            }
            Command::Create { settings, file } => commands::create(self, &settings, file, context).await?,
            Command::Cancel => commands::cancel(context.existing(game)?, context)?,
        };
        Ok(Some(decision))
    }

    async fn start_turn(
        &self,
        game: &Game<Self>,
        context: &Context,
    ) -> Result<TurnStart<Self, InvasionJob>, GameError> {
        Ok(TurnStart::Job(InvasionJob::start(self, game, context).await?))
    }

    async fn answer(&self, query: Query, game: Option<&Game<Self>>, context: &Context) -> Result<Answer, GameError> {
        Ok(queries::answer(self, query, game, context).await?)
    }

    async fn start_replay(
        &self,
        first: &InvasionEvent,
        stored: Option<&Game<Self>>,
        depth: Depth,
        context: &Context,
    ) -> Result<InvasionReplay, GameError> {
        Ok(InvasionReplay::start(self, first, stored, depth, context).await?)
    }
}
