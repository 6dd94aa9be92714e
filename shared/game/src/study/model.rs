//! What the events of a study add up to.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use warren_api::GameApi;
use warren_api::study::{BriefResult, Extent, StudyApi, StudyEnding, StudyEvent};
use warren_events::{BlobId, Problem, Status};
use warren_protocol::Progress;
use warren_study::Study;

use super::activity::Activity;
use super::checkpoint::StudyCheckpoint;
use super::coordinator_budget::CoordinatorBudget;
use super::queue::{NoQueue, ShardQueue};
use super::study_game::{Settings, StudyGame, Tally};
use crate::{Model, TurnPlan};

/// The [`Rules`](crate::Rules) of the study `G`.
pub struct StudyRules<G> {
    pub(super) game: Arc<G>,
    pub(super) queue: Arc<dyn ShardQueue>,
    pub(super) budget: CoordinatorBudget,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State<Settings> {
    pub(super) settings: Settings,
    pub(super) extent: Extent,
    activity: Activity,
}

impl<G: StudyGame> StudyRules<G> {
    pub fn new(game: Arc<G>, queue: Arc<dyn ShardQueue>) -> Self {
        Self { game, queue, budget: CoordinatorBudget::new() }
    }

    /// For a test, or for verifying a chain with no service running.
    pub fn offline(game: G) -> Self {
        let game = Arc::new(game);
        Self::new(game.clone(), Arc::new(NoQueue(game)))
    }
}

pub(super) fn out_of_order() -> Problem {
    Problem::bad_input("a study is one START_GAME, its PROGRESS, and one END_GAME")
}

impl<G: StudyGame> Model for StudyRules<G> {
    type Api = G::Api;
    type State = State<Settings<G>>;
    type Checkpoint = StudyCheckpoint;

    const PROGRESS_EVENT: Option<&'static str> = Some("PROGRESS");

    fn begin(first: &StudyEvent<Settings<G>>) -> Result<(Self::State, Status), Problem> {
        let StudyEvent::StartGame { settings, .. } = first else { return Err(out_of_order()) };
        let total = G::study(settings)?.expected_plays(&Tally::<G>::default());
        let extent = Extent { done: 0, total, cancelled: false };
        Ok((State { settings: settings.clone(), extent, activity: Activity::default() }, Status::Running))
    }

    fn evolve(state: &mut Self::State, status: Status, event: &StudyEvent<Settings<G>>) -> Status {
        match event {
            // Never a later event: verification refuses that.
            StudyEvent::StartGame { .. } => status,
            StudyEvent::Progress(progress) => {
                state.extent.done = progress.done;
                state.extent.total = progress.total;
                state.activity.add(progress);
                Status::Running
            }
            StudyEvent::EndGame(ending) => {
                state.extent.cancelled = ending.cancelled;
                Status::Finished
            }
        }
    }

    fn settings(state: &Self::State, _: &StudyCheckpoint) -> Settings<G> {
        state.settings.clone()
    }

    fn result(state: &Self::State, checkpoint: &StudyCheckpoint) -> BriefResult {
        BriefResult { extent: state.extent, result_blob: checkpoint.result.clone() }
    }

    fn next_turn(_: &Self::State, _: &StudyCheckpoint) -> TurnPlan {
        TurnPlan { long: true, ..TurnPlan::of(G::Api::INFO.name) }
    }

    fn describe(event: &StudyEvent<Settings<G>>) -> String {
        let unit = G::Api::UNIT;
        match event {
            StudyEvent::StartGame { .. } => format!("a study of {unit} begins"),
            StudyEvent::Progress(progress) => format!("{} of {} {unit}", progress.done, progress.total),
            StudyEvent::EndGame(StudyEnding { done, cancelled, .. }) => {
                let how = if *cancelled { "is cancelled" } else { "ends" };
                format!("the study {how} after {done} {unit}")
            }
        }
    }

    fn progress(state: &Self::State, _: &StudyCheckpoint) -> Option<Progress> {
        Some(Progress {
            per_second: state.activity.plays_per_second(),
            workers: state.activity.workers_taking_part(),
            ..Progress::new(state.extent.done, state.extent.total, G::Api::UNIT)
        })
    }

    fn blobs(state: &Self::State, checkpoint: &StudyCheckpoint) -> BTreeSet<BlobId> {
        let mut blobs = BTreeSet::from([checkpoint.tally.clone(), checkpoint.result.clone()]);
        blobs.extend(G::file(&state.settings));
        blobs
    }
}
