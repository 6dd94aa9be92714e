//! What the ledger keeps of a game between turns, and how a change to it becomes a decision.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use warren_api::Decimal;
use warren_api::life::SERVICE;
use warren_events::ledger::{Decision, Next, NextTurn};
use warren_events::time::Millis;
use warren_events::{Binary, BlobId, Draft, Payload, Problem};
use warren_life::{Grid, Outcome, Pattern};
use warren_service::Context;

use crate::Life;
use crate::board::{self, Board};
use crate::classic::Feeding;
use crate::happening::{Happening, Opening, Origin};

/// In base64, and with the rest of the state, this stays under the ledger's 64 KiB.
const INLINE_BYTES: usize = 40 << 10;
const MOST_LANDMARKS: usize = 8;
/// Computing between the first landmarks. Doubles whenever they are thinned.
const FIRST_SPACING: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// As last recorded. The checkpoint may be earlier, and is run forward to here.
    pub generation: Decimal<u128>,
    checkpoint: Checkpoint,
    pub rule: String,
    pub limit: Decimal<u64>,
    /// As in the opening. It outlasts a reset and a jump, which start a new run. The default game is endless whatever
    /// this says, since its stored state may be older than the field.
    #[serde(default)]
    endless: bool,
    pub interval_ms: u32,
    pub ended: bool,
    pub jump: Option<JumpUnderWay>,
    /// Of the next paced generation.
    pub due_at: Millis,
    pub unwatched: Unwatched,
    /// Only the default game feeds the classic queue.
    pub feeding: Option<Feeding>,
    /// The first board, which verification needs for as long as the game exists.
    input: Option<BlobId>,
    pub history: History,
    /// The blobs that the ledger keeps for us.
    kept: BTreeSet<BlobId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Checkpoint {
    bytes: Payload,
    is_run: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct JumpUnderWay {
    pub to: Decimal<u128>,
    /// It is all that the game was created for.
    pub finishes: bool,
}

/// Time played since the ledger last saw someone attend.
#[derive(Default, Serialize, Deserialize)]
pub struct Unwatched {
    since: Millis,
    played: Duration,
}

impl Unwatched {
    pub fn add(&mut self, played: Duration, attended_at: Millis) -> Duration {
        if std::mem::replace(&mut self.since, attended_at) != attended_at {
            self.played = Duration::ZERO;
        }
        self.played += played;
        self.played
    }
}

/// Boards kept from along the way, so that no past generation is a long computation away.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    /// The earliest generation since the last reset.
    pub first: Decimal<u128>,
    /// Each as it was reached, before any edit at that generation.
    pub landmarks: Vec<(Decimal<u128>, BlobId)>,
    thinnings: u32,
    computed: Duration,
}

impl History {
    pub fn note(&mut self, computed: Duration, pattern: &Pattern, context: &Context) -> Result<(), Problem> {
        self.computed += computed;
        if self.computed < FIRST_SPACING * 2u32.saturating_pow(self.thinnings) {
            return Ok(());
        }
        if self.landmarks.len() == MOST_LANDMARKS {
            self.landmarks = self.landmarks.drain(..).skip(1).step_by(2).collect();
            self.thinnings += 1;
        }
        self.landmarks.push((Decimal(pattern.generation), context.archive.store(pattern.to_bytes().into())?));
        self.computed = Duration::ZERO;
        Ok(())
    }
}

impl Checkpoint {
    fn of(board: &Board, context: &Context) -> Result<Self, Problem> {
        let (bytes, is_run) = board.save();
        let bytes = match bytes.len() {
            ..=INLINE_BYTES => Payload::Inline(Binary(bytes.into())),
            _ => Payload::Blob(context.archive.store(bytes.into())?),
        };
        Ok(Self { bytes, is_run })
    }
}

impl State {
    pub fn opened(opening: &Opening, board: &Board, context: &Context) -> Result<Self, Problem> {
        let input = if let Origin::File { board } = &opening.origin { Some(board.clone()) } else { None };
        let checkpoint = match &input {
            // Large enough to be a blob in any case, so the one that is there will do.
            Some(id) if board.pattern().cells.tile_count() > INLINE_BYTES as u64 / 64 => {
                Checkpoint { bytes: Payload::Blob(id.clone()), is_run: false }
            }
            _ => Checkpoint::of(board, context)?,
        };
        let generation = Decimal(board.generation());
        Ok(Self {
            generation,
            checkpoint,
            rule: opening.rule.clone(),
            limit: opening.generations,
            endless: opening.endless,
            interval_ms: opening.interval_ms,
            ended: false,
            jump: board.jump_to.map(|to| JumpUnderWay { to: Decimal(to), finishes: true }),
            due_at: 0,
            unwatched: Unwatched::default(),
            feeding: None,
            input,
            history: History { first: generation, ..History::default() },
            kept: BTreeSet::new(),
        })
    }

    /// A board with this game's settings and these cells.
    pub fn board_of(&self, pattern: Pattern, life: &Life, context: &Context) -> Board {
        Board::new(life, pattern, self.limit.0, self.endless || self.feeding.is_some(), context)
    }

    pub fn board(&self, life: &Life, context: &Context) -> Result<Board, Problem> {
        let mut board = self.board_of(Pattern::default(), life, context);
        board.restore(&context.unpack(&self.checkpoint.bytes)?, self.checkpoint.is_run)?;
        let behind = self.generation.0 - board.generation();
        if behind > 0 {
            board.advance(behind as u64)?;
        }
        Ok(board)
    }

    pub fn checkpoint(&mut self, board: &Board, context: &Context) -> Result<(), Problem> {
        self.checkpoint = Checkpoint::of(board, context)?;
        (self.generation, self.limit) = (Decimal(board.generation()), Decimal(board.limit()));
        (self.rule, self.ended) = (board.pattern().rule.to_string(), board.has_ended());
        Ok(())
    }

    /// The turn that comes next if the game is running.
    pub fn turn(&self) -> NextTurn {
        let is_paced = self.jump.is_none() && self.interval_ms > 0;
        let long = self.checkpoint.bytes.blob().is_some();
        NextTurn { service: SERVICE.into(), long, due_at: is_paced.then_some(self.due_at) }
    }

    /// `result` is absent if the board has not changed.
    pub fn decision(
        &mut self,
        happenings: &[Happening],
        result: Option<Outcome>,
        next: Next,
    ) -> Result<Decision, Problem> {
        let landmarks = self.history.landmarks.iter().map(|(_, id)| id);
        let used = landmarks.chain(&self.input).chain(self.checkpoint.bytes.blob()).cloned().collect();
        let kept = std::mem::replace(&mut self.kept, used);
        Ok(Decision {
            keep: self.kept.difference(&kept).cloned().collect(),
            release: kept.difference(&self.kept).cloned().collect(),
            settings: Some(self.settings()?),
            result: result.map(|result| json!(result)),
            ..Decision::new(happenings.iter().map(Draft::of).collect(), self, next)
        })
    }

    fn settings(&self) -> Result<Value, Problem> {
        let grid = board::rule(&self.rule)?.grid;
        let kind = match grid {
            Grid::Unbounded => "unbounded",
            Grid::Plane { .. } => "plane",
            Grid::Torus { .. } => "torus",
        };
        let ((x, y), (width, height)) = (grid.corner(), grid.size());
        Ok(json!({
            "rule": self.rule,
            "grid": {"kind": kind, "x": Decimal(x), "y": Decimal(y), "width": Decimal(width), "height": Decimal(height)},
            "intervalMs": self.interval_ms,
            "generations": self.limit,
            "firstGeneration": self.history.first,
            "jumpingTo": self.jump.map(|jump| jump.to),
        }))
    }
}
