//! Starting, stopping and resetting the default game, with the commands that any game of Life takes.

use warren_api::classic::DEFAULT_GAME;
use warren_api::life::{LifeCommand, LifeSetup, Randomize, SERVICE, SettingChanges};
use warren_events::time::Millis;
use warren_events::{Problem, Status};
use warren_game::Game;
use warren_messaging::Client;
use warren_protocol::{Action, GameId, GameSummary};

use super::args::DefaultGameArgs;
use super::cursor::Position;
use super::queue;
use crate::model::Life;

pub const GAME_ID: GameId = GameId(DEFAULT_GAME);

pub struct DefaultGame<'a> {
    pub client: &'a Client,
    pub args: &'a DefaultGameArgs,
    pub deadline: Millis,
}

impl DefaultGame<'_> {
    pub async fn start(&self) -> Result<GameSummary, Problem> {
        match self.status().await? {
            Some(Status::Running) => Err(Problem::bad_input("the default game is running already")),
            Some(_) => {
                self.change(None).await?;
                self.send(LifeCommand::Start).await
            }
            None => {
                // It is created paused, so that it has no generation to feed until the new epoch has begun.
                self.create().await?;
                Position::start_new_epoch(self.client).await?;
                self.send(LifeCommand::Start).await
            }
        }
    }

    pub async fn stop(&self) -> Result<GameSummary, Problem> {
        if self.status().await? != Some(Status::Running) {
            return Err(Problem::bad_input("the default game is not running"));
        }
        self.send(LifeCommand::Stop).await
    }

    /// Leaves the game paused on a new board, and the queue empty.
    pub async fn reset(&self) -> Result<GameSummary, Problem> {
        let summary = match self.status().await? {
            Some(_) => {
                self.send(LifeCommand::Stop).await?;
                self.change(Some(self.args.rule().to_string())).await?;
                let seed = self.args.seed(self.client.context().profile);
                let random = Some(self.args.size().to_string());
                self.send(LifeCommand::Randomize(Randomize { random, density: None, seed })).await?
            }
            None => self.create().await?,
        };
        queue::clear(self.client.context()).await?;
        Position::start_new_epoch(self.client).await?;
        Ok(summary)
    }

    /// `None` if there is no default game, or none that can be read.
    async fn status(&self) -> Result<Option<Status>, Problem> {
        let record = self.client.find_game(GAME_ID).await?;
        let readable = record.filter(|record| Game::<Life>::read(&record.turn.state, &record.summary).is_ok());
        Ok(readable.map(|record| record.summary.status))
    }

    async fn create(&self) -> Result<GameSummary, Problem> {
        if let Some(record) = self.client.find_game(GAME_ID).await? {
            if Game::<Life>::read(&record.turn.state, &record.summary).is_ok() {
                // Another request has just created it.
                return Ok(record.summary);
            }
            self.client.change(GAME_ID, Action::Delete).await?;
        }
        let profile = self.client.context().profile;
        let mut settings = LifeSetup::default();
        settings.random = Some(self.args.size().to_string());
        settings.rule = Some(self.args.rule().to_string());
        settings.seed = self.args.seed(profile);
        settings.interval_ms = Some(self.args.interval_ms(profile));
        settings.endless = Some(true);
        settings.start = Some(false);
        self.send(LifeCommand::Create { settings, file: None }).await
    }

    /// The flags may have changed since the game was created.
    async fn change(&self, rule: Option<String>) -> Result<GameSummary, Problem> {
        let mut changes = SettingChanges::default();
        changes.interval_ms = Some(self.args.interval_ms(self.client.context().profile));
        changes.rule = rule;
        self.send(LifeCommand::Change(changes)).await
    }

    async fn send(&self, body: LifeCommand) -> Result<GameSummary, Problem> {
        let receipt = self.client.new_receipt(self.deadline);
        let command =
            warren_protocol::Command { game_id: GAME_ID, new_game: false, receipt, body, name: None, pin: true };
        match command.body {
            LifeCommand::Stop => self.client.stop_command(SERVICE, &command).await,
            _ => self.client.command(SERVICE, &command).await,
        }
    }
}
