//! The soup census as a study. [`CensusStudy`] is all that the command line needs, and [`CensusGame`] adds what a
//! server does.

use std::sync::atomic::AtomicBool;

use async_trait::async_trait;
use warren_api::census::{CensusApi, CensusResult, CensusSettings, NewCensus, Query};
use warren_api::study::Extent;
use warren_events::{BlobId, Payload, Problem};
use warren_game::study::{StudyCheckpoint, StudyGame};
use warren_game::{Answer, Context};
use warren_host::{MIB, Reservation};
use warren_life::{Automaton, Census, CensusTally, Soups};
use warren_study::{Cancelled, Plays, Study};

use crate::error::problem;

/// A tally lists a limited number of kinds of objects.
const TALLY_BYTES: u64 = 8 * MIB;

#[derive(Clone)]
pub struct CensusStudy {
    settings: CensusSettings,
    soups: Soups,
}

impl CensusStudy {
    /// Fills in the defaults, and applies the limits. If `wanted` has no seed, one is made from `random`.
    pub fn new(wanted: &NewCensus, random: u64) -> Result<Self, Problem> {
        let rule = wanted.rule.as_deref().map_or(Ok(Automaton::default()), str::parse).map_err(problem)?;
        if rule.file().is_some() {
            return Err(Problem::bad_input(format!(
                "a census takes a two-state rule in notation, and {rule} is a table"
            )));
        }
        Self::from_settings(CensusSettings {
            soups: wanted.soups.map_or(CensusSettings::DEFAULT_SOUPS, |soups| soups.0),
            // The index follows the seed directly, so a seed that ended in a digit could share soups with another.
            seed: wanted.seed.clone().unwrap_or_else(|| format!("{:012x}_", random >> 16)),
            first: wanted.first.unwrap_or_default().0,
            rule: rule.to_string(),
            symmetry: wanted.symmetry.unwrap_or_default(),
        })
    }

    pub fn settings(&self) -> &CensusSettings {
        &self.settings
    }

    pub fn engine(&self) -> Census {
        Census::new(self.soups.clone())
    }

    pub fn result(&self, tally: &CensusTally) -> CensusResult {
        let extent = Extent { done: tally.soups(), total: self.settings.soups, cancelled: false };
        CensusResult { settings: self.settings.clone(), report: tally.report(), extent }
    }

    fn from_settings(settings: CensusSettings) -> Result<Self, Problem> {
        if settings.soups == 0 {
            return Err(Problem::bad_input("a census needs at least 1 soup"));
        }
        if settings.soups > CensusSettings::MAX_SOUPS {
            return Err(Problem::past_limit(format!("too many soups: the limit is {}", CensusSettings::MAX_SOUPS)));
        }
        if settings.first > CensusSettings::MAX_FIRST {
            return Err(Problem::past_limit(format!(
                "`first` is too large: the limit is {}",
                CensusSettings::MAX_FIRST
            )));
        }
        let rule = settings.rule.parse().map_err(problem)?;
        let soups = Soups::new(&settings.seed, rule, settings.symmetry).map_err(problem)?;
        Ok(Self { settings, soups })
    }
}

impl Study for CensusStudy {
    type Tally = CensusTally;
    type Engine = Census;

    fn batches(&self, _: &CensusTally) -> Vec<Plays> {
        let CensusSettings { first, soups, .. } = self.settings;
        vec![Plays { parameter: 0, indices: first..first + soups }]
    }

    fn expected_plays(&self, _: &CensusTally) -> u64 {
        self.settings.soups
    }

    fn play(engine: &mut Census, plays: &Plays, tally: &mut CensusTally, cancel: &AtomicBool) -> Result<(), Cancelled> {
        // It fails for no other reason.
        engine.add(plays.indices.clone(), tally, cancel).map_err(|_| Cancelled)
    }

    fn merge(tally: &mut CensusTally, later: &CensusTally) {
        tally.merge(later);
    }

    fn plays_in(tally: &CensusTally) -> u64 {
        tally.soups()
    }
}

pub struct CensusGame;

#[async_trait]
impl StudyGame for CensusGame {
    type Api = CensusApi;
    type Study = CensusStudy;
    type Resources = Reservation;

    async fn settings(
        &self,
        wanted: NewCensus,
        _: Option<Payload>,
        context: &Context,
    ) -> Result<CensusSettings, Problem> {
        Ok(CensusStudy::new(&wanted, context.host.random.value())?.settings)
    }

    fn study(settings: &CensusSettings) -> Result<CensusStudy, Problem> {
        CensusStudy::from_settings(settings.clone())
    }

    async fn engine(&self, settings: &CensusSettings, context: &Context) -> Result<(Census, Reservation), Problem> {
        let study = Self::study(settings)?;
        let memory = context.reserve(Census::MEMORY_BYTES).await?;
        Ok((context.compute(|| study.engine()).await, memory))
    }

    fn file(_: &CensusSettings) -> Option<BlobId> {
        None
    }

    fn tally_bytes(_: &CensusStudy) -> u64 {
        TALLY_BYTES
    }

    fn engine_bytes(_: &CensusStudy) -> u64 {
        Census::MEMORY_BYTES
    }

    fn sum(tally: &CensusTally) -> u64 {
        tally.total_objects()
    }

    fn whole_result(study: &CensusStudy, tally: &CensusTally) -> CensusResult {
        study.result(tally)
    }

    async fn answer(
        &self,
        Query::ObjectsCsv: Query,
        _: &CensusSettings,
        checkpoint: &StudyCheckpoint,
        context: &Context,
    ) -> Result<Answer, Problem> {
        let result: CensusResult = checkpoint.load_result(context).await?;
        Answer::written(Answer::CSV, context, |writer| result.write_csv(writer)).await
    }
}
