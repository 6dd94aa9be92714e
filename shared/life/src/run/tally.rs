//! What a run counts.

use num_bigint::BigUint;

use crate::engine::Tick;

/// Exact totals over a run, edits and all. Averages and rates follow from them.
///
/// A count that is too large for its type stays at that type's maximum. [`Outcome`](crate::Outcome) has it in full.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stats {
    /// How many generations have been run.
    pub generations: u64,
    pub initial_population: u64,
    pub final_population: u64,
    /// The start, and the board after each edit, included.
    pub peak_population: u64,
    pub births: u128,
    pub deaths: u128,
    /// Live cells that lived through a tick. So `survivals + deaths` faced a tick, and `survivals + births` is the
    /// sum of the populations of the generations run.
    pub survivals: u128,
}

/// The [`Stats`] so far in full, with the counts of the latest generation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub generations: u64,
    pub initial_population: BigUint,
    pub final_population: BigUint,
    pub peak_population: BigUint,
    pub births: BigUint,
    pub deaths: BigUint,
    pub survivals: BigUint,
    pub last_births: BigUint,
    pub last_deaths: BigUint,
}

impl Tally {
    pub(super) fn starting(population: BigUint) -> Self {
        let mut tally = Self { initial_population: population.clone(), ..Self::default() };
        tally.replace_population(population);
        tally
    }

    pub(super) fn replace_population(&mut self, population: BigUint) {
        if population > self.peak_population {
            self.peak_population = population.clone();
        }
        self.final_population = population;
    }

    pub(super) fn add(&mut self, tick: Tick<BigUint>) {
        let survivals = tick.population.clone() - &tick.births;
        self.last_births = tick.births;
        self.last_deaths = std::mem::take(&mut self.final_population) - &survivals;
        self.generations += 1;
        self.births += &self.last_births;
        self.deaths += &self.last_deaths;
        self.survivals += &survivals;
        self.replace_population(tick.population);
    }

    pub(super) fn stats(&self) -> Stats {
        let total = |count: &BigUint| u128::try_from(count).unwrap_or(u128::MAX);
        Stats {
            generations: self.generations,
            initial_population: saturated(&self.initial_population),
            final_population: saturated(&self.final_population),
            peak_population: saturated(&self.peak_population),
            births: total(&self.births),
            deaths: total(&self.deaths),
            survivals: total(&self.survivals),
        }
    }
}

fn saturated(count: &BigUint) -> u64 {
    u64::try_from(count).unwrap_or(u64::MAX)
}
