//! Plays ranges of trials.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::plan::TrialPlan;
use super::tally::{PointTally, TrialTally};
use crate::error::Error;
use crate::invasion::Battlefield;
use crate::limits::Limits;
use crate::map::Map;

/// Two copies of the city, its one-way roads, its ruin, its falls, and its place in the lists of a landing and a survey.
const BYTES_PER_CITY: u64 = 160;
/// Its places among the living and the dead, in lists that may be half empty.
const BYTES_PER_ALIEN: u64 = 40;

/// One thread's engine for the trials of a plan. Keep it between ranges, since making one reads the whole map.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use warren_aliens::{Limits, Map, Rules, TrialGoal, TrialPlan, Trials};
///
/// let map = Map::parse(b"Ash\n", &Limits::MAX, 1)?;
/// let plan = TrialPlan::new(TrialGoal::Aliens("2".parse()?), Rules::AliensMove, 7);
/// let tally = Trials::new(&map, &plan).tally(2, 0..plan.trials, &AtomicBool::new(false))?;
/// assert_eq!(plan.report(map.cities(), &tally).points[0].destroyed.mean, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Trials {
    plan: TrialPlan,
    battlefield: Battlefield,
}

impl Trials {
    /// The most that one uses, beside the map.
    pub fn memory_bytes(cities: u32, aliens: u64) -> u64 {
        aliens.saturating_mul(BYTES_PER_ALIEN).saturating_add(u64::from(cities) * BYTES_PER_CITY)
    }

    pub fn new(map: &Map, plan: &TrialPlan) -> Self {
        Self { plan: plan.clone(), battlefield: Battlefield::new(map, plan.rules) }
    }

    /// As [`Invasion::warnings`](crate::Invasion::warnings), for the map that this was made from.
    pub fn warnings(&self, map: &Map) -> Vec<String> {
        self.battlefield.warnings(map, self.plan.rules)
    }

    /// Plays these trials with this many aliens. After [`Error::Cancelled`], it can play others.
    pub fn tally(&mut self, aliens: u64, trials: Range<u64>, cancel: &AtomicBool) -> Result<TrialTally, Error> {
        self.plan.settings(aliens, 0).validate(&Limits::MAX)?;
        if trials.is_empty() {
            return Ok(TrialTally::default());
        }
        let mut point = PointTally { falls: vec![0; self.battlefield.cities()], ..PointTally::default() };
        for trial in trials {
            let counts = self.battlefield.play(&self.plan.settings(aliens, trial), cancel)?;
            point.destroyed.add(counts.destroyed, 1);
            point.trapped.add(counts.trapped, 1);
            point.survivors.add(counts.survivors, 1);
            point.rounds.add(counts.rounds, 1);
            for city in self.battlefield.ruins() {
                point.falls[city as usize] += 1;
            }
        }
        Ok(TrialTally { points: [(aliens, point)].into() })
    }
}
