//! A third study, which only adds up its indices. Its shards take the simulated time of any other computation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use warren_api::study::{BriefResult, StudyApi, StudyCommand, StudyEvent};
use warren_api::{GameApi, GameInfo};
use warren_events::{BlobId, Payload, Problem};
use warren_game::study::{StudyCheckpoint, StudyGame};
use warren_game::{Answer, Context};
use warren_study::{Cancelled, Plays, Study};

use crate::counting::Observer;

pub const GAME: &str = "sums";
pub const SERVICE: &str = "summer";
pub const POISONED_INDEX: u64 = 20;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sums {
    pub plays: u64,
    pub poison: Option<Poison>,
}

/// What playing [`POISONED_INDEX`] does.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Poison {
    Panic,
    KillWorker,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Total {
    plays: u64,
    sum: u64,
}

#[derive(Clone)]
pub struct Summing {
    pub observer: Arc<Observer>,
    /// Crashes this worker.
    pub crash: CancellationToken,
}

impl GameApi for Summing {
    const INFO: GameInfo = GameInfo { name: GAME, services: &[SERVICE], has_long_turns: true, is_study: true };
    type Command = StudyCommand<Sums>;
    type Query = ();
    type Event = StudyEvent<Sums>;
    type Settings = Sums;
    type Result = BriefResult;
}

impl StudyApi for Summing {
    const UNIT: &'static str = "numbers";
    type New = Sums;
    type WholeResult = Total;
}

impl Study for Sums {
    type Tally = Total;
    type Engine = (Summing, Option<Poison>);

    fn batches(&self, _: &Total) -> Vec<Plays> {
        vec![Plays { parameter: 0, indices: 0..self.plays }]
    }

    fn expected_plays(&self, _: &Total) -> u64 {
        self.plays
    }

    fn play(
        (worker, poison): &mut Self::Engine,
        plays: &Plays,
        total: &mut Total,
        _: &AtomicBool,
    ) -> Result<(), Cancelled> {
        let is_reached = plays.indices.contains(&POISONED_INDEX) && !worker.crash.is_cancelled();
        if let Some(poison) = poison.filter(|_| is_reached && !worker.observer.is_cured.load(Ordering::Relaxed)) {
            worker.observer.poisonings.fetch_add(1, Ordering::Relaxed);
            match poison {
                Poison::Panic => panic!("hemlock"),
                Poison::KillWorker => worker.crash.cancel(),
            }
        }
        Self::merge(total, &Total { plays: plays.count(), sum: plays.indices.clone().sum() });
        Ok(())
    }

    fn merge(total: &mut Total, later: &Total) {
        total.plays += later.plays;
        total.sum += later.sum;
    }

    fn plays_in(total: &Total) -> u64 {
        total.plays
    }
}

#[async_trait]
impl StudyGame for Summing {
    type Api = Self;
    type Study = Sums;
    type Resources = ();

    async fn settings(&self, wanted: Sums, _: Option<Payload>, _: &Context) -> Result<Sums, Problem> {
        Ok(wanted)
    }

    fn study(settings: &Sums) -> Result<Sums, Problem> {
        Ok(*settings)
    }

    async fn engine(&self, settings: &Sums, _: &Context) -> Result<(<Sums as Study>::Engine, ()), Problem> {
        Ok(((self.clone(), settings.poison), ()))
    }

    fn file(_: &Sums) -> Option<BlobId> {
        None
    }

    fn tally_bytes(_: &Sums) -> u64 {
        100
    }

    fn engine_bytes(_: &Sums) -> u64 {
        0
    }

    fn sum(total: &Total) -> u64 {
        total.sum
    }

    fn whole_result(_: &Sums, total: &Total) -> Total {
        Total { ..*total }
    }

    async fn answer(&self, (): (), _: &Sums, _: &StudyCheckpoint, _: &Context) -> Result<Answer, Problem> {
        Err(Problem::bad_input("sums have no queries"))
    }
}
