//! What is saved of a game beside its state: the board, and a few boards from along the way.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use warren_api::Decimal;
use warren_events::time::Millis;
use warren_events::{Binary, BlobId, Payload, Problem};
use warren_game::Context;
use warren_life::{Automaton, Outcome, Universe};

use crate::game_rule::RuleDetails;

/// In base64, and with the rest of the state, this stays under the ledger's 64 KiB.
const INLINE_BYTES: usize = 40 << 10;
const MOST_LANDMARKS: usize = 8;
/// The computing time between the first landmarks. It doubles whenever they are thinned.
const FIRST_SPACING: Duration = Duration::from_secs(2);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoint {
    /// A flat-out run reports more often than it saves, so this may be of an earlier generation than the state's.
    pub board: SavedBoard,
    /// At the state's generation.
    pub outcome: Outcome,
    pub history: History,
    pub unwatched: Unwatched,
    pub jump_progress: Option<JumpProgress>,
    /// This and `can_redo` are not in the state, which must follow from the events: a game of release 0.1.0 has edits
    /// among its events, and yet starts with nothing to undo.
    #[serde(default)]
    pub can_undo: bool,
    #[serde(default)]
    pub can_redo: bool,
    #[serde(default)]
    pub rule: RuleDetails,
    /// Whether the board comes from the game's file, so that the file's notes are about it.
    #[serde(default)]
    pub is_from_file: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedBoard {
    pub bytes: Payload,
    /// Whether the bytes are those of a run, with its statistics, or of a bare pattern.
    pub is_run: bool,
}

/// A board that is ready to be stored.
pub struct Snapshot {
    pub bytes: Vec<u8>,
    pub is_run: bool,
    pub outcome: Outcome,
    pub rule: Automaton,
}

/// The board that an unfinished jump has reached. The game itself stays where the jump began.
#[derive(Clone, Serialize, Deserialize)]
pub struct JumpProgress {
    pub generation: Decimal<u128>,
    pub board: BlobId,
}

/// Landmarks: boards kept from along the way, so that no past generation is a long computation away.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    /// Each is the board as it was reached, before any edit at that generation.
    pub landmarks: Vec<(Decimal<u128>, BlobId)>,
    thinnings: u32,
    /// Since the last landmark.
    computed: Duration,
}

/// How long the game has played since someone last watched it or gave it a command.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Unwatched {
    since: Millis,
    played: Duration,
}

impl Checkpoint {
    /// For a board with no past.
    pub async fn new(snapshot: Snapshot, context: &Context) -> Result<Self, Problem> {
        let board = SavedBoard::store(snapshot.bytes, snapshot.is_run, context).await?;
        let mut rule = RuleDetails::default();
        rule.change_to(&snapshot.rule, context).await?;
        Ok(Self {
            board,
            outcome: snapshot.outcome,
            history: History::default(),
            unwatched: Unwatched::default(),
            jump_progress: None,
            can_undo: false,
            can_redo: false,
            rule,
            is_from_file: false,
        })
    }

    /// Leaves `rule` as it is. Working that out hashes a rule's whole file, and only a command can change it.
    pub async fn replace_board(&mut self, snapshot: Snapshot, context: &Context) -> Result<(), Problem> {
        self.board = SavedBoard::store(snapshot.bytes, snapshot.is_run, context).await?;
        self.outcome = snapshot.outcome;
        Ok(())
    }

    pub fn blobs(&self) -> impl Iterator<Item = &BlobId> {
        let landmarks = self.history.landmarks.iter().map(|(_, board)| board);
        let jump_progress = self.jump_progress.iter().map(|progress| &progress.board);
        landmarks.chain(jump_progress).chain(self.board.bytes.blob()).chain(&self.rule.file)
    }
}

impl SavedBoard {
    async fn store(bytes: Vec<u8>, is_run: bool, context: &Context) -> Result<Self, Problem> {
        let bytes = match bytes.len() {
            ..=INLINE_BYTES => Payload::Inline(Binary(bytes.into())),
            _ => Payload::Blob(context.store(bytes).await?),
        };
        Ok(Self { bytes, is_run })
    }
}

impl History {
    pub fn add_time(&mut self, computed: Duration) {
        self.computed = self.computed.saturating_add(computed);
    }

    /// Makes `pattern` a landmark, if enough computing has been done since the last one.
    pub async fn add_landmark_if_due(&mut self, pattern: &Universe, context: &Context) -> Result<(), Problem> {
        if self.computed < FIRST_SPACING * 2u32.saturating_pow(self.thinnings) {
            return Ok(());
        }
        let bytes = context.compute(|| pattern.to_bytes()).await;
        let board = context.store(bytes).await?;
        if self.landmarks.len() >= MOST_LANDMARKS {
            self.landmarks = self.landmarks.drain(..).skip(1).step_by(2).collect();
            self.thinnings = self.thinnings.saturating_add(1);
        }
        self.landmarks.push((Decimal(pattern.generation), board));
        self.computed = Duration::ZERO;
        Ok(())
    }
}

impl Unwatched {
    /// Counts time played, and gives the reason to pause if that makes it `most_seconds` or more.
    pub fn add_time(&mut self, played: Duration, most_seconds: u32, context: &Context) -> Option<String> {
        if self.since != context.watched_at {
            *self = Self { since: context.watched_at, played: Duration::ZERO };
        }
        self.played = self.played.saturating_add(played);
        let must_pause = self.played.as_secs() >= most_seconds.into() && !context.pinned;
        must_pause
            .then(|| format!("it has played for {most_seconds} s with nobody watching (WARREN_UNWATCHED_SECONDS)"))
    }
}
