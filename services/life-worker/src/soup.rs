//! Random boards.

use std::sync::atomic::AtomicBool;

use warren_api::Decimal;
use warren_api::life::Soup;
use warren_host::Random;
use warren_life::{Automaton, BoardSize, Error, Grid, Limits, Topology, Universe};

/// Fills in the density and the seed if they were left out, so that the event holds every input.
pub fn describe(size: BoardSize, density: Option<f64>, seed: Option<Decimal<u64>>, random: &Random) -> Soup {
    let density = Decimal(density.unwrap_or(Universe::DEFAULT_DENSITY));
    let seed = seed.unwrap_or_else(|| Decimal(random.value()));
    Soup { random: size.to_string(), density, seed }
}

pub fn pattern(soup: &Soup, rule: &Automaton, limits: &Limits, cancel: &AtomicBool) -> Result<Universe, Error> {
    Universe::random(soup.random.parse()?, soup.density.0, soup.seed.0, rule, limits, cancel)
}

/// 0 for a size that cannot be read, which [`pattern`] refuses.
pub fn memory_bytes(soup: &Soup) -> u64 {
    soup.random.parse().map_or(0, BoardSize::memory_bytes)
}

/// The rule of the soup's pattern. A rule with no grid gets a plane of the soup's size.
pub fn rule_of(soup: &Soup, rule: &str) -> String {
    match (Topology::of_rule(rule).grid, soup.random.parse()) {
        (Grid::Unbounded, Ok(BoardSize { width, height })) => {
            format!("{rule}{}", Topology::from(Grid::Plane { width, height }))
        }
        _ => rule.into(),
    }
}
