//! Trials on a server: their settings, their engines within the process's budget, and their queries.

use std::sync::Arc;

use async_trait::async_trait;
use warren_aliens::{Error, Limits, Rules, TrialChoices, TrialGoal, TrialPlan, TrialTally, Trials};
use warren_api::trials::{CitiesQuery, CityChances, NewTrials, Query, TrialsApi, TrialsResult, TrialsSettings};
use warren_events::{BlobId, Payload, Problem};
use warren_game::study::{StudyCheckpoint, StudyGame};
use warren_game::{Answer, AnswerWriter, Context, check_same};
use warren_host::{Cancel, Reservation};

use super::maps::MapsInUse;
use super::study::TrialsStudy;
use crate::load::{BYTES_PER_CITY, LoadedMap, Loader};
use crate::new_map::NewMap;
use crate::{error, queries, warnings};

// What a tally takes at each number of aliens, in memory and as JSON.
const TALLY_BYTES_PER_CITY: u64 = 12;
const TALLY_BYTES_PER_TRIAL: u64 = 64;
/// After this many trials, few bring a value that the histograms do not have yet.
const TRIALS_THAT_ADD_VALUES: u64 = 20_000;

/// Invasion trials, with the limits of one service.
pub struct TrialsGame {
    /// For new studies. One that has been accepted goes on if they are lowered.
    limits: Limits,
    threads: usize,
    maps: MapsInUse,
}

impl TrialsGame {
    /// `threads` is the most for reading one map, where 0 means one for each core.
    pub fn new(limits: Limits, threads: usize) -> Self {
        Self { limits, threads, maps: MapsInUse::default() }
    }

    /// For verifying a chain with no service running.
    pub fn offline() -> Self {
        Self::new(Limits::MAX, 0)
    }

    fn loader<'a>(&self, context: &'a Context) -> Loader<'a> {
        Loader { threads: self.threads, context }
    }
}

#[async_trait]
impl StudyGame for TrialsGame {
    type Api = TrialsApi;
    type Study = TrialsStudy;
    /// An engine has no more need of the map, but holding it spares the next engine from parsing it.
    type Resources = (Arc<LoadedMap>, Reservation);

    async fn settings(
        &self,
        wanted: NewTrials,
        file: Option<Payload>,
        context: &Context,
    ) -> Result<TrialsSettings, Problem> {
        let plan = plan(wanted, context).map_err(refusal)?;
        plan.validate(&self.limits).map_err(refusal)?;
        let new_map = NewMap::receive(file, context).await?;
        let loaded = self.loader(context).uploaded_map(&new_map.text, self.limits).await?;
        let cities = loaded.map.cities();
        plan.validate_for(cities, &self.limits).map_err(refusal)?;
        let (_, warnings, _memory) = new_engine(&loaded, &plan, context).await?;
        let map = new_map.store(context).await?;
        Ok(TrialsSettings { plan, map, cities, warnings })
    }

    fn study(settings: &TrialsSettings) -> Result<TrialsStudy, Problem> {
        TrialsStudy::new(settings.plan.clone(), settings.cities, &Limits::MAX).map_err(refusal)
    }

    async fn engine(&self, settings: &TrialsSettings, context: &Context) -> Result<(Trials, Self::Resources), Problem> {
        let loaded = self.maps.get(&settings.map, self.loader(context)).await?;
        let (engine, warnings, memory) = new_engine(&loaded, &settings.plan, context).await?;
        let warnings = context.compute(|| warnings::expected(warnings, &settings.warnings, &loaded.map)).await;
        check_same(settings, &TrialsSettings { cities: loaded.map.cities(), warnings, ..settings.clone() })?;
        Ok((engine, (loaded, memory)))
    }

    fn file(settings: &TrialsSettings) -> Option<BlobId> {
        Some(settings.map.clone())
    }

    fn tally_bytes(TrialsStudy { plan, cities }: &TrialsStudy) -> u64 {
        plan.most_points(*cities) as u64 * point_bytes(plan, *cities)
    }

    fn engine_bytes(TrialsStudy { plan, cities }: &TrialsStudy) -> u64 {
        BYTES_PER_CITY * u64::from(*cities) + bytes_beside_map(plan, *cities)
    }

    fn sum(tally: &TrialTally) -> u64 {
        tally.destroyed()
    }

    fn whole_result(study: &TrialsStudy, tally: &TrialTally) -> TrialsResult {
        study.result(tally)
    }

    async fn answer(
        &self,
        query: Query,
        settings: &TrialsSettings,
        checkpoint: &StudyCheckpoint,
        context: &Context,
    ) -> Result<Answer, Problem> {
        let map = || self.maps.get(&settings.map, self.loader(context));
        match query {
            Query::Map => Ok(Answer::Stored { media_type: queries::TEXT, blob: settings.map.clone() }),
            Query::Layout => queries::layout(&map().await?.map, context).await,
            Query::Cities(query) => {
                let tally = checkpoint.load_tally(context).await?;
                context.compute(|| AnswerWriter::new(context).json(&chances(query, settings, &tally)?)).await
            }
            Query::CitiesCsv => {
                let tally: TrialTally = checkpoint.load_tally(context).await?;
                let loaded = map().await?;
                Answer::written(Answer::CSV, context, |writer| tally.write_cities_csv(&loaded.map, writer)).await
            }
        }
    }
}

/// Fills in the defaults.
fn plan(wanted: NewTrials, context: &Context) -> Result<TrialPlan, Error> {
    let goal = TrialGoal::new(wanted.aliens, wanted.destroy)?;
    let choices = TrialChoices {
        rules: wanted.rules.map(Rules::try_from).transpose()?,
        trials: wanted.trials.map(|trials| trials.0),
        fight_at: wanted.fight_at,
        max_moves: wanted.max_moves,
    };
    let seed = wanted.seed.map_or_else(|| context.host.random.value(), |seed| seed.0);
    Ok(TrialPlan::with_choices(goal, choices, seed))
}

/// Gives the map's warnings too, and the memory for the engine and its tally.
async fn new_engine(
    loaded: &LoadedMap,
    plan: &TrialPlan,
    context: &Context,
) -> Result<(Trials, Vec<String>, Reservation), Problem> {
    let memory = context.reserve(bytes_beside_map(plan, loaded.map.cities())).await?;
    let set_up = || {
        let engine = Trials::new(&loaded.map, plan);
        let warnings = engine.warnings(&loaded.map);
        (engine, warnings, memory)
    };
    Ok(context.compute(set_up).await)
}

/// For an engine and the tally of its shard.
fn bytes_beside_map(plan: &TrialPlan, cities: u32) -> u64 {
    Trials::memory_bytes(cities, plan.most_aliens(cities)) + point_bytes(plan, cities)
}

fn point_bytes(plan: &TrialPlan, cities: u32) -> u64 {
    TALLY_BYTES_PER_CITY * u64::from(cities) + TALLY_BYTES_PER_TRIAL * plan.trials.min(TRIALS_THAT_ADD_VALUES)
}

fn chances(query: CitiesQuery, settings: &TrialsSettings, tally: &TrialTally) -> Result<CityChances, Problem> {
    let report = settings.plan.report(settings.cities, tally);
    let largest = report.points.last().ok_or_else(|| Problem::conflict("no trial has been played yet"))?;
    let aliens = query.aliens.or(report.needed).unwrap_or(largest.aliens);
    let point = report.points.iter().find(|point| point.aliens == aliens);
    let (Some(point), Some(chances)) = (point, tally.chances(aliens)) else {
        return Err(Problem::not_found(format!("no trial with {aliens} aliens has been played")));
    };
    Ok(CityChances { aliens, trials: point.trials, chances })
}

/// For an error in the settings, which is never a cancellation.
fn refusal(error: Error) -> Problem {
    error::from_engine(error, &Cancel::default())
}
