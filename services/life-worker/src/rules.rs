//! Hands each command, turn, query and replay to its module.

use async_trait::async_trait;
use warren_api::life::{LifeCommand, LifeEvent, LifeQuery};
use warren_events::Problem;
use warren_game::{Answer, Context, Decision, Depth, Game, GameError, Rules, TurnStart};

use crate::commands::Commands;
use crate::create::create;
use crate::model::Life;
use crate::queries;
use crate::replay::LifeReplay;
use crate::turns::{self, LifeJob};

#[async_trait]
impl Rules for Life {
    type Job = LifeJob;
    type Replay = LifeReplay;

    async fn decide(
        &self,
        command: LifeCommand,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Option<Decision<Self>>, GameError> {
        let commands = context.existing(game).map(|game| Commands { life: self, game, context });
        match command {
            LifeCommand::Create { .. } if game.is_some() => {
                Err(Problem::conflict(format!("game {} exists already", context.game_id)).into())
            }
            LifeCommand::Create { settings, file } => create(self, settings, file, context).await.map(Some),
            LifeCommand::Start => commands?.start().await,
            LifeCommand::Stop => commands?.stop(),
            LifeCommand::Step => commands?.step().await,
            LifeCommand::Reset => commands?.reset().await,
            LifeCommand::Randomize(wanted) => commands?.randomize(wanted).await,
            LifeCommand::Cells(edits) => commands?.edit(edits).await,
            LifeCommand::Jump(jump) => commands?.jump(jump),
            LifeCommand::Change(changes) => commands?.change(changes).await,
            LifeCommand::Paste { settings, file } => commands?.paste(settings, file).await,
            LifeCommand::Fill(fill) => commands?.fill(fill).await,
            LifeCommand::Undo => commands?.undo().await,
            LifeCommand::Redo => commands?.redo().await,
            LifeCommand::Rewind(rewind) => commands?.rewind(rewind).await,
            LifeCommand::Classic(_) => {
                Err(Problem::bad_input("the default game is controlled by POST /start, /stop and /reset").into())
            }
            _ => Err(Problem::bad_input("this life-worker does not know that command").into()),
        }
    }

    async fn start_turn(&self, game: &Game<Self>, context: &Context) -> Result<TurnStart<Self, LifeJob>, GameError> {
        turns::start(self, game, context).await
    }

    async fn answer(
        &self,
        query: LifeQuery,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Answer, GameError> {
        queries::answer(self, query, game, context).await
    }

    async fn start_replay(
        &self,
        first: &LifeEvent,
        stored: Option<&Game<Self>>,
        depth: Depth,
        context: &Context,
    ) -> Result<LifeReplay, GameError> {
        LifeReplay::start(self, first, stored, depth, context).await
    }
}
