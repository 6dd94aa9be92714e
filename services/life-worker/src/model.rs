//! The pure half of the game: its state, settings, result and next turn.

use std::collections::BTreeSet;

use serde_json::Value;
use warren_api::life::{GENERATION, LifeApi, LifeEvent, LifeGameResult, LifeSettings, SERVICE};
use warren_events::{BlobId, Problem, Status};
use warren_game::{Model, Pace, TurnPlan};
use warren_life::{Limits, RuleFolders, Topology};
use warren_protocol::{GameSummary, Progress};

use crate::checkpoint::Checkpoint;
use crate::state::State;
use crate::{format_1, log_line};

#[derive(Clone)]
pub struct Life {
    pub(crate) limits: Limits,
    pub(crate) rule_folders: RuleFolders,
    pub(crate) threads: usize,
    pub(crate) unwatched_seconds: u32,
}

impl Life {
    /// With the default settings, for playing or verifying a game with no service running.
    pub fn offline() -> Self {
        Self {
            limits: Limits::default(),
            rule_folders: RuleFolders::default(),
            threads: 0,
            unwatched_seconds: u32::MAX,
        }
    }
}

impl Model for Life {
    type Api = LifeApi;
    type State = State;
    type Checkpoint = Checkpoint;

    const PROGRESS_EVENT: Option<&'static str> = Some(GENERATION);
    const LATER_SETTINGS: &'static [&'static str] =
        &["endless", "stepSize", "canUndo", "canRedo", "states", "colors", "warnings"];

    fn begin(first: &LifeEvent) -> Result<(State, Status), Problem> {
        match first {
            LifeEvent::StartGame(opening) => State::begin(opening),
            _ => Err(Problem::bad_input("a chain opens with one START_GAME")),
        }
    }

    fn evolve(state: &mut State, status: Status, event: &LifeEvent) -> Status {
        state.evolve(status, event)
    }

    fn default_name(first: &LifeEvent) -> Option<String> {
        match first {
            LifeEvent::StartGame(opening) => opening.title.clone(),
            _ => None,
        }
    }

    fn pause_reason(event: &LifeEvent) -> Option<String> {
        match event {
            LifeEvent::Stop { reason, .. } => reason.clone(),
            _ => None,
        }
    }

    fn settings(state: &State, checkpoint: &Checkpoint) -> LifeSettings {
        LifeSettings {
            rule: state.rule.clone(),
            grid: Topology::of_rule(&state.rule).into(),
            interval_ms: state.interval_ms,
            generations: state.limit,
            first_generation: state.first_generation,
            jumping_to: state.jump.map(|jump| jump.to),
            endless: state.endless,
            step_size: state.step_size,
            can_undo: checkpoint.can_undo,
            can_redo: checkpoint.can_redo,
            states: checkpoint.rule.states,
            colors: checkpoint.rule.colors.clone(),
            warnings: state.warnings.clone(),
        }
    }

    fn result(state: &State, checkpoint: &Checkpoint) -> LifeGameResult {
        LifeGameResult { outcome: checkpoint.outcome.clone(), peak_before_jump: state.peak_before_jump.clone() }
    }

    fn describe(event: &LifeEvent) -> String {
        log_line::of(event)
    }

    fn next_turn(state: &State, checkpoint: &Checkpoint) -> TurnPlan {
        if state.jump.is_none() && state.interval_ms > 0 && checkpoint.jump_progress.is_none() {
            // However large its board, a paced game never waits behind long jobs.
            return TurnPlan { pace: Pace::Every(state.interval_ms), ..TurnPlan::of(SERVICE) };
        }
        let long = checkpoint.board.bytes.blob().is_some() || checkpoint.jump_progress.is_some();
        TurnPlan { long, ..TurnPlan::of(SERVICE) }
    }

    fn progress(state: &State, checkpoint: &Checkpoint) -> Option<Progress> {
        let to = state.jump?.to;
        let reached = checkpoint.jump_progress.as_ref().map_or(state.generation, |progress| progress.generation);
        let since_start = |generation: u128| generation.saturating_sub(state.generation.0).to_string();
        Some(Progress::new(since_start(reached.0), since_start(to.0), "generations"))
    }

    fn blobs(state: &State, checkpoint: &Checkpoint) -> BTreeSet<BlobId> {
        checkpoint.blobs().chain(&state.input).chain(&state.notes).cloned().collect()
    }

    fn forget_job_progress(checkpoint: &mut Checkpoint) {
        checkpoint.jump_progress = None;
    }

    fn read_format_1(state: &Value, summary: &GameSummary) -> Result<(State, Checkpoint), Problem> {
        format_1::read(state, summary)
    }

    fn complete_format_1(event: LifeEvent, summary: &GameSummary) -> Vec<LifeEvent> {
        format_1::complete(event, summary)
    }
}
