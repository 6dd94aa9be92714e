//! Each event as a line for the log.

use warren_aliens::Outcome;
use warren_api::aliens::{Ending, InvasionEvent};

pub fn of(event: &InvasionEvent) -> String {
    match event {
        InvasionEvent::StartGame(opening) => {
            let settings = &opening.settings;
            format!("{} aliens invade {} cities, with seed {}", settings.aliens, opening.cities, settings.seed)
        }
        InvasionEvent::Rounds(report) => format!("round {}, {} cities destroyed", report.rounds, report.destroyed),
        InvasionEvent::EndGame(Ending { counts, cancelled, .. }) => {
            let Outcome { rounds, destroyed, cities, survivors, aliens, .. } = counts;
            let how = if *cancelled { "is cancelled" } else { "ends" };
            format!(
                "the invasion {how} at round {rounds}: {destroyed} of {cities} cities destroyed, \
                 {survivors} of {aliens} aliens alive"
            )
        }
    }
}
