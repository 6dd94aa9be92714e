//! Trials as a study: a batch of invasions for each number of aliens.

use std::sync::atomic::AtomicBool;

use warren_aliens::{Error, Limits, TrialPlan, TrialTally, Trials};
use warren_api::study::Extent;
use warren_api::trials::TrialsResult;
use warren_study::{Cancelled, Plays, Study};

#[derive(Clone)]
pub struct TrialsStudy {
    pub(super) plan: TrialPlan,
    pub(super) cities: u32,
}

impl TrialsStudy {
    /// For a map with this many cities.
    pub fn new(plan: TrialPlan, cities: u32, limits: &Limits) -> Result<Self, Error> {
        plan.validate_for(cities, limits)?;
        Ok(Self { plan, cities })
    }

    pub fn result(&self, tally: &TrialTally) -> TrialsResult {
        let extent = Extent { done: tally.trials(), total: self.expected_plays(tally), cancelled: false };
        TrialsResult { plan: self.plan.clone(), report: self.plan.report(self.cities, tally), extent }
    }
}

impl Study for TrialsStudy {
    type Tally = TrialTally;
    type Engine = Trials;

    fn batches(&self, tally: &TrialTally) -> Vec<Plays> {
        let points = self.plan.points(self.cities, tally);
        points.into_iter().map(|aliens| Plays { parameter: aliens, indices: 0..self.plan.trials }).collect()
    }

    fn expected_plays(&self, tally: &TrialTally) -> u64 {
        self.plan.expected_points(self.cities, tally) as u64 * self.plan.trials
    }

    fn play(engine: &mut Trials, plays: &Plays, tally: &mut TrialTally, cancel: &AtomicBool) -> Result<(), Cancelled> {
        match engine.tally(plays.parameter, plays.indices.clone(), cancel) {
            Err(Error::Cancelled) => return Err(Cancelled),
            more => tally.merge(&more.expect("the plan has been validated")),
        }
        Ok(())
    }

    fn merge(tally: &mut TrialTally, later: &TrialTally) {
        tally.merge(later);
    }

    fn plays_in(tally: &TrialTally) -> u64 {
        tally.trials()
    }
}
