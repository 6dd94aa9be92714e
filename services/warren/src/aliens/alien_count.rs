//! How many aliens land: a number, or a percentage of the map's cities.

use std::str::FromStr;

use anyhow::{Context, anyhow};
use warren_aliens::Limits;
use warren_text::parse_count;

#[derive(Clone, Copy)]
pub enum AlienCount {
    Exactly(u64),
    /// It may be above 100.
    PercentOfCities(f64),
}

impl AlienCount {
    /// A percentage is rounded to the nearest alien, and gives at least one.
    pub fn on_map_of(self, cities: u32) -> u64 {
        match self {
            Self::Exactly(count) => count,
            Self::PercentOfCities(percent) => (percent * f64::from(cities) / 100.0).round().max(1.0) as u64,
        }
    }
}

impl FromStr for AlienCount {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let Some(percent) = text.trim().strip_suffix('%') else {
            let most = Limits::MAX.aliens;
            return parse_count(text)
                .map(Self::Exactly)
                .map_err(|_| anyhow!("the number of aliens must be a whole number from 1 to {most}, or such as 10%"));
        };
        let percent = percent.trim().parse().ok().filter(|&percent: &f64| percent > 0.0);
        percent.map(Self::PercentOfCities).context("a percentage of the cities is above 0, such as 10% or 2.5%")
    }
}
