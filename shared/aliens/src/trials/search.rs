//! The search for the number of aliens that destroys a share of the cities, on average.
//!
//! It starts at the fewest aliens that could do it, doubles them until they do, and then halves the gap. It keeps no
//! state: each call retraces its way through the trials that have been played.
//!
//! Chance makes the mean dip here and there as aliens are added, so it can cross the share more than once. The answer
//! is a number that reaches the share where one fewer does not, and no smaller number that was tried reaches it.

use super::share::Share;
use super::tally::TrialTally;

/// The search goes up to this many fights' worth of aliens for each city. Far fewer flatten any map as they land.
const MOST_FIGHTS_PER_CITY: u64 = 16;

pub struct Search {
    share: Share,
    cities: u32,
    trials: u64,
    /// Every ruin costs a fight's worth of aliens, so fewer than this cannot reach the share.
    pub fewest: u64,
    pub most: u64,
}

pub struct Path {
    /// The numbers of aliens, in the order of play.
    pub points: Vec<u64>,
    pub end: PathEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathEnd {
    /// The last point is still being played, and about this many will follow it.
    Unfinished {
        points_to_come: usize,
    },
    Needed(u64),
    OutOfReach,
}

impl Search {
    pub fn new(share: Share, cities: u32, fight_at: u32, trials: u64, max_aliens: u64) -> Self {
        let ruins = share.at_least_of(cities.into()) as u64;
        let fewest = ruins.saturating_mul(fight_at.into()).max(1);
        let most = (u64::from(cities) * MOST_FIGHTS_PER_CITY).saturating_mul(fight_at.into()).min(max_aliens);
        Self { share, cities, trials, fewest, most }
    }

    pub fn most_points(&self) -> usize {
        let doublings = halvings(self.most.div_ceil(self.fewest));
        1 + doublings + halvings(self.most)
    }

    pub fn path(&self, tally: &TrialTally) -> Path {
        let mut points = Vec::new();
        let mut too_few = self.fewest - 1;
        let mut enough = None;
        let end = loop {
            let aliens = match enough {
                None if too_few >= self.most => break PathEnd::OutOfReach,
                None if points.is_empty() => self.fewest,
                None => self.most.min(2 * too_few),
                Some(enough) if enough == too_few + 1 => break PathEnd::Needed(enough),
                Some(enough) => too_few.midpoint(enough),
            };
            points.push(aliens);
            let Some(point) = tally.points.get(&aliens).filter(|point| point.trials() >= self.trials) else {
                let points_to_come = match enough {
                    Some(enough) => halvings(enough - aliens),
                    None if aliens == self.fewest => 1 + halvings(aliens),
                    None => halvings(aliens - too_few),
                };
                break PathEnd::Unfinished { points_to_come };
            };
            let cities_in_all_trials = u128::from(self.cities) * u128::from(point.trials());
            if point.destroyed.sum() >= self.share.at_least_of(cities_in_all_trials) {
                enough = Some(aliens);
            } else {
                too_few = aliens;
            }
        };
        Path { points, end }
    }

    /// The nearest numbers on either side of the answer whose means miss the share by over two standard errors.
    pub fn margin(&self, tally: &TrialTally) -> Option<[u64; 2]> {
        if self.trials < 2 {
            return None;
        }
        let target = self.share.of(self.cities);
        let mut too_few = self.fewest - 1;
        for (&aliens, point) in &tally.points {
            let spread = point.destroyed.spread();
            let doubt = 2.0 * spread.sd.unwrap_or(0.0) / (self.trials as f64).sqrt();
            if spread.mean + doubt < target {
                too_few = aliens;
            } else if spread.mean - doubt >= target {
                return Some([too_few, aliens]);
            }
        }
        None
    }
}

/// How often a gap must be halved, at the most, until it is 1.
fn halvings(gap: u64) -> usize {
    gap.next_power_of_two().ilog2() as usize
}
