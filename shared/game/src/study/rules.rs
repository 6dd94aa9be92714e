//! Creates and cancels a study, and hands its turns, queries and replays to the code for them.

use async_trait::async_trait;
use warren_api::study::{StudyApi, StudyCommand, StudyEnding, StudyEvent};
use warren_api::{FORMAT, GameApi};
use warren_events::{Payload, Problem, Status};

use super::job::{StudyJob, coordinator_bytes, store_checkpoint};
use super::model::StudyRules;
use super::replay::StudyReplay;
use super::study_game::{Settings, StudyGame, Tally};
use crate::{Answer, Context, Decision, Depth, Game, GameError, Rules, TurnStart};

#[async_trait]
impl<G: StudyGame> Rules for StudyRules<G> {
    type Job = StudyJob<G>;
    type Replay = StudyReplay<G>;

    async fn decide(
        &self,
        command: StudyCommand<<G::Api as StudyApi>::New>,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Option<Decision<Self>>, GameError> {
        let decision = match command {
            StudyCommand::Create { .. } if game.is_some() => {
                return Err(Problem::conflict(format!("game {} already exists", context.game_id)).into());
            }
            StudyCommand::Create { settings, file } => create(&*self.game, settings, file, context).await?,
            StudyCommand::Cancel => cancel(context.existing(game)?, context)?,
        };
        Ok(Some(decision))
    }

    async fn start_turn(
        &self,
        game: &Game<Self>,
        context: &Context,
    ) -> Result<TurnStart<Self, StudyJob<G>>, GameError> {
        Ok(TurnStart::Job(StudyJob::start(self, game, context).await?))
    }

    async fn answer(
        &self,
        query: <G::Api as GameApi>::Query,
        game: Option<&Game<Self>>,
        context: &Context,
    ) -> Result<Answer, GameError> {
        let Game { state, checkpoint, .. } = context.existing(game)?;
        let _memory = context.reserve(G::tally_bytes(&G::study(&state.settings)?)).await?;
        Ok(self.game.answer(query, &state.settings, checkpoint, context).await?)
    }

    async fn start_replay(
        &self,
        first: &StudyEvent<Settings<G>>,
        stored: Option<&Game<Self>>,
        depth: Depth,
        context: &Context,
    ) -> Result<StudyReplay<G>, GameError> {
        Ok(StudyReplay::start(&*self.game, first, stored, depth, context).await?)
    }
}

async fn create<G: StudyGame>(
    game: &G,
    wanted: <G::Api as StudyApi>::New,
    file: Option<Payload>,
    context: &Context,
) -> Result<Decision<StudyRules<G>>, Problem> {
    let settings = game.settings(wanted, file, context).await?;
    let study = G::study(&settings)?;
    if coordinator_bytes::<G>(&study) + G::engine_bytes(&study) > context.host.memory.largest_reservation() {
        return Err(context.host.memory.past_limit());
    }
    let checkpoint = store_checkpoint::<G>(&study, &Tally::<G>::default(), context).await?;
    Ok(Decision { events: vec![StudyEvent::StartGame { settings, format: FORMAT }], checkpoint })
}

/// The result stays as it was last recorded.
fn cancel<G: StudyGame>(game: &Game<StudyRules<G>>, context: &Context) -> Result<Decision<StudyRules<G>>, Problem> {
    if game.status == Status::Finished {
        return Err(Problem::conflict(format!("game {} has already finished", context.game_id)));
    }
    let ending = StudyEnding { done: game.state.extent.done, tally: game.checkpoint.tally.clone(), cancelled: true };
    Ok(Decision { events: vec![StudyEvent::EndGame(ending)], checkpoint: game.checkpoint.clone() })
}
