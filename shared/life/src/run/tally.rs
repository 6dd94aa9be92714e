//! What a run counts.

use crate::cells::Cells;
use crate::engine::{EngineError, Resources, Tick};

/// Exact totals over a run, edits and all. Averages and rates follow from them.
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

/// The totals so far, with the counts of the latest generation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Tally {
    pub stats: Stats,
    /// Births and deaths.
    pub last_tick: (u64, u64),
}

impl Tally {
    pub fn starting(population: u64) -> Self {
        let mut tally = Self { stats: Stats { initial_population: population, ..Stats::default() }, last_tick: (0, 0) };
        tally.replace_population(population);
        tally
    }

    pub fn generations(&self) -> u64 {
        self.stats.generations
    }

    pub fn replace_population(&mut self, population: u64) {
        self.stats.final_population = population;
        self.stats.peak_population = self.stats.peak_population.max(population);
    }

    pub fn add(&mut self, tick: &Tick) {
        let survivals = tick.population - tick.births;
        self.last_tick = (tick.births, self.stats.final_population - survivals);
        self.stats.generations += 1;
        self.stats.births += u128::from(tick.births);
        self.stats.deaths += u128::from(self.last_tick.1);
        self.stats.survivals += u128::from(survivals);
        self.replace_population(tick.population);
    }
}

/// A run holds every cell in memory, so a population past 2^64 is past any limit.
pub(super) fn population_of(cells: &Cells, resources: &Resources) -> Result<u64, EngineError> {
    u64::try_from(cells.population()).map_err(|_| resources.out_of_memory())
}
