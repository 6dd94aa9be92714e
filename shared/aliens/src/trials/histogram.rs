//! How often each value came up. Its size depends on how many values there can be, and not on the number of trials.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How one count varies over the trials. Fractions are rounded to four places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Spread {
    pub mean: f64,
    /// The standard deviation of the sample, or null for a single trial.
    #[schema(required = true)]
    pub sd: Option<f64>,
    pub min: u32,
    /// Percentiles are interpolated between the two nearest trials, as in a spreadsheet.
    pub p5: f64,
    pub median: f64,
    pub p95: f64,
    pub max: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(BTreeMap<u32, u32>);

impl Histogram {
    pub fn add(&mut self, value: u32, times: u32) {
        let count = self.0.entry(value).or_default();
        *count = count.saturating_add(times);
    }

    pub fn merge(&mut self, other: &Self) {
        for (&value, &times) in &other.0 {
            self.add(value, times);
        }
    }

    pub fn count(&self) -> u64 {
        self.0.values().copied().map(u64::from).sum()
    }

    pub fn sum(&self) -> u128 {
        self.0.iter().map(|(&value, &times)| u128::from(value) * u128::from(times)).sum()
    }

    pub fn spread(&self) -> Spread {
        let count = self.count();
        if count == 0 {
            return Spread::default();
        }
        let mean = self.sum() as f64 / count as f64;
        let squares = self.0.iter().map(|(&value, &times)| {
            let distance = f64::from(value) - mean;
            distance * distance * f64::from(times)
        });
        let variance = (count > 1).then(|| squares.sum::<f64>() / (count - 1) as f64);
        let percentile = |percent: f64| {
            let rank = (count - 1) as f64 * percent / 100.0;
            let below = f64::from(self.value_at(rank.floor() as u64));
            let above = f64::from(self.value_at(rank.ceil() as u64));
            rounded(below + (above - below) * rank.fract())
        };
        Spread {
            mean: rounded(mean),
            sd: variance.map(|variance| rounded(variance.sqrt())),
            min: self.value_at(0),
            p5: percentile(5.0),
            median: percentile(50.0),
            p95: percentile(95.0),
            max: self.value_at(count - 1),
        }
    }

    /// The value that `rank` others come before, when all are sorted.
    fn value_at(&self, rank: u64) -> u32 {
        let mut passed = 0;
        for (&value, &times) in &self.0 {
            passed += u64::from(times);
            if passed > rank {
                return value;
            }
        }
        0
    }
}

/// Few enough digits that any reader of JSON gets back the very same number.
fn rounded(number: f64) -> f64 {
    (number * 10_000.0).round() / 10_000.0
}
