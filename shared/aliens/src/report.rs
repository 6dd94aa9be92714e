//! What an invasion tells, as JSON and as sentences.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::decimal;
use crate::settings::Rules;

/// The counts of an invasion so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = InvasionCounts)]
pub struct Outcome {
    #[serde(with = "decimal")]
    #[schema(value_type = String)]
    pub seed: u64,
    #[schema(value_type = u32, minimum = 1, maximum = 2)]
    pub rules: Rules,
    /// Cities at the start.
    pub cities: u32,
    /// Roads as written, each direction counted once.
    pub roads: u32,
    pub aliens: u32,
    /// Rounds played after the landing.
    pub rounds: u32,
    /// Roads taken.
    pub moves: u64,
    /// Cities destroyed, which is also the number of fights.
    pub destroyed: u32,
    /// Aliens that died with no road to take or nowhere to land.
    pub trapped: u32,
    pub survivors: u32,
}

/// A city destroyed, with everyone in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Fight {
    /// 0 for the landing.
    pub round: u32,
    pub city: String,
    /// Ids, in rising order.
    pub aliens: Vec<u32>,
}

impl fmt::Display for Fight {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} has been destroyed by", self.city)?;
        for (n, alien) in self.aliens.iter().enumerate() {
            let joint = match n {
                0 => "",
                n if n + 1 == self.aliens.len() => " and",
                _ => ",",
            };
            write!(f, "{joint} alien {alien}")?;
        }
        f.write_str("!")
    }
}

/// One alien's turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = AlienMove)]
pub struct Move {
    /// 0 for the landing.
    pub round: u32,
    pub alien: u32,
    /// None for a landing.
    #[schema(required = true)]
    pub from: Option<String>,
    /// None if the alien is trapped, and dies.
    #[schema(required = true)]
    pub to: Option<String>,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Round {}: alien {} ", self.round, self.alien)?;
        match (&self.from, &self.to) {
            (Some(from), Some(to)) => write!(f, "moves from {from} to {to}"),
            (Some(from), None) => write!(f, "is trapped in {from}"),
            (None, Some(to)) => write!(f, "lands in {to}"),
            (None, None) => write!(f, "has nowhere to land"),
        }
    }
}
