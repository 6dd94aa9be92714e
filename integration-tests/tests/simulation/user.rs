//! A client that keeps trying, as a careful user's would.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use warren_events::time::Millis;
use warren_events::{Problem, ProblemKind, Status, Verification};
use warren_messaging::{Client, Conversation, EventWriter};
use warren_protocol::{Action, Command, EventQuery, GameId, GameQuery, GameRecord, GameSummary, Query, Question};

const FIRST_PATIENCE: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// Longer than any simulation, so that a command that is sent again is never too late.
const REQUEST_TIME: Duration = Duration::from_secs(3_600);

pub struct User {
    pub client: Client,
}

impl User {
    pub fn new(client: Client) -> Self {
        Self { client }
    }

    pub fn deadline(&self) -> Millis {
        self.client.context().host.clock.after(REQUEST_TIME)
    }

    /// Asks again for as long as that may help, and does not wait long for an answer that was lost.
    pub async fn insist<T>(&self, ask: impl AsyncFn() -> Result<T, Problem>) -> Result<T, String> {
        let mut patience = FIRST_PATIENCE;
        loop {
            match tokio::time::timeout(patience, ask()).await {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(problem)) if !problem.is_retryable() => return Err(problem.detail),
                Ok(Err(_)) => tokio::time::sleep(POLL_INTERVAL).await,
                Err(_) => patience *= 2,
            }
        }
    }

    pub async fn read<T: DeserializeOwned>(&self, answer: Conversation) -> Result<T, Problem> {
        let (_, bytes) = answer.collect(&self.client.context().host.memory).await?;
        serde_json::from_slice(&bytes).map_err(Problem::internal)
    }

    pub async fn create(&self, service: &str, body: impl Serialize) -> Result<GameId, String> {
        let command = Command { new_game: true, ..self.new_command(self.client.new_game_id(), body) };
        Ok(self.insist(async || self.client.command(service, &command).await).await?.game_id)
    }

    pub async fn command(&self, service: &str, game_id: GameId, body: impl Serialize) -> Result<GameSummary, String> {
        let command = self.new_command(game_id, body);
        self.insist(async || self.client.command(service, &command).await).await
    }

    pub async fn stop(&self, service: &str, game_id: GameId, body: impl Serialize) -> Result<GameSummary, String> {
        let command = self.new_command(game_id, body);
        self.insist(async || self.client.stop_command(service, &command).await).await
    }

    pub async fn record(&self, game_id: GameId) -> Result<GameRecord, String> {
        self.insist(async || self.client.game(game_id).await).await
    }

    pub async fn wait_until(
        &self,
        game_id: GameId,
        is_so: impl Fn(&GameRecord) -> bool,
    ) -> Result<GameSummary, String> {
        loop {
            let record = self.record(game_id).await?;
            if is_so(&record) {
                return Ok(record.summary);
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    pub async fn at_rest(&self, game_id: GameId) -> Result<GameSummary, String> {
        self.wait_until(game_id, |record| record.summary.status != Status::Running).await
    }

    /// The game once it has finished and has been verified.
    pub async fn finish(&self, game_id: GameId) -> Result<GameSummary, String> {
        let game = self.at_rest(game_id).await?;
        let query: Query = Query { deadline: self.deadline(), question: Question::Verify { game_id } };
        let verification: Verification =
            self.insist(async || self.read(self.client.query(&game.game, &query)).await).await?;
        match verification.flaw {
            Some(flaw) => Err(format!("a chain of {} is not valid: {flaw:?}", game.game)),
            None if game.status != Status::Finished => Err(format!("a game did not finish: {game:?}")),
            None => Ok(game),
        }
    }

    pub async fn retry(&self, game_id: GameId) -> Result<(), String> {
        self.insist(async || self.client.change(game_id, Action::Retry).await).await.map(drop)
    }

    pub async fn delete(&self, game_id: GameId) -> Result<(), String> {
        let delete = async || match self.client.change(game_id, Action::Delete).await {
            // An earlier try has deleted it, and its answer was lost.
            Err(problem) if problem.kind == ProblemKind::NotFound => Ok(()),
            verdict => verdict.map(drop),
        };
        self.insist(delete).await
    }

    /// Imports a short game that has no blobs under a new chain, as if it came from another Warren.
    pub async fn export_delete_and_import(&self, game_id: GameId) -> Result<(), String> {
        let manifest = self.insist(async || self.client.manifest(game_id, Duration::ZERO).await).await?;
        let page = self.insist(async || self.client.events(EventQuery::new(game_id, 0, 100)).await).await?;
        self.delete(game_id).await?;
        // A late copy of the deletion would delete the import too.
        tokio::time::sleep(Duration::from_secs(10)).await;
        let import = async || {
            let mut writer = EventWriter::new(self.client.blobs());
            for event in &page.events {
                writer.write(serde_json::from_str::<Value>(event.get()).unwrap()).await?;
            }
            let chain_id = writer.finish(&manifest).await?;
            self.client.finish_import(manifest.clone(), chain_id).await
        };
        self.insist(import).await.map(drop)
    }

    pub async fn count_games(&self) -> Result<usize, String> {
        let all = || GameQuery { game: None, status: None, search: None, cursor: None, limit: 100 };
        Ok(self.insist(async || self.client.games(all()).await).await?.games.len())
    }

    fn new_command<Body>(&self, game_id: GameId, body: Body) -> Command<Body> {
        Command {
            game_id,
            new_game: false,
            receipt: self.client.new_receipt(self.deadline()),
            body,
            name: None,
            pin: false,
        }
    }
}
