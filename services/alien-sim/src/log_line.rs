//! Each event as a line for the log.

use warren_aliens::Outcome;
use warren_api::aliens::{Ending, InvasionEvent};

pub fn of(event: &InvasionEvent) -> Option<String> {
    match event {
        InvasionEvent::StartGame(opening) => {
            let settings = &opening.settings;
            Some(format!("{} aliens invade {} cities, with seed {}", settings.aliens, opening.cities, settings.seed))
        }
        InvasionEvent::Rounds(_) => None,
        InvasionEvent::EndGame(Ending { counts, cancelled, .. }) => {
            let Outcome { rounds, destroyed, cities, survivors, aliens, .. } = counts;
            let how = if *cancelled { "is cancelled" } else { "ends" };
            Some(format!(
                "the invasion {how} at round {rounds}: {destroyed} of {cities} cities destroyed, \
                 {survivors} of {aliens} aliens alive"
            ))
        }
    }
}
