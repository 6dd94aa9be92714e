//! Reads the state that release 0.1.0 stored.

use serde::Deserialize;
use serde_json::Value;
use warren_aliens::{Outcome, Settings};
use warren_api::aliens::InvasionSettings;
use warren_events::{BlobId, Problem, Status, deserialize};
use warren_protocol::GameSummary;

use crate::state::{Checkpoint, End, State};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    map: BlobId,
    settings: Settings,
    rounds_told: u32,
    counts: Outcome,
    /// Present once the invasion has been played out.
    reports: Option<Reports>,
}

#[derive(Deserialize)]
struct Reports {
    map: BlobId,
    fights: BlobId,
}

pub fn read(stored: &Value, summary: &GameSummary) -> Result<(State, Checkpoint), Problem> {
    let Stored { map, settings, rounds_told, counts, reports } = deserialize(stored)?;
    let (ending, fights) = match reports {
        Some(Reports { map, fights }) => (Some(End::PlayedOut { map }), Some(fights)),
        None if summary.status == Status::Finished => (Some(End::Cancelled), None),
        None => (None, None),
    };
    let InvasionSettings { warnings, .. } = summary.settings_as()?;
    Ok((State { map, settings, rounds_told, counts, ending }, Checkpoint { warnings, fights, saved: None }))
}
