//! A game at a glance, as the API gives it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use warren_events::{Problem, Status, from_value};

use crate::GameId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Summary)]
pub struct GameSummary {
    #[schema(value_type = uuid::Uuid)]
    pub game_id: GameId,
    /// `three`, `life`, `aliens`, `census` or `trials`.
    pub game: String,
    /// What a person calls the game. It is not part of the chain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub status: Status,
    /// Why the game failed, or paused by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Of the last event.
    pub sequence: u64,
    /// Of the last event.
    pub hash: String,
    pub created: String,
    pub updated: String,
    /// How the game is set up now. Its fields depend on the game.
    #[schema(value_type = Object)]
    pub settings: Value,
    /// Where the game stands now. Its fields depend on the game.
    #[schema(value_type = Object)]
    pub result: Value,
    /// What a running game needs before it can go on, such as `memory`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting_for: Option<String>,
    /// How far a running jump, invasion or study has got.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub done: String,
    /// An invasion ends earlier if its last alien dies.
    pub total: String,
    /// `generations`, `rounds`, `soups` or `trials`.
    pub unit: String,
    /// A study's rate over the last few seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per_second: Option<f64>,
    /// Those that have played shards of a study in the last few seconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub workers: Vec<WorkerProgress>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkerProgress {
    /// Host name and process id.
    pub name: String,
    /// Its plays since the study began.
    pub done: u64,
}

impl Progress {
    pub fn new(done: impl ToString, total: impl ToString, unit: &str) -> Self {
        Self {
            done: done.to_string(),
            total: total.to_string(),
            unit: unit.into(),
            per_second: None,
            workers: Vec::new(),
        }
    }
}

impl GameSummary {
    /// The settings as the game's own type, which `warren-api` names.
    pub fn settings_as<Settings: DeserializeOwned>(&self) -> Result<Settings, Problem> {
        from_value(self.settings.clone()).map_err(|cause| self.unreadable("settings", cause))
    }

    /// The result as the game's own type, which `warren-api` names.
    pub fn result_as<Outcome: DeserializeOwned>(&self) -> Result<Outcome, Problem> {
        from_value(self.result.clone()).map_err(|cause| self.unreadable("result", cause))
    }

    fn unreadable(&self, part: &str, cause: Problem) -> Problem {
        Problem::conflict(format!("the {part} of game {} cannot be read: {cause}", self.game_id))
    }
}
