//! The problems that more than one module reports.

use warren_aliens::Error;
use warren_events::Problem;
use warren_host::Cancel;

/// `cancel` is the signal that the engine was polling, and knows why it was raised.
pub fn from_engine(error: Error, cancel: &Cancel) -> Problem {
    match error {
        Error::Cancelled => cancel.problem(),
        Error::Limit { what: "aliens", .. } => Problem::past_limit(format!("{error} (WARREN_MAX_ALIENS)")),
        Error::Limit { what: "cities" | "cities along a side", .. } => {
            Problem::past_limit(format!("{error} (WARREN_MAX_CITIES)"))
        }
        Error::Limit { .. } => Problem::past_limit(error),
        _ => Problem::bad_input(error),
    }
}

pub fn out_of_order() -> Problem {
    Problem::bad_input("an invasion is one START_GAME, its ROUNDS, and one END_GAME")
}
