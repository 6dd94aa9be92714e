//! What the events of an invasion add up to.

use std::collections::BTreeSet;

use serde_json::Value;
use warren_aliens::{Limits, Outcome};
use warren_api::aliens::{AliensApi, InvasionEvent, InvasionResult, InvasionSettings, Rounds, SERVICE};
use warren_events::{BlobId, Problem, Status};
use warren_game::{Model, TurnPlan};
use warren_protocol::{GameSummary, Progress};

use crate::state::{Checkpoint, End, State};
use crate::{error, format_1, log_line};

/// A map with more cities takes longer to read than a short turn may.
const SHORT_TURN_CITIES: u32 = 100_000;

/// The alien invasion, with the limits of one service.
pub struct Aliens {
    /// For new games. One that has been accepted goes on if they are lowered.
    pub(crate) limits: Limits,
    pub(crate) threads: usize,
}

impl Aliens {
    /// `threads` is the most for one invasion, where 0 means one for each core.
    pub fn new(limits: Limits, threads: usize) -> Self {
        Self { limits, threads }
    }

    /// For verifying a chain with no service running.
    pub fn offline() -> Self {
        Self::new(Limits::MAX, 0)
    }
}

impl Model for Aliens {
    type Api = AliensApi;
    type State = State;
    type Checkpoint = Checkpoint;

    const PROGRESS_EVENT: Option<&'static str> = Some("ROUNDS");

    fn begin(first: &InvasionEvent) -> Result<(State, Status), Problem> {
        let InvasionEvent::StartGame(opening) = first else { return Err(error::out_of_order()) };
        let settings = opening.settings;
        let aliens = u32::try_from(settings.aliens).map_err(|_| Problem::bad_input("there are too many `aliens`"))?;
        let counts = Outcome {
            seed: settings.seed,
            rules: settings.rules,
            cities: opening.cities,
            roads: opening.roads,
            aliens,
            rounds: 0,
            moves: 0,
            destroyed: 0,
            trapped: 0,
            survivors: aliens,
        };
        Ok((State { map: opening.map.clone(), settings, rounds_told: 0, counts, ending: None }, Status::Running))
    }

    fn evolve(state: &mut State, status: Status, event: &InvasionEvent) -> Status {
        match event {
            // Never a later event: verification refuses that.
            InvasionEvent::StartGame(_) => status,
            &InvasionEvent::Rounds(Rounds { rounds, moves, destroyed, trapped, survivors, .. }) => {
                state.counts = Outcome { rounds, moves, destroyed, trapped, survivors, ..state.counts };
                state.rounds_told = rounds.saturating_add(1);
                Status::Running
            }
            InvasionEvent::EndGame(ending) => {
                state.counts = ending.counts;
                match &ending.map {
                    Some(map) => {
                        state.rounds_told = ending.counts.rounds.saturating_add(1);
                        state.ending = Some(End::PlayedOut { map: map.clone() });
                    }
                    None => state.ending = Some(End::Cancelled),
                }
                Status::Finished
            }
        }
    }

    fn settings(state: &State, checkpoint: &Checkpoint) -> InvasionSettings {
        InvasionSettings { settings: state.settings, warnings: checkpoint.warnings.clone() }
    }

    fn result(state: &State, _: &Checkpoint) -> InvasionResult {
        InvasionResult { counts: state.counts, cancelled: state.ending == Some(End::Cancelled) }
    }

    fn describe(event: &InvasionEvent) -> String {
        log_line::of(event)
    }

    fn next_turn(state: &State, checkpoint: &Checkpoint) -> TurnPlan {
        let long = state.counts.cities > SHORT_TURN_CITIES || checkpoint.saved.is_some();
        TurnPlan { long, ..TurnPlan::of(SERVICE) }
    }

    fn progress(state: &State, _: &Checkpoint) -> Option<Progress> {
        Some(Progress::new(state.counts.rounds, state.settings.max_moves, "rounds"))
    }

    fn blobs(state: &State, checkpoint: &Checkpoint) -> BTreeSet<BlobId> {
        let mut blobs = BTreeSet::from([state.map.clone()]);
        if let Some(End::PlayedOut { map }) = &state.ending {
            blobs.insert(map.clone());
        }
        blobs.extend(checkpoint.fights.clone());
        blobs.extend(checkpoint.saved.as_ref().map(|saved| saved.blob.clone()));
        blobs
    }

    fn forget_job_progress(checkpoint: &mut Checkpoint) {
        checkpoint.saved = None;
    }

    fn read_format_1(state: &Value, summary: &GameSummary) -> Result<(State, Checkpoint), Problem> {
        format_1::read(state, summary)
    }
}
