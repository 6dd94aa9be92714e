//! Connects a game's typed [`Rules`] to the worker. A game's commands, queries and state stop being JSON here.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::time::Instant;
use warren_api::GameApi;
use warren_events::{Draft, Problem, Verification, from_value};
use warren_game::{Answer, Context, Depth, Game, GameError, Job, Rules, TurnStart, verify};
use warren_protocol::{GameManifest, GameRecord, Update};

use crate::job::{JobEnd, RunningJob};
use crate::kept_jobs::{GameVersion, KeptJobs};
use crate::{Handler, Turn, TurnEnd};

pub(crate) struct RulesHandler<R: Rules> {
    rules: R,
    kept_jobs: Arc<KeptJobs<RunningJob<R::Job>>>,
}

#[async_trait]
impl<R: Rules> Handler for RulesHandler<R> {
    fn game(&self) -> &'static str {
        R::Api::INFO.name
    }

    fn is_study(&self) -> bool {
        R::Api::INFO.is_study
    }

    async fn command(
        &self,
        body: Value,
        game: Option<GameRecord>,
        context: Context,
    ) -> Result<Option<Update>, Problem> {
        let command: <R::Api as GameApi>::Command = from_value(body)?;
        let game = read::<R>(game)?;
        let (command, game) = (&command, game.as_ref());
        let decide = |context| async move { self.rules.decide(command.clone(), game, &context).await };
        let Some(decision) = context.with_enough_memory(decide).await? else { return Ok(None) };
        let (_, update) = Game::apply(game, decision)?;
        Ok(Some(update))
    }

    async fn turn(&self, turn: &mut Turn, mut context: Context) -> Result<TurnEnd, Problem> {
        loop {
            match self.try_turn(turn, context.clone()).await {
                Ok(end) => return Ok(end),
                Err(GameError::Problem(problem)) => return Err(problem),
                Err(GameError::NeedsMoreMemory) => context = context.with_more_memory(),
            }
        }
    }

    async fn query(&self, body: Value, game: Option<GameRecord>, context: Context) -> Result<Answer, Problem> {
        let query: <R::Api as GameApi>::Query = from_value(body)?;
        let game = read::<R>(game)?;
        let (query, game) = (&query, game.as_ref());
        context
            .with_enough_memory(|context| async move { self.rules.answer(query.clone(), game, &context).await })
            .await
    }

    async fn verify(&self, manifest: &GameManifest, depth: Depth, context: Context) -> Result<Verification, Problem> {
        verify(&self.rules, Some(manifest), depth, &context).await
    }

    fn describe(&self, event: &Draft) -> String {
        from_value(json!(event)).map_or_else(|_| event.kind.clone(), |event| R::describe(&event))
    }

    fn progress_event(&self) -> Option<&'static str> {
        R::PROGRESS_EVENT
    }

    fn prepare_import(&self, mut manifest: GameManifest) -> Result<GameManifest, Problem> {
        let mut game = Game::<R>::read(&manifest.state, &manifest.summary)?;
        R::forget_job_progress(&mut game.checkpoint);
        manifest.state = game.to_stored();
        manifest.blobs = game.blobs().into_iter().collect();
        Ok(manifest)
    }
}

impl<R: Rules> RulesHandler<R> {
    pub fn new(rules: R, kept_jobs: Arc<KeptJobs<RunningJob<R::Job>>>) -> Self {
        Self { rules, kept_jobs }
    }

    async fn try_turn(&self, turn: &mut Turn, context: Context) -> Result<TurnEnd, GameError> {
        let began = Instant::now();
        let mut game = match Game::<R>::read_running(turn.state(), turn.sequence) {
            Some(game) => game,
            None => Game { sequence: turn.sequence, ..Game::read(turn.state(), &turn.summary().await?)? },
        };
        let game_id = turn.game_id;
        let version = |sequence, state: &Value| GameVersion { game_id, sequence, state: state.clone() };
        let kept_job = self.kept_jobs.take_if(game_id, |kept, running| {
            (kept.sequence == turn.sequence && kept.state == *turn.state()) || running.job.can_go_on_with(&game)
        });
        let mut running = match kept_job {
            Some(running) => running,
            None => match self.rules.start_turn(&game, &context).await? {
                TurnStart::Job(job) => RunningJob::new(job, began.elapsed(), turn),
                TurnStart::Done(decision) => {
                    let (_, mut update) = Game::apply(Some(&game), decision)?;
                    Game::<R>::keep_pace(&mut update);
                    return Ok(TurnEnd::Played(update.into()));
                }
            },
        };
        Ok(match running.run(&mut game, turn, context, began).await? {
            JobEnd::Finished(mut update) => {
                if running.job.recurs() {
                    Game::<R>::keep_pace(&mut update);
                    self.kept_jobs.keep(version(game.sequence, &update.state), running);
                }
                TurnEnd::Played(update.into())
            }
            JobEnd::TooSlow => {
                if running.job.recurs() {
                    self.kept_jobs.keep(version(turn.sequence, turn.state()), running);
                }
                TurnEnd::TooSlow
            }
            JobEnd::MadeWay(update) => {
                if running.job.is_worth_keeping() {
                    self.kept_jobs.keep(version(game.sequence, &update.state), running);
                }
                TurnEnd::Played(update.into())
            }
        })
    }
}

fn read<R: Rules>(record: Option<GameRecord>) -> Result<Option<Game<R>>, Problem> {
    record.map(|record| Game::read(&record.turn.state, &record.summary)).transpose()
}
