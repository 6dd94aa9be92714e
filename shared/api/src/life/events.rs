//! The events of a game of Life. Together they hold every input, so that replaying them gives the same boards.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_events::BlobId;
use warren_life::Outcome;

use super::edits::{Area, PasteMode};
use super::requests::CellChanges;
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
    /// With a `stepSize` above 1, a tick is a jump, and has `step` in their place.
    #[schema(rename_all = "camelCase")]
    Generation {
        #[schema(value_type = String)]
        generation: Generation,
        population: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        births: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        deaths: Option<String>,
        /// How many generations were jumped.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<String>)]
        step: Option<Generation>,
        #[serde(skip_serializing_if = "Option::is_none")]
        peak_before_jump: Option<String>,
    },
    /// Cells were edited.
    Cells {
        #[schema(value_type = String)]
        generation: Generation,
        #[serde(flatten)]
        edits: CellChanges,
    },
    /// A pattern was pasted.
    Paste {
        #[schema(value_type = String)]
        generation: Generation,
        #[serde(flatten)]
        pasted: Pasted,
    },
    /// A rectangle was filled or cleared. It has either `state`, or `density` and `seed`.
    Fill {
        #[schema(value_type = String)]
        generation: Generation,
        #[serde(flatten)]
        filled: Filled,
    },
    /// The last edit was taken back, and the game is paused.
    Undo(Restored),
    /// The last undo was taken back, and the game is paused.
    Redo(Restored),
    /// The game is paused at an earlier generation, without the edits that came after it.
    Rewind(Restored),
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
        /// The text of the new rule, if it has no notation.
        #[serde(skip_serializing_if = "Option::is_none")]
        rule_file: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        endless: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<String>)]
        step_size: Option<Generation>,
    },
    /// The board and the counters were cleared.
    #[schema(rename_all = "camelCase")]
    Reset {
        rule: String,
        /// The text of the rule, if it has no notation.
        #[serde(skip_serializing_if = "Option::is_none")]
        rule_file: Option<String>,
        /// Where the game stood. Release 0.1.0 did not record it, so its resets cannot be undone.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<String>)]
        from_generation: Option<Generation>,
    },
    /// A random board replaced the board, at generation 0.
    #[schema(rename_all = "camelCase")]
    Randomize {
        rule: String,
        /// As in `RESET`.
        #[serde(skip_serializing_if = "Option::is_none")]
        rule_file: Option<String>,
        /// As in `RESET`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<String>)]
        from_generation: Option<Generation>,
        #[serde(flatten)]
        soup: Soup,
    },
    /// A jump has begun.
    #[schema(rename_all = "camelCase")]
    Jump {
        #[schema(value_type = String)]
        generation: Generation,
        #[schema(value_type = String)]
        to: Generation,
        #[serde(skip_serializing_if = "Option::is_none")]
        peak_before_jump: Option<String>,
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
    /// The text of a random board's rule, if it has no notation. A `board` holds its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule_file: Option<String>,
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
    /// Absent if it is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub step_size: Option<Generation>,
    /// What the pattern is called, in its file or among the built-in ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The blob that holds the file's name, author and comments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<BlobId>,
    /// What may not be as the file's author meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pasted {
    #[schema(value_type = String)]
    pub x: Decimal<i128>,
    #[schema(value_type = String)]
    pub y: Decimal<i128>,
    /// The cells after turning, with no header.
    pub rle: String,
    pub mode: PasteMode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clear: Option<Area>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Filled {
    pub area: Area,
    #[serde(flatten)]
    pub filling: Filling,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Filling {
    Solid {
        state: u8,
    },
    Random {
        #[schema(value_type = String)]
        density: Decimal<f64>,
        #[schema(value_type = String)]
        seed: Decimal<u64>,
    },
}

/// Where an undo, a redo or a rewind has led.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Restored {
    /// Where the game stood before.
    #[schema(value_type = String)]
    pub from_generation: Generation,
    #[schema(value_type = String)]
    pub generation: Generation,
    #[schema(value_type = String)]
    pub first_generation: Generation,
    pub rule: String,
    pub population: String,
    /// The hash of the board's snapshot.
    pub board: BlobId,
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
