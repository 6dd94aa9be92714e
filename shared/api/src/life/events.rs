//! The events of a game of Life. Together they hold every input, so that replaying them gives the same boards.

use serde::{Deserialize, Serialize};
use warren_events::BlobId;
use warren_life::Outcome;

use super::requests::CellEdits;
use crate::Decimal;

/// The type of the events that make up most of a chain, and that hold no input.
pub const GENERATION: &str = "GENERATION";

type Generation = Decimal<u128>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
pub enum LifeEvent {
    StartGame(Opening),
    Start {
        generation: Generation,
    },
    Stop {
        generation: Generation,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// A paced run records each generation, and a flat-out run a few each second. Births and deaths are of the last.
    Generation {
        generation: Generation,
        population: Decimal<u64>,
        births: Decimal<u64>,
        deaths: Decimal<u64>,
    },
    Cells {
        generation: Generation,
        #[serde(flatten)]
        edits: CellEdits,
    },
    Change {
        generation: Generation,
        #[serde(skip_serializing_if = "Option::is_none")]
        interval_ms: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        generations: Option<Decimal<u64>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<String>,
    },
    Reset {
        rule: String,
    },
    Randomize {
        rule: String,
        #[serde(flatten)]
        soup: Soup,
    },
    Jump {
        generation: Generation,
        to: Generation,
    },
    Jumped(Report),
    EndGame(Report),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    #[serde(flatten)]
    pub origin: Origin,
    pub rule: String,
    pub generations: Decimal<u64>,
    pub interval_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jump: Option<Generation>,
    /// It runs on past any dead end, as the default game does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub endless: bool,
    /// Absent in format 1, which also lacks the two fields below.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
    /// False if the game was created paused.
    #[serde(default)]
    pub start: bool,
    /// A pattern file can say that it is at a later generation than 0.
    #[serde(default)]
    pub first_generation: Generation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Origin {
    /// The blob that holds the first board's snapshot.
    File {
        board: BlobId,
    },
    Random(Soup),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Soup {
    pub random: String,
    /// A decimal string, as all fractions in events are.
    pub density: Decimal<f64>,
    pub seed: Decimal<u64>,
}

/// Where a jump or a run has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The hash of the board's snapshot, which pins every cell.
    pub board: BlobId,
}
