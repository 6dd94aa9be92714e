//! Hands each command, turn, query and replay to the code for it.

use async_trait::async_trait;
use warren_api::three::{Query, ThreeCommand, ThreeEvent};
use warren_events::Problem;
use warren_game::{Answer, Context, Decision, Depth, Game, GameError, NoJob, Rules, TurnStart};

use crate::commands;
use crate::model::Three;
use crate::posted::PostedEvent;
use crate::replay::ThreeReplay;

#[async_trait]
impl Rules for Three {
    type Job = NoJob;
    type Replay = ThreeReplay;

    async fn decide(
        &self,
        command: ThreeCommand,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Option<Decision<Self>>, GameError> {
        let state = game.map(|game| &game.state);
        let events = match command {
            ThreeCommand::Create(_) if game.is_some() => {
                return Err(Problem::conflict(format!("game {} already exists", context.game_id)).into());
            }
            ThreeCommand::Create(settings) => commands::create(settings, context)?,
            ThreeCommand::Move(chosen) => vec![commands::persons_move(context.existing(state)?, chosen.add)?],
            ThreeCommand::Reply(event) => commands::reply(self.me, &PostedEvent::read(event)?, state, context).await?,
            ThreeCommand::Post(event) => commands::post(self.me, &PostedEvent::read(event)?, state, context).await?,
        };
        if events.is_empty() {
            return Ok(None);
        }
        Ok(Some(Decision { events, checkpoint: () }))
    }

    async fn start_turn(&self, game: &Game<Self>, _: &Context) -> Result<TurnStart<Self, NoJob>, GameError> {
        let reply = commands::automatic_move(game.state.last)?;
        Ok(TurnStart::Done(Decision { events: vec![reply], checkpoint: () }))
    }

    async fn answer(&self, query: Query, _: Option<&Game<Self>>, context: &Context) -> Result<Answer, GameError> {
        let Query::ReplyTo(event) = query;
        let recorded = commands::recorded_events(context).await?;
        let Some(position) = PostedEvent::read(event)?.position_in(&recorded) else {
            return Err(Problem::conflict("that move is not in the game").into());
        };
        // Nothing follows an END_GAME, which is its own answer.
        Ok(Answer::small_json(recorded.get(position + 1).unwrap_or(&recorded[position])))
    }

    async fn start_replay(
        &self,
        first: &ThreeEvent,
        _: Option<&Game<Self>>,
        depth: Depth,
        _: &Context,
    ) -> Result<ThreeReplay, GameError> {
        Ok(ThreeReplay::new(first, depth)?)
    }
}
