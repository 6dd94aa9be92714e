//! The result of a jump or a run, as programs get it. Every number is a decimal string, since many can pass 2^53 and
//! the text goes into hashed events.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::run::{Ending, UniverseRun};
use crate::universe::Universe;

/// Where a pattern stands, and for a run, how it got there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = LifeOutcome)]
pub struct Outcome {
    pub generation: String,
    pub population: String,
    pub rule: String,
    /// Nothing when no cell is alive.
    #[schema(required = true)]
    pub bounds: Option<OutcomeBounds>,
    /// Only for a run that has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<OutcomeEnding>,
    /// Only for a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<OutcomeStats>,
}

/// The smallest rectangle around the live cells.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = Bounds)]
pub struct OutcomeBounds {
    pub x: String,
    pub y: String,
    pub width: String,
    pub height: String,
}

/// Why a run has ended: an `Ending`, as it is written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[schema(as = LifeEnding)]
pub enum OutcomeEnding {
    Extinction,
    StillLife { period: String },
    Oscillator { period: String },
    Spaceship { period: String, dx: String, dy: String },
    Limit,
    Settled { since: String },
}

/// A run's totals, and what follows from them. Fractions are rounded to six places, and are 0 with nothing to divide
/// by.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LifeStats)]
pub struct OutcomeStats {
    pub generations: String,
    pub initial_population: String,
    pub final_population: String,
    pub peak_population: String,
    pub births: String,
    pub deaths: String,
    pub average_births: String,
    pub average_deaths: String,
    pub average_population: String,
    /// Of the live cells that faced a tick, the share that lived through it.
    pub survival_rate: String,
    /// In the latest generation alone.
    pub last_births: String,
    pub last_deaths: String,
}

impl Universe {
    pub fn outcome(&self) -> Outcome {
        let bounds = self.cells.bounds().map(|bounds| OutcomeBounds {
            x: bounds.x.to_string(),
            y: bounds.y.to_string(),
            width: bounds.width.to_string(),
            height: bounds.height.to_string(),
        });
        let generation = self.generation.to_string();
        let population = self.cells.population().to_string();
        Outcome { generation, population, rule: self.rule.to_string(), bounds, ending: None, stats: None }
    }
}

impl UniverseRun {
    pub fn outcome(&self) -> Outcome {
        let totals = self.tally();
        let average = |total: &BigUint| fraction(total, &totals.generations.into());
        let stats = OutcomeStats {
            generations: totals.generations.to_string(),
            initial_population: totals.initial_population.to_string(),
            final_population: totals.final_population.to_string(),
            peak_population: totals.peak_population.to_string(),
            births: totals.births.to_string(),
            deaths: totals.deaths.to_string(),
            average_births: average(&totals.births),
            average_deaths: average(&totals.deaths),
            average_population: average(&(&totals.survivals + &totals.births)),
            survival_rate: fraction(&totals.survivals, &(&totals.survivals + &totals.deaths)),
            last_births: totals.last_births.to_string(),
            last_deaths: totals.last_deaths.to_string(),
        };
        Outcome { ending: self.ending().map(Into::into), stats: Some(stats), ..self.universe().outcome() }
    }
}

impl From<Ending> for OutcomeEnding {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Extinction => Self::Extinction,
            Ending::StillLife => Self::StillLife { period: "1".into() },
            Ending::Oscillator { period } => Self::Oscillator { period: period.to_string() },
            Ending::Spaceship { period, dx, dy } => {
                Self::Spaceship { period: period.to_string(), dx: dx.to_string(), dy: dy.to_string() }
            }
            Ending::Limit => Self::Limit,
            Ending::Settled { since } => Self::Settled { since: since.to_string() },
        }
    }
}

/// A quotient rounded half up to six places, without trailing zeros.
fn fraction(numerator: &BigUint, denominator: &BigUint) -> String {
    if *denominator == BigUint::ZERO {
        return "0".into();
    }
    let millionths = (numerator * 1_000_000u32 + denominator / 2u32) / denominator;
    let text = format!("{}.{:06}", &millionths / 1_000_000u32, &millionths % 1_000_000u32);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    fn fraction(numerator: u128, denominator: u128) -> String {
        super::fraction(&numerator.into(), &denominator.into())
    }

    #[test]
    fn fractions_are_rounded_decimals() {
        for (numerator, denominator, text) in
            [(0, 0, "0"), (0, 5, "0"), (200, 2, "100"), (2, 3, "0.666667"), (1, 16, "0.0625")]
        {
            assert_eq!(fraction(numerator, denominator), text);
        }
        assert_eq!(fraction(u128::MAX - 1, u128::MAX), "1");
    }
}
