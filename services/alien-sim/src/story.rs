//! The events of an invasion, and checking them against the rules.

use serde::{Deserialize, Serialize};
use warren_aliens::{Fight, Invasion, Outcome, Settings};
use warren_events::{BlobId, Problem};
use warren_service::{Context, agree};

use crate::{Aliens, cancelled, queries};

/// An event lists fights up to about this size. The fights route has them all.
const FIGHT_BYTES: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Happening {
    StartGame(Opening),
    Rounds(Progress),
    EndGame(Ending),
}

#[derive(Serialize, Deserialize)]
pub struct Opening {
    /// The blob that holds the map as it was sent.
    pub map: BlobId,
    #[serde(flatten)]
    pub settings: Settings,
    pub cities: u32,
    pub roads: u32,
}

/// The counts so far, and the fights since the event before.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    rounds: u32,
    moves: u64,
    destroyed: u32,
    trapped: u32,
    survivors: u32,
    fights: Vec<Fight>,
    fights_left_out: u32,
}

impl Progress {
    pub fn of(invasion: &Invasion, fights_told: u32) -> Self {
        let Outcome { rounds, moves, destroyed, trapped, survivors, .. } = invasion.outcome();
        let mut bytes = 0;
        let fits = |fight: &Fight| {
            bytes += 40 + fight.city.len() + 8 * fight.aliens.len();
            bytes <= FIGHT_BYTES
        };
        let fights: Vec<Fight> = invasion.fights_after(fights_told).take_while(fits).collect();
        let fights_left_out = destroyed - fights_told - fights.len() as u32;
        Self { rounds, moves, destroyed, trapped, survivors, fights, fights_left_out }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ending {
    #[serde(flatten)]
    pub counts: Outcome,
    /// The hash of the surviving map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<BlobId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
}

/// The invasion, from its first event until its last.
#[derive(Default)]
pub enum Replay {
    #[default]
    Unopened,
    Playing(Box<Invasion>),
    Ended,
}

impl Replay {
    pub(crate) fn check(&mut self, aliens: &Aliens, recorded: Happening, context: &Context) -> Result<(), Problem> {
        let computed = match (std::mem::replace(self, Self::Ended), &recorded) {
            (Self::Unopened, Happening::StartGame(Opening { map, settings, .. })) => {
                let invasion = aliens.before_landing(map, *settings, context)?;
                let Outcome { cities, roads, .. } = invasion.outcome();
                *self = Self::Playing(invasion.into());
                Happening::StartGame(Opening { map: map.clone(), settings: *settings, cities, roads })
            }
            (Self::Playing(mut invasion), Happening::Rounds(progress)) => {
                let fights_told = invasion.outcome().destroyed;
                let rounds = progress.rounds.saturating_add(1).saturating_sub(invasion.next_round());
                invasion.advance(rounds, &context.cancel).map_err(cancelled)?;
                let progress = Progress::of(&invasion, fights_told);
                *self = Self::Playing(invasion);
                Happening::Rounds(progress)
            }
            (Self::Playing(mut invasion), Happening::EndGame(ending)) => {
                let mut map = None;
                if !ending.cancelled {
                    invasion.advance(u32::MAX, &context.cancel).map_err(cancelled)?;
                    map = Some(BlobId::of(&queries::map_text(&invasion)?));
                }
                Happening::EndGame(Ending { counts: invasion.outcome(), map, cancelled: ending.cancelled })
            }
            _ => return Err(Problem::bad_input("an invasion is one START_GAME, its ROUNDS, and one END_GAME")),
        };
        agree(&recorded, &computed)
    }
}
