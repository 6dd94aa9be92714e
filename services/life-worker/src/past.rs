//! Going over a game again: to verify its chain, or to show a board as it was.

use serde_json::Value;
use warren_events::{GameEvent, Problem};
use warren_life::Pattern;
use warren_service::{Context, agree};

use crate::board::Board;
use crate::happening::{GENERATION, Happening};
use crate::state::State;
use crate::{Life, problem};

pub fn replay(life: &Life, board: &mut Option<Board>, event: &GameEvent, context: &Context) -> Result<(), Problem> {
    let recorded: Happening = event.body()?;
    let board = match (board, &recorded) {
        (board @ None, Happening::StartGame(opening)) => {
            *board = Some(Board::opened(life, opening, context)?);
            return Ok(());
        }
        (None, _) | (Some(_), Happening::StartGame(_)) => {
            return Err(Problem::bad_input("a chain opens with one START_GAME"));
        }
        (Some(board), _) => board,
    };
    let computed = match &recorded {
        Happening::Generation { generation, .. } => advance_to(board, generation.0)?,
        Happening::Jumped(report) | Happening::EndGame(report) => {
            let generation = report.outcome.generation.parse().map_err(Problem::bad_input)?;
            match board.jump_to {
                // Only a run has an ending, and one that follows a jump shows that the jump had failed.
                Some(to) if report.outcome.ending.is_none() => {
                    board.jump(to)?;
                    if matches!(recorded, Happening::Jumped(_)) {
                        Happening::Jumped(board.report())
                    } else {
                        Happening::EndGame(board.report())
                    }
                }
                _ => advance_to(board, generation)?,
            }
        }
        input => {
            let stated = event.fields.get("generation").unwrap_or(&Value::Null);
            if !stated.is_null() && *stated != board.generation().to_string() {
                return Err(Problem::bad_input(format!("the game was at generation {}", board.generation())));
            }
            return board.apply(input);
        }
    };
    agree(&recorded, &computed)
}

/// A run can end without moving, as when its limit is lowered, and is still asked for a generation then.
fn advance_to(board: &mut Board, generation: u128) -> Result<Happening, Problem> {
    board.advance(generation.saturating_sub(board.generation()).clamp(1, u64::MAX.into()) as u64)
}

/// The board at a generation since the last reset, with the edits made at that generation.
pub fn pattern_at(life: &Life, state: &State, generation: u128, context: &Context) -> Result<Pattern, Problem> {
    let (first, last) = (state.history.first.0, state.generation.0);
    if !(first..=last).contains(&generation) {
        return Err(Problem::bad_input(format!("the game has generations {first} to {last}, not {generation}")));
    }
    if generation == last {
        return Ok(state.board(life, context)?.pattern().clone());
    }
    let (mut origin, mut edits) = (None, Vec::new());
    for event in context.events(0, Some(GENERATION)) {
        match event?.body()? {
            new @ (Happening::StartGame(_) | Happening::Reset { .. } | Happening::Randomize { .. }) => {
                (origin, edits) = (Some(new), vec![])
            }
            other => edits.extend(other.edits_at().filter(|&at| at <= generation).map(|at| (at, other))),
        }
    }
    let landmark = state.history.landmarks.iter().rfind(|(at, _)| at.0 <= generation);
    let mut board = match (landmark, origin) {
        (Some((_, id)), _) => {
            state.board_of(Pattern::from_bytes(&context.archive.load(id)?).map_err(problem)?, life, context)
        }
        (None, Some(Happening::StartGame(opening))) => Board::opened(life, &opening, context)?,
        (None, Some(replacement)) => {
            let mut board = state.board_of(Pattern::default(), life, context);
            board.apply(&replacement)?;
            board
        }
        (None, None) => return Err(Problem::internal("the chain has no START_GAME")),
    };
    let from = board.generation();
    for (at, edit) in edits.iter().filter(|(at, _)| *at >= from) {
        board.jump(*at)?;
        board.apply(edit)?;
    }
    board.jump(generation)?;
    Ok(board.pattern().clone())
}
