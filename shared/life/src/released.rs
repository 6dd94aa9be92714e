//! The API of release 0.1.0, for two-state B/S rules. Each item hands a [`Pattern`] to the general form, [`Universe`].

use std::io::{Read, Write};

use crate::budget::NEVER_CANCELLED;
use crate::engine::{EngineError, Options};
use crate::error::Error;
use crate::files::{Export, Format, GameState, PatternFile, ReadOptions, WriteOptions};
use crate::library::BuiltIn;
use crate::limits::Limits;
use crate::outcome::Outcome;
use crate::pattern::Pattern;
use crate::random::BoardSize;
use crate::rule::Rule;
use crate::run::{Ending, Stats, UniverseRun};
use crate::universe::Universe;

/// Reads a pattern file whose rule is a [`Rule`]. [`PatternFile::read`] takes any.
///
/// `rule` replaces the file's own, grid included, before the cells are placed.
pub fn read(input: impl Read, rule: Option<Rule>, limits: &Limits) -> Result<Pattern, Error> {
    let options = ReadOptions { rule: rule.map(Into::into), ..ReadOptions::new(*limits) };
    Pattern::try_from(&PatternFile::read(input, &options)?.universe)
}

/// Writes a pattern. What is too large for the format is refused before anything is expanded.
pub fn write(pattern: &Pattern, format: Format, options: &WriteOptions, output: impl Write) -> Result<(), Error> {
    Export::new(format, options.clone()).write(&pattern.clone().into(), output)
}

/// The pattern `generations` later. `progress` is told, now and then, how many of them are done.
pub fn jump(
    pattern: &Pattern,
    generations: u128,
    options: &Options,
    progress: &mut dyn FnMut(u128),
) -> Result<Pattern, EngineError> {
    let later = Universe::from(pattern.clone()).jump(generations, options, progress)?;
    Ok(pattern_of(&later, pattern.rule))
}

fn pattern_of(universe: &Universe, rule: Rule) -> Pattern {
    Pattern { rule, generation: universe.generation, cells: universe.cells.live().clone() }
}

impl Pattern {
    /// The share of live cells on a random board unless someone chooses another.
    pub const DEFAULT_DENSITY: f64 = Universe::DEFAULT_DENSITY;

    /// As [`Universe::random`].
    pub fn random(size: BoardSize, density: f64, seed: u64, rule: Rule, limits: &Limits) -> Result<Self, Error> {
        Self::try_from(&Universe::random(size, density, seed, &rule.into(), limits, &NEVER_CANCELLED)?)
    }

    /// As [`Universe::to_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        Universe::from(self.clone()).to_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::try_from(&Universe::from_bytes(bytes)?)
    }
}

impl BuiltIn {
    /// The pattern under its own rule, or under `rule`. It is placed as if it were read from an RLE file.
    pub fn pattern(&self, rule: Option<Rule>) -> Result<Pattern, Error> {
        Pattern::try_from(&self.open(rule.map(Into::into))?.universe)
    }
}

impl GameState {
    /// The state of a pattern's [frame](Pattern::frame): all of a bounded grid, or else the live cells' bounds.
    pub fn of(pattern: &Pattern, limits: &Limits) -> Result<Self, Error> {
        Self::of_universe(&pattern.clone().into(), limits)
    }
}

impl Outcome {
    pub fn of(pattern: &Pattern) -> Self {
        Universe::from(pattern.clone()).outcome()
    }

    pub fn of_run(run: &Run) -> Self {
        run.general.outcome()
    }
}

/// A [`UniverseRun`] of a [`Pattern`]. Each method does what the one of its name does there.
pub struct Run {
    general: UniverseRun,
    pattern: Pattern,
}

impl Run {
    pub fn new(pattern: Pattern, limit: u64, options: &Options) -> Result<Self, EngineError> {
        Ok(Self { general: UniverseRun::new(pattern.clone().into(), limit, options), pattern })
    }

    pub fn endless(mut self, endless: bool) -> Self {
        self.general = self.general.endless(endless);
        self
    }

    pub fn advance(&mut self, max_generations: u64) -> Result<Option<Ending>, EngineError> {
        let ending = self.general.advance(max_generations);
        self.pattern = pattern_of(self.general.universe(), self.pattern.rule);
        ending
    }

    pub fn edit(&mut self, pattern: Pattern) -> Result<(), EngineError> {
        self.general.edit(pattern.clone().into());
        self.pattern = pattern;
        Ok(())
    }

    pub fn set_limit(&mut self, limit: u64) {
        self.general.set_limit(limit);
    }

    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub fn generation(&self) -> u128 {
        self.pattern.generation
    }

    /// At most `u64::MAX`. The [`pattern`](Self::pattern)'s cells have the population in full.
    pub fn population(&self) -> u64 {
        self.stats().final_population
    }

    pub fn stats(&self) -> Stats {
        self.general.stats()
    }

    /// The births and deaths of the latest generation run, each at most `u64::MAX`.
    pub fn last_tick(&self) -> (u64, u64) {
        let (births, deaths) = self.general.last_tick();
        (births.try_into().unwrap_or(u64::MAX), deaths.try_into().unwrap_or(u64::MAX))
    }

    pub fn ending(&self) -> Option<Ending> {
        self.general.ending()
    }

    pub fn save(&self) -> Vec<u8> {
        self.general.save()
    }

    pub fn restore(bytes: &[u8], options: &Options) -> Result<Self, EngineError> {
        let general = UniverseRun::restore(bytes, options)?;
        let pattern = Pattern::try_from(general.universe()).map_err(|why| EngineError::Unreadable(why.to_string()))?;
        Ok(Self { general, pattern })
    }
}
