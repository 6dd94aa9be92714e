//! What trials tell, as JSON and as CSV.

use std::io::{self, Write};
use std::ops::Not;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::histogram::Spread;
use super::tally::PointTally;

const COUNTS: [&str; 4] = ["destroyed", "trapped", "survivors", "rounds"];
const STATISTICS: [&str; 7] = ["mean", "sd", "min", "p5", "median", "p95", "max"];

/// The result of the trials that have been played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TrialReport {
    /// Cities at the start.
    pub cities: u32,
    /// At all points together.
    pub trials_done: u64,
    /// By rising number of aliens.
    pub points: Vec<TrialPoint>,
    /// The answer of a search: on average this many aliens destroy the share, and one fewer do not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needed: Option<u64>,
    /// The nearest numbers below and above `needed` whose means are over two standard errors from the share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u64>>, min_items = 2, max_items = 2)]
    pub needed_between: Option<[u64; 2]>,
    /// A search went as far as it may, and the last point still falls short of the share.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub out_of_reach: bool,
}

/// The trials at one number of aliens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct TrialPoint {
    pub aliens: u64,
    pub trials: u64,
    pub destroyed: Spread,
    pub trapped: Spread,
    pub survivors: Spread,
    pub rounds: Spread,
}

impl TrialPoint {
    pub(super) fn new(aliens: u64, tally: &PointTally) -> Self {
        Self {
            aliens,
            trials: tally.trials(),
            destroyed: tally.destroyed.spread(),
            trapped: tally.trapped.spread(),
            survivors: tally.survivors.spread(),
            rounds: tally.rounds.spread(),
        }
    }
}

impl TrialReport {
    /// Writes a row for each point, with columns such as `destroyed_mean`.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_field("aliens")?;
        table.write_field("trials")?;
        table.write_record(COUNTS.iter().flat_map(|count| STATISTICS.map(|name| format!("{count}_{name}"))))?;
        for point in &self.points {
            table.write_field(point.aliens.to_string())?;
            table.write_field(point.trials.to_string())?;
            let spreads = [point.destroyed, point.trapped, point.survivors, point.rounds];
            let numbers = spreads.into_iter().flat_map(|Spread { mean, sd, min, p5, median, p95, max }| {
                [Some(mean), sd, Some(min.into()), Some(p5), Some(median), Some(p95), Some(max.into())]
            });
            table.write_record(numbers.map(|number| number.map(|number| number.to_string()).unwrap_or_default()))?;
        }
        table.flush()
    }
}
