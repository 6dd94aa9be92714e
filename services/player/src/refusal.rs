//! How a move that breaks the rules is reported.

use warren_events::Problem;
use warren_three::Refusal;

pub fn refused(refusal: Refusal) -> Problem {
    match refusal {
        Refusal::Ended | Refusal::NotYourTurn(_) => Problem::conflict(refusal),
        _ => Problem::bad_input(refusal),
    }
}
