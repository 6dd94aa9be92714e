//! Describes an invasion in events. Playing and replaying both use these, so they cannot disagree.

use warren_aliens::{Invasion, Outcome, Settings};
use warren_api::FORMAT;
use warren_api::aliens::{Ending, Opening, Rounds};
use warren_events::BlobId;

/// An event lists fights up to about this size. The fights route has them all.
const FIGHT_BYTES: usize = 64 << 10;

pub fn opening(map: BlobId, settings: Settings, invasion: &Invasion) -> Opening {
    let Outcome { cities, roads, .. } = invasion.outcome();
    Opening { map, settings, cities, roads, format: Some(FORMAT) }
}

/// The counts so far, and the fights after the first `fights_told`.
pub fn rounds(invasion: &Invasion, fights_told: u32) -> Rounds {
    let Outcome { rounds, moves, destroyed, trapped, survivors, .. } = invasion.outcome();
    let mut fights = Vec::new();
    let mut bytes = 0;
    for fight in invasion.fights_after(fights_told) {
        // Stored chains were made with this very estimate, so it must never change.
        bytes += 40 + fight.city.len() + 8 * fight.aliens.len();
        if bytes > FIGHT_BYTES {
            break;
        }
        fights.push(fight);
    }
    let fights_left_out = destroyed - fights_told - fights.len() as u32;
    Rounds { rounds, moves, destroyed, trapped, survivors, fights, fights_left_out }
}

pub fn played_out(counts: Outcome, surviving_map: BlobId) -> Ending {
    Ending { counts, map: Some(surviving_map), cancelled: false }
}

pub fn cancelled(counts: Outcome) -> Ending {
    Ending { counts, map: None, cancelled: true }
}
