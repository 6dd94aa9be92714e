//! What has happened in the trials so far, in integers, so that the order of merging never shows.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::histogram::Histogram;
use crate::map::Map;

/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// The trials at one number of aliens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointTally {
    pub destroyed: Histogram,
    pub trapped: Histogram,
    pub survivors: Histogram,
    pub rounds: Histogram,
    /// For each city, in the map's order, the trials in which it fell.
    pub falls: Vec<u32>,
}

impl PointTally {
    pub fn trials(&self) -> u64 {
        self.destroyed.count()
    }

    fn merge(&mut self, other: &Self) {
        self.destroyed.merge(&other.destroyed);
        self.trapped.merge(&other.trapped);
        self.survivors.merge(&other.survivors);
        self.rounds.merge(&other.rounds);
        self.falls.resize(self.falls.len().max(other.falls.len()), 0);
        for (falls, &more) in self.falls.iter_mut().zip(&other.falls) {
            *falls = falls.saturating_add(more);
        }
    }
}

/// The trials of one map, at any numbers of aliens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialTally {
    /// By the number of aliens.
    pub(super) points: BTreeMap<u64, PointTally>,
}

impl TrialTally {
    /// Adds other trials. Neither the order nor the grouping of merges changes the result.
    pub fn merge(&mut self, other: &Self) {
        for (&aliens, point) in &other.points {
            self.points.entry(aliens).or_default().merge(point);
        }
    }

    /// The trials at all numbers of aliens together.
    pub fn trials(&self) -> u64 {
        self.points.values().map(PointTally::trials).sum()
    }

    /// The cities destroyed in all the trials together.
    pub fn destroyed(&self) -> u64 {
        self.points.values().fold(0, |sum, point| sum.wrapping_add(point.destroyed.sum() as u64))
    }

    /// Each city's chance of falling to this many aliens, from 0 to 1, in the map's order. `None` if they were not tried.
    pub fn chances(&self, aliens: u64) -> Option<Vec<f64>> {
        let point = self.points.get(&aliens)?;
        let trials = point.trials();
        Some(point.falls.iter().map(|&falls| chance(falls, trials)).collect())
    }

    /// Writes a row for each city, with its chance of falling to each number of aliens. A name that a spreadsheet would
    /// run as a formula gets an apostrophe before it.
    pub fn write_cities_csv(&self, map: &Map, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_field("city")?;
        table.write_record(self.points.keys().map(u64::to_string))?;
        let columns: Vec<_> = self.points.values().map(|point| (&point.falls, point.trials())).collect();
        for city in 0..map.cities() {
            let name = map.names.get(city);
            let guard = if name.starts_with(FORMULA_STARTS) { "'" } else { "" };
            table.write_field(format!("{guard}{name}"))?;
            table.write_record(columns.iter().map(|&(falls, trials)| {
                chance(falls.get(city as usize).copied().unwrap_or_default(), trials).to_string()
            }))?;
        }
        table.flush()
    }
}

/// To seven places, so that one fall in the most trials that there can be still shows.
fn chance(falls: u32, trials: u64) -> f64 {
    (f64::from(falls) / trials.max(1) as f64 * 1e7).round() / 1e7
}
