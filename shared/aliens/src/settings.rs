//! What a person chooses about an invasion.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::decimal;
use crate::error::Error;
use crate::limits::{Limits, check_limit};

/// The two versions of the game. In JSON they are the numbers 1 and 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub enum Rules {
    /// Rules 1: roads are as written, aliens move one at a time, and a fight starts the moment that they meet.
    #[default]
    AliensMove,
    /// Rules 2: return roads are added, all aliens move at once, and then the cities are checked.
    CitiesMove,
}

impl TryFrom<u64> for Rules {
    type Error = Error;

    fn try_from(number: u64) -> Result<Self, Error> {
        match number {
            1 => Ok(Self::AliensMove),
            2 => Ok(Self::CitiesMove),
            _ => Err(Error::Setting(format!("the rules must be 1 or 2, not {number}"))),
        }
    }
}

impl From<Rules> for u64 {
    fn from(rules: Rules) -> Self {
        match rules {
            Rules::AliensMove => 1,
            Rules::CitiesMove => 2,
        }
    }
}

/// Everything but the map that decides an invasion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = InvasionSetup)]
pub struct Settings {
    pub aliens: u64,
    #[schema(value_type = u32, minimum = 1, maximum = 2)]
    pub rules: Rules,
    /// This many aliens in one city, or more, destroy it.
    pub fight_at: u32,
    /// Rounds after the landing. With 0, the aliens only land.
    pub max_moves: u32,
    #[serde(with = "decimal")]
    #[schema(value_type = String)]
    pub seed: u64,
}

impl Settings {
    pub const DEFAULT_MAX_MOVES: u32 = 10_000;
    /// Rounds are numbered in 32 bits.
    pub const MAX_ROUNDS: u32 = 1_000_000_000;
    pub const SMALLEST_FIGHT: u32 = 2;

    /// Settings with the defaults of `rules`.
    pub fn new(aliens: u64, rules: Rules, seed: u64) -> Self {
        let fight_at = match rules {
            Rules::AliensMove => 2,
            Rules::CitiesMove => 3,
        };
        Self { aliens, rules, fight_at, max_moves: Self::DEFAULT_MAX_MOVES, seed }
    }

    /// Refuses what [`Invasion::new`](crate::Invasion::new) would, without the need for a map.
    pub fn validate(&self, limits: &Limits) -> Result<(), Error> {
        if self.aliens == 0 {
            return Err(Error::Setting("an invasion needs at least 1 alien".into()));
        }
        if self.fight_at < Self::SMALLEST_FIGHT {
            return Err(Error::Setting(format!("a fight needs at least 2 aliens, not {}", self.fight_at)));
        }
        check_limit("aliens", self.aliens, limits.aliens.min(Limits::MAX.aliens))?;
        check_limit("rounds", self.max_moves.into(), Self::MAX_ROUNDS)
    }
}
