//! The highest population that a game has had. A jump ends a run's statistics, so its event carries the peak on.

use warren_life::Outcome;

/// The peak since the board was set up or jumped to.
pub fn of(outcome: &Outcome) -> &str {
    outcome.stats.as_ref().map_or(&outcome.population, |stats| &stats.peak_population)
}

/// `earlier` is the peak that the previous jump carried on, and `outcome` is of the board that is about to jump.
pub fn before_jump(earlier: Option<&str>, outcome: &Outcome) -> String {
    // They may be too large for any integer type, so they are compared as text: by length, and then by digits.
    std::cmp::max_by_key(earlier.unwrap_or_default(), of(outcome), |number| (number.len(), *number)).into()
}
