//! The lifespan of a pattern that was run to a limit. Such a run does not stop when the pattern has settled.

use std::sync::atomic::Ordering;

use warren_life::{Grid, Identity, Options, Outcome, OutcomeEnding, Universe};

use crate::progress::Progress;
use crate::terminal::grouped;

/// Finding the lifespan plays the pattern again, which is worth the wait only for a small one.
const MAX_POPULATION: u32 = 1_000;

/// A copy of the first board, if its lifespan may be wanted. On a bounded grid, a run finds the end by itself.
pub fn board_to_keep(first_board: &Universe, limit: u64) -> Option<Universe> {
    let is_small = first_board.cells.population() <= MAX_POPULATION.into();
    (limit > 0 && first_board.rule.grid() == Grid::Unbounded && is_small).then(|| first_board.clone())
}

/// `None` unless the run reached its limit, and the pattern had settled by then.
pub fn within_limit(first_board: &Universe, outcome: &Outcome, options: &Options) -> Option<String> {
    if outcome.ending != Some(OutcomeEnding::Limit) {
        return None;
    }
    let generations_run: u64 = outcome.stats.as_ref()?.generations.parse().ok()?;
    let _progress = Progress::saying("Looking for the lifespan. Ctrl-C skips that.".into());
    // It takes a while after a pattern has settled to be sure of it.
    let budget = generations_run.saturating_mul(2).min(Identity::DEFAULT_GENERATIONS);
    let identity = warren_life::identify(first_board, budget, options);
    options.cancel.store(false, Ordering::Relaxed);
    let lifespan = identity.ok()?.lifespan.filter(|lifespan| (1..=generations_run).contains(lifespan))?;
    Some(format!("{} generations", grouped(lifespan)))
}
