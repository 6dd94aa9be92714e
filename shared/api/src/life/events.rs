//! The events of a game of Life. Together they hold every input, so that replaying them gives the same boards.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_events::BlobId;
use warren_life::Outcome;

use super::requests::CellEdits;
use crate::Decimal;

/// The type of the events that make up most of a chain, and that hold no input.
pub const GENERATION: &str = "GENERATION";

type Generation = Decimal<u128>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
pub enum LifeEvent {
    /// The settings of a new game. It has either `board`, or `random`, `density` and `seed`.
    StartGame(Opening),
    /// The game runs on.
    Start {
        #[schema(value_type = String)]
        generation: Generation,
    },
    /// The game is paused. It has a `reason` if it paused by itself.
    Stop {
        #[schema(value_type = String)]
        generation: Generation,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// A paced run records each generation, and a flat-out run a few each second. Births and deaths are of the last.
    Generation {
        #[schema(value_type = String)]
        generation: Generation,
        population: String,
        births: String,
        deaths: String,
    },
    /// Cells were edited.
    Cells {
        #[schema(value_type = String)]
        generation: Generation,
        #[serde(flatten)]
        edits: CellEdits,
    },
    /// Settings were changed. It has only those that differ from before.
    #[schema(rename_all = "camelCase")]
    Change {
        #[schema(value_type = String)]
        generation: Generation,
        #[serde(skip_serializing_if = "Option::is_none")]
        interval_ms: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<String>)]
        generations: Option<Decimal<u64>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<String>,
    },
    /// The board and the counters were cleared.
    Reset { rule: String },
    /// A random board replaced the board, at generation 0.
    Randomize {
        rule: String,
        #[serde(flatten)]
        soup: Soup,
    },
    /// A jump has begun.
    Jump {
        #[schema(value_type = String)]
        generation: Generation,
        #[schema(value_type = String)]
        to: Generation,
    },
    /// A jump has ended, and the game is paused.
    Jumped(Report),
    /// The result.
    EndGame(Report),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LifeOpening)]
pub struct Opening {
    #[serde(flatten)]
    pub origin: Origin,
    pub rule: String,
    #[schema(value_type = String)]
    pub generations: Decimal<u64>,
    pub interval_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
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
    #[schema(value_type = String)]
    pub first_generation: Generation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Origin {
    /// The blob that holds the first board's snapshot.
    File {
        board: BlobId,
    },
    Random(Soup),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Soup {
    pub random: String,
    /// A decimal string, as all fractions in events are.
    #[schema(value_type = String)]
    pub density: Decimal<f64>,
    #[schema(value_type = String)]
    pub seed: Decimal<u64>,
}

/// Where a jump or a run has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Report {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The hash of the board's snapshot, which pins every cell.
    pub board: BlobId,
}
