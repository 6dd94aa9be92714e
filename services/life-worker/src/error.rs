//! What the errors of the rule crate mean to whoever asked.

use warren_events::Problem;
use warren_life::Error;

pub fn problem(error: impl Into<Error>) -> Problem {
    match error.into() {
        Error::Cancelled => Problem::interrupted(),
        limit @ Error::Limit(_) => Problem::past_limit(limit),
        other => Problem::bad_input(other),
    }
}
