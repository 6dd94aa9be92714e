//! Games that release 0.1.0 stored.

use serde::Deserialize;
use serde_json::Value;
use warren_api::Decimal;
use warren_api::classic::DEFAULT_GAME;
use warren_api::life::{LifeEvent, LifeSettings};
use warren_events::{BlobId, Problem, Status, deserialize};
use warren_life::Outcome;
use warren_protocol::GameSummary;

use crate::checkpoint::{Checkpoint, History, SavedBoard, Unwatched};
use crate::game_rule::RuleDetails;
use crate::state::{Ending, JumpUnderWay, State};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredState {
    generation: Decimal<u128>,
    checkpoint: SavedBoard,
    rule: String,
    limit: Decimal<u64>,
    #[serde(default)]
    endless: bool,
    interval_ms: u32,
    jump: Option<JumpUnderWay>,
    unwatched: Unwatched,
    input: Option<BlobId>,
    history: StoredHistory,
}

#[derive(Deserialize)]
struct StoredHistory {
    first: Decimal<u128>,
    #[serde(flatten)]
    rest: History,
}

pub fn read(stored: &Value, summary: &GameSummary) -> Result<(State, Checkpoint), Problem> {
    let stored: StoredState = deserialize(stored)?;
    let outcome: Outcome = summary.result_as()?;
    let state = State {
        generation: stored.generation,
        first_generation: stored.history.first,
        rule: stored.rule,
        limit: stored.limit,
        endless: stored.endless,
        interval_ms: stored.interval_ms,
        jump: stored.jump,
        ending: Ending::of(&outcome),
        input: stored.input,
        step_size: LifeSettings::default_step_size(),
        peak_before_jump: None,
        notes: None,
        warnings: Vec::new(),
    };
    let checkpoint = Checkpoint {
        board: stored.checkpoint,
        outcome,
        history: stored.history.rest,
        unwatched: stored.unwatched,
        jump_progress: None,
        can_undo: false,
        can_redo: false,
        rule: RuleDetails::default(),
        is_from_file: false,
    };
    Ok((state, checkpoint))
}

/// The opening did not say whether the game was created paused, or at which generation its file was. The default game
/// also changed its pace, and paused at a reset, with no event to say so.
pub fn complete(event: LifeEvent, summary: &GameSummary) -> Vec<LifeEvent> {
    let is_default_game = summary.game_id.0 == DEFAULT_GAME;
    match event {
        LifeEvent::StartGame(mut opening) => {
            // A wrong guess does no harm: the status can only have changed since through an event that sets it.
            opening.start = summary.status != Status::Paused;
            if let Ok(settings) = summary.settings_as::<LifeSettings>() {
                opening.first_generation = settings.first_generation;
                if is_default_game {
                    opening.interval_ms = settings.interval_ms;
                }
            }
            vec![LifeEvent::StartGame(opening)]
        }
        LifeEvent::Randomize { .. } if is_default_game => {
            vec![event, LifeEvent::Stop { generation: Decimal(0), reason: None }]
        }
        _ => vec![event],
    }
}
