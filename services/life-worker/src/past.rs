//! The board as it was: from the nearest landmark, with the edits that were made since.

use warren_api::life::LifeEvent;
use warren_events::Problem;
use warren_game::{Context, Game, GameError};

use crate::allowance::{Allowance, Room};
use crate::board::Board;
use crate::checkpoint::History;
use crate::model::Life;
use crate::state::State;
use crate::stored_board::StoredBoard;
use crate::timeline::Timeline;

/// The board at a generation since the last reset, with the edits made at that generation.
pub async fn board_at(life: &Life, game: &Game<Life>, generation: u128, context: &Context) -> Result<Board, GameError> {
    check_generation(&game.state, generation)?;
    if generation == game.state.generation.0 {
        let stored = StoredBoard::of_game(life, game, Room::Modest, context).await?;
        return context.compute(|| stored.build()).await;
    }
    let timeline = Timeline::of_game(game, context).await?;
    let mut board = nearest_board(life, game, &timeline, &game.checkpoint.history, generation, context).await?;
    context.compute(|| timeline.play(&mut board, generation)).await?;
    Ok(board)
}

pub fn check_generation(state: &State, generation: u128) -> Result<(), Problem> {
    let first = state.first_generation.0;
    let last = state.generation.0;
    if !(first..=last).contains(&generation) {
        return Err(Problem::bad_input(format!("the game has generations {first} to {last}, not {generation}")));
    }
    Ok(())
}

/// The last landmark up to `generation`, or else the timeline's origin.
pub async fn nearest_board(
    life: &Life,
    game: &Game<Life>,
    timeline: &Timeline,
    history: &History,
    generation: u128,
    context: &Context,
) -> Result<Board, GameError> {
    let landmark = history.landmarks.iter().rfind(|(at, _)| at.0 <= generation);
    let stored = match (landmark, timeline.origin()) {
        (Some((_, blob)), _) => StoredBoard::of_blob(life, blob, &game.state, Room::Generous, context).await?,
        (None, LifeEvent::StartGame(opening)) => {
            StoredBoard::of_opening(life, opening, Room::Generous, context).await?
        }
        (None, reset) => {
            let mut board = Board::empty(0, false, Allowance::reserve(life, 0, Room::Generous, context).await?);
            context.compute(|| board.apply(reset)).await?;
            return Ok(board);
        }
    };
    context.compute(|| stored.build()).await
}
