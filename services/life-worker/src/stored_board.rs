//! Getting a board into memory. Fetching it waits for the ledger and for memory, and building it takes a thread, so
//! those are two steps.

use bytes::Bytes;
use warren_api::life::{Opening, Origin, Soup};
use warren_events::{BlobId, Problem};
use warren_game::{Context, Game, GameError};

use crate::allowance::{Allowance, Room};
use crate::board::Board;
use crate::model::Life;
use crate::state::State;
use crate::{game_rule, soup};

pub struct StoredBoard {
    source: Source,
    empty_board: Board,
}

enum Source {
    /// The checkpoint, and the generation to run it forward to.
    Checkpoint {
        bytes: Bytes,
        is_run: bool,
        generation: u128,
    },
    Pattern(Bytes),
    Soup {
        soup: Soup,
        rule: String,
        rule_file: Option<String>,
    },
}

impl StoredBoard {
    /// The board as it is now.
    pub async fn of_game(life: &Life, game: &Game<Life>, room: Room, context: &Context) -> Result<Self, Problem> {
        let saved = &game.checkpoint.board;
        let bytes = context.unpack(&saved.bytes).await?;
        let source = Source::Checkpoint { bytes, is_run: saved.is_run, generation: game.state.generation.0 };
        Self::new(life, source, game.state.limit.0, game.state.endless, room, context).await
    }

    /// The game's first board.
    pub async fn of_opening(life: &Life, opening: &Opening, room: Room, context: &Context) -> Result<Self, Problem> {
        let source = match &opening.origin {
            Origin::File { board } => Source::Pattern(context.load(board).await?),
            Origin::Random(soup) => {
                Source::Soup { soup: soup.clone(), rule: opening.rule.clone(), rule_file: opening.rule_file.clone() }
            }
        };
        Self::new(life, source, opening.generations.0, opening.endless, room, context).await
    }

    /// A landmark, or the board that a jump has reached.
    pub async fn of_blob(
        life: &Life,
        blob: &BlobId,
        state: &State,
        room: Room,
        context: &Context,
    ) -> Result<Self, Problem> {
        let source = Source::Pattern(context.load(blob).await?);
        Self::new(life, source, state.limit.0, state.endless, room, context).await
    }

    /// Call it within [`Context::compute`].
    pub fn build(self) -> Result<Board, GameError> {
        let mut board = self.empty_board;
        match self.source {
            Source::Checkpoint { bytes, is_run, generation } => {
                board.restore(&bytes, is_run)?;
                run_forward(&mut board, generation)?;
            }
            Source::Pattern(bytes) => board.restore(&bytes, false)?,
            Source::Soup { soup, rule, rule_file } => {
                board.set_soup(&soup, &game_rule::recorded(&rule, rule_file.as_deref())?)?
            }
        }
        Ok(board)
    }

    async fn new(
        life: &Life,
        source: Source,
        limit: u64,
        endless: bool,
        room: Room,
        context: &Context,
    ) -> Result<Self, Problem> {
        let board_bytes = match &source {
            Source::Checkpoint { bytes, .. } | Source::Pattern(bytes) => bytes.len() as u64,
            Source::Soup { soup, .. } => soup::memory_bytes(soup),
        };
        let allowance = Allowance::reserve(life, board_bytes, room, context).await?;
        Ok(Self { source, empty_board: Board::empty(limit, endless, allowance) })
    }
}

fn run_forward(board: &mut Board, generation: u128) -> Result<(), GameError> {
    let saved_at = board.generation();
    let behind = generation.checked_sub(saved_at).and_then(|behind| u64::try_from(behind).ok());
    if let Some(behind @ 1..) = behind {
        board.advance(behind)?;
    }
    if board.generation() != generation {
        let detail = format!("the saved board is of generation {saved_at}, and does not lead to {generation}");
        return Err(Problem::conflict(detail).into());
    }
    Ok(())
}
