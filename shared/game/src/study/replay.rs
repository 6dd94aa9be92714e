//! Checks a study. The shards of its events must add up to the stored tally, and those that are played again must give
//! their recorded hash.

use async_trait::async_trait;
use serde_json::json;
use warren_api::study::{ShardRecord, StudyApi, StudyEnding, StudyEvent, StudyProgress};
use warren_api::{Decimal, FORMAT};
use warren_events::Problem;
use warren_host::{Cancel, Reservation};
use warren_study::{Cancelled, Plan, Study};

use super::checkpoint::{StudyCheckpoint, hash_of};
use super::job::coordinator_bytes;
use super::model::{StudyRules, out_of_order};
use super::study_game::{Engine, Settings, StudyGame, Tally, WholeResult};
use crate::{Context, Depth, Game, GameError, Replay, check_same};

/// Each takes about half a second.
const SAMPLED_SHARDS: usize = 3;

pub struct StudyReplay<G: StudyGame> {
    study: G::Study,
    /// Empty if there is no stored game to compare with.
    stored_tally: Tally<G>,
    plan: Plan,
    engine: Engine<G>,
    selection: Selection<Tally<G>>,
    /// The totals of the shards so far.
    done: u64,
    sum: u64,
    ending: Option<StudyEnding>,
    cancel: Cancel,
    _resources: (G::Resources, Reservation),
}

/// Which shards are played again.
enum Selection<Tally> {
    /// Those that hold these positions. They are drawn afresh each time, so that a forger cannot know them.
    Sample(Vec<u64>),
    /// Holds the tally of those so far.
    All(Tally),
}

impl<G: StudyGame> StudyReplay<G> {
    /// Sets up an engine at every depth, since that compares the settings with their file.
    pub(super) async fn start(
        game: &G,
        first: &StudyEvent<Settings<G>>,
        stored: Option<&Game<StudyRules<G>>>,
        depth: Depth,
        context: &Context,
    ) -> Result<Self, Problem> {
        let StudyEvent::StartGame { settings, format } = first else { return Err(out_of_order()) };
        if *format != FORMAT {
            return Err(Problem::bad_input(format!("`format` is not {FORMAT}, the latest that this Warren reads")));
        }
        let study = G::study(settings)?;
        let memory = context.reserve(coordinator_bytes::<G>(&study)).await?;
        let (engine, resources) = game.engine(settings, context).await?;
        let stored_tally = match stored {
            Some(stored) => stored.checkpoint.load_tally(context).await?,
            None => Tally::<G>::default(),
        };
        let plan = Plan::of(&study, &stored_tally);
        let random_position = |plays: u64| context.host.random.value::<u64>() % plays.max(1);
        let sample: Vec<u64> = match stored {
            Some(stored) => (0..SAMPLED_SHARDS).map(|_| random_position(stored.state.extent.done)).collect(),
            // The study may have been cancelled anywhere, so draw one from its first 1, 16, 256, … plays.
            None => (0..10).map(|power| random_position(plan.end().min(16u64.pow(power)))).collect(),
        };
        let selection = match depth {
            Depth::EventsOnly => Selection::Sample(Vec::new()),
            Depth::Replay => Selection::Sample(sample),
            Depth::ReplayAll => Selection::All(Tally::<G>::default()),
        };
        Ok(Self {
            study,
            stored_tally,
            plan,
            engine,
            selection,
            done: 0,
            sum: 0,
            ending: None,
            cancel: context.cancel.clone(),
            _resources: (resources, memory),
        })
    }

    fn check_progress(&mut self, progress: &StudyProgress) -> Result<(), Problem> {
        for shard in &progress.shards {
            self.check_shard(shard)?;
            self.done += shard.plays;
            self.sum = self.sum.wrapping_add(shard.sum.0);
        }
        check_same(&json!({"done": progress.done}), &json!({"done": self.done}))
    }

    fn check_shard(&mut self, recorded: &ShardRecord) -> Result<(), Problem> {
        let plays = self.plan.plays_at(self.done, recorded.plays);
        let Some(plays) = plays.filter(|plays| recorded.plays > 0 && plays.count() == recorded.plays) else {
            let count = recorded.plays;
            return Err(Problem::bad_input(format!("the study has no shard of {count} plays after {}", self.done)));
        };
        let positions = self.done..self.done + recorded.plays;
        if let Selection::Sample(sample) = &self.selection
            && !sample.iter().any(|position| positions.contains(position))
        {
            return Ok(());
        }
        let mut tally = Tally::<G>::default();
        let played = G::Study::play(&mut self.engine, &plays, &mut tally, self.cancel.flag());
        played.map_err(|Cancelled| self.cancel.problem())?;
        if let Selection::All(so_far) = &mut self.selection {
            G::Study::merge(so_far, &tally);
        }
        check_same(recorded, &ShardRecord { sum: Decimal(G::sum(&tally)), hash: hash_of(&tally), ..recorded.clone() })
    }

    fn check_ending(&mut self, recorded: &StudyEnding) -> Result<(), Problem> {
        self.ending = Some(recorded.clone());
        let mut expected = StudyEnding { done: self.done, ..recorded.clone() };
        expected.cancelled |= self.done < self.plan.end();
        if let Selection::All(tally) = &self.selection {
            expected.tally = hash_of(tally);
        }
        check_same(recorded, &expected)
    }

    fn check_tally(&self, stored: &Game<StudyRules<G>>, stored_result: WholeResult<G>) -> Result<(), Problem> {
        let tally = match &self.selection {
            Selection::All(replayed) => replayed,
            Selection::Sample(_) => &self.stored_tally,
        };
        let total = self.study.expected_plays(tally);
        let of_tally = json!({"done": G::Study::plays_in(tally), "sum": G::sum(tally), "total": total});
        check_same(&of_tally, &json!({"done": self.done, "sum": self.sum, "total": stored.state.extent.total}))?;

        let mut result = G::whole_result(&self.study, tally);
        G::Api::copy_labels(stored_result, &mut result);
        let expected = StudyCheckpoint {
            tally: self.ending.as_ref().map_or_else(|| hash_of(tally), |ending| ending.tally.clone()),
            result: hash_of(&result),
        };
        check_same(&stored.checkpoint, &expected)
    }
}

#[async_trait]
impl<G: StudyGame> Replay<StudyRules<G>> for StudyReplay<G> {
    fn check_event(&mut self, event: &StudyEvent<Settings<G>>) -> Result<(), GameError> {
        let checked = match event {
            StudyEvent::Progress(progress) if self.ending.is_none() => self.check_progress(progress),
            StudyEvent::EndGame(ending) if self.ending.is_none() => self.check_ending(ending),
            _ => Err(out_of_order()),
        };
        Ok(checked?)
    }

    async fn check_checkpoint(&mut self, stored: &Game<StudyRules<G>>, context: &Context) -> Result<(), GameError> {
        let stored_result = stored.checkpoint.load_result(context).await?;
        Ok(context.compute(move || self.check_tally(stored, stored_result)).await?)
    }
}
