//! What a person asks of trials, and which numbers of aliens that leads to.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::counts::AlienCounts;
use super::report::{TrialPoint, TrialReport};
use super::search::{PathEnd, Search};
use super::share::Share;
use super::tally::TrialTally;
use crate::decimal;
use crate::error::Error;
use crate::limits::{Limits, check_limit};
use crate::settings::{Rules, Settings};

/// A tally counts each city's falls at each point. This many take 200 MB.
const MAX_CITIES_TIMES_POINTS: u32 = 50_000_000;

/// Which numbers of aliens to try.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum TrialGoal {
    /// Each of these.
    Aliens(AlienCounts),
    /// Those that it takes to find how many destroy this share of the cities, on average.
    Destroy(Share),
}

impl TrialGoal {
    /// Refuses both, and neither.
    pub fn new(aliens: Option<AlienCounts>, destroy: Option<Share>) -> Result<Self, Error> {
        match (aliens, destroy) {
            (Some(counts), None) => Ok(Self::Aliens(counts)),
            (None, Some(share)) => Ok(Self::Destroy(share)),
            _ => Err(Error::Setting("give either `aliens`, such as 500,4000, or `destroy`, such as 50%".into())),
        }
    }
}

/// Everything but the map that decides the result of trials.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TrialPlan {
    #[serde(flatten)]
    pub goal: TrialGoal,
    /// At each number of aliens.
    pub trials: u64,
    #[schema(value_type = u32, minimum = 1, maximum = 2)]
    pub rules: Rules,
    pub fight_at: u32,
    pub max_moves: u32,
    /// That of the first trial. Each further one adds 1, and 0 follows 2^64 - 1.
    #[serde(with = "decimal")]
    #[schema(value_type = String)]
    pub seed: u64,
}

/// The parts of a plan that have defaults.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrialChoices {
    pub rules: Option<Rules>,
    pub trials: Option<u64>,
    pub fight_at: Option<u32>,
    pub max_moves: Option<u32>,
}

impl TrialPlan {
    pub const DEFAULT_TRIALS: u64 = 100;
    pub const MAX_TRIALS: u64 = 10_000_000;
    pub const MAX_ALIENS: u64 = 10_000_000;

    /// A plan with the defaults of `rules`.
    pub fn new(goal: TrialGoal, rules: Rules, seed: u64) -> Self {
        Self::with_choices(goal, TrialChoices { rules: Some(rules), ..TrialChoices::default() }, seed)
    }

    pub fn with_choices(goal: TrialGoal, choices: TrialChoices, seed: u64) -> Self {
        let rules = choices.rules.unwrap_or_default();
        let defaults = Settings::new(1, rules, seed);
        Self {
            goal,
            trials: choices.trials.unwrap_or(Self::DEFAULT_TRIALS),
            rules,
            fight_at: choices.fight_at.unwrap_or(defaults.fight_at),
            max_moves: choices.max_moves.unwrap_or(defaults.max_moves),
            seed,
        }
    }

    /// Refuses what is wrong on any map.
    pub fn validate(&self, limits: &Limits) -> Result<(), Error> {
        if self.trials == 0 {
            return Err(Error::Setting("there must be at least 1 trial".into()));
        }
        check_limit("trials", self.trials, Self::MAX_TRIALS as u32)?;
        let aliens = match &self.goal {
            TrialGoal::Aliens(counts) => largest(counts),
            TrialGoal::Destroy(_) => 1,
        };
        check_limit("aliens in a trial", aliens, Self::MAX_ALIENS as u32)?;
        self.settings(aliens, 0).validate(limits)
    }

    /// As [`validate`](Self::validate), and refuses what is too much for a map of this many cities.
    pub fn validate_for(&self, cities: u32, limits: &Limits) -> Result<(), Error> {
        self.validate(limits)?;
        if let TrialGoal::Destroy(share) = self.goal {
            let Search { fewest, most, .. } = self.search(share, cities);
            if fewest > most {
                return Err(Error::Setting(format!(
                    "{share} is out of reach: it takes at least {fewest} aliens, and a trial has at most {most}"
                )));
            }
        }
        self.settings(self.most_aliens(cities), 0).validate(limits)?;
        let cells = u64::from(cities) * self.most_points(cities) as u64;
        check_limit("cities times numbers of aliens", cells, MAX_CITIES_TIMES_POINTS)
    }

    /// The largest number of aliens that can come up.
    pub fn most_aliens(&self, cities: u32) -> u64 {
        match &self.goal {
            TrialGoal::Aliens(counts) => largest(counts),
            TrialGoal::Destroy(share) => self.search(*share, cities).most,
        }
    }

    pub fn most_points(&self, cities: u32) -> usize {
        match &self.goal {
            TrialGoal::Aliens(counts) => counts.as_slice().len(),
            TrialGoal::Destroy(share) => self.search(*share, cities).most_points(),
        }
    }

    /// The numbers of aliens that are known so far, in the order of play. A list gives all of them at once. A search
    /// gives those that are complete in `tally`, and then the next, if it has not ended.
    pub fn points(&self, cities: u32, tally: &TrialTally) -> Vec<u64> {
        match &self.goal {
            TrialGoal::Aliens(counts) => counts.as_slice().to_vec(),
            TrialGoal::Destroy(share) => self.search(*share, cities).path(tally).points,
        }
    }

    /// How many points there will be in all. It is an estimate while a search goes on.
    pub fn expected_points(&self, cities: u32, tally: &TrialTally) -> usize {
        let TrialGoal::Destroy(share) = self.goal else { return self.most_points(cities) };
        let path = self.search(share, cities).path(tally);
        match path.end {
            PathEnd::Unfinished { points_to_come } => path.points.len() + points_to_come,
            PathEnd::Needed(_) | PathEnd::OutOfReach => path.points.len(),
        }
    }

    /// The result of the trials in `tally`, which may be only a part of the plan.
    pub fn report(&self, cities: u32, tally: &TrialTally) -> TrialReport {
        let mut report = TrialReport {
            cities,
            trials_done: tally.trials(),
            points: tally.points.iter().map(|(&aliens, point)| TrialPoint::new(aliens, point)).collect(),
            needed: None,
            needed_between: None,
            out_of_reach: false,
        };
        let TrialGoal::Destroy(share) = self.goal else { return report };
        let search = self.search(share, cities);
        match search.path(tally).end {
            PathEnd::Needed(aliens) => {
                report.needed = Some(aliens);
                report.needed_between = search.margin(tally);
            }
            PathEnd::OutOfReach => report.out_of_reach = true,
            PathEnd::Unfinished { .. } => {}
        }
        report
    }

    /// The invasion that is trial number `trial`, from 0, with this many aliens.
    pub(crate) fn settings(&self, aliens: u64, trial: u64) -> Settings {
        let Self { rules, fight_at, max_moves, .. } = *self;
        Settings { aliens, rules, fight_at, max_moves, seed: self.seed.wrapping_add(trial) }
    }

    fn search(&self, share: Share, cities: u32) -> Search {
        Search::new(share, cities, self.fight_at, self.trials, Self::MAX_ALIENS)
    }
}

fn largest(counts: &AlienCounts) -> u64 {
    *counts.as_slice().last().expect("a list is never empty")
}
