//! The board as it was: from the nearest landmark, with the edits that were made since.

use warren_api::life::{GENERATION, LifeEvent};
use warren_events::Problem;
use warren_game::{Context, Game, GameError};
use warren_host::Reservation;

use crate::allowance::{Allowance, Room};
use crate::board::Board;
use crate::model::Life;
use crate::stored_board::StoredBoard;

/// What has been done to the game since its last reset.
struct Inputs {
    /// `START_GAME`, `RESET` or `RANDOMIZE`.
    origin: Option<LifeEvent>,
    /// Each with its generation.
    edits: Vec<(u128, LifeEvent)>,
    reservation: Reservation,
}

/// The board at a generation since the last reset, with the edits made at that generation.
pub async fn board_at(life: &Life, game: &Game<Life>, generation: u128, context: &Context) -> Result<Board, GameError> {
    let first = game.state.first_generation.0;
    let last = game.state.generation.0;
    if !(first..=last).contains(&generation) {
        return Err(Problem::bad_input(format!("the game has generations {first} to {last}, not {generation}")).into());
    }
    if generation == last {
        let stored = StoredBoard::of_game(life, game, Room::Modest, context).await?;
        return context.compute(|| stored.build()).await;
    }

    let inputs = read_inputs(game, generation, context).await?;
    let landmark = game.checkpoint.history.landmarks.iter().rfind(|(at, _)| at.0 <= generation);
    let mut board = match (landmark, &inputs.origin) {
        (Some((_, blob)), _) => {
            let stored = StoredBoard::of_blob(life, blob, &game.state, Room::Generous, context).await?;
            context.compute(|| stored.build()).await?
        }
        (None, Some(LifeEvent::StartGame(opening))) => {
            let stored = StoredBoard::of_opening(life, opening, Room::Generous, context).await?;
            context.compute(|| stored.build()).await?
        }
        (None, Some(reset)) => {
            let mut board = Board::empty(0, false, Allowance::reserve(life, 0, Room::Generous, context).await?);
            context.compute(|| board.apply(reset)).await?;
            board
        }
        (None, None) => return Err(Problem::conflict("the chain has no START_GAME").into()),
    };
    let from = board.generation();
    let play_forward = || {
        for (at, edit) in inputs.edits.iter().filter(|(at, _)| *at >= from) {
            board.jump(*at)?;
            board.apply(edit)?;
        }
        board.jump(generation)
    };
    context.compute(play_forward).await?;
    Ok(board)
}

/// Leaves out the edits after generation `until`.
async fn read_inputs(game: &Game<Life>, until: u128, context: &Context) -> Result<Inputs, Problem> {
    let reservation = context.host.memory.empty_reservation(context.purpose());
    let mut inputs = Inputs { origin: None, edits: Vec::new(), reservation };
    let mut next_page = Some(0);
    while let Some(from) = next_page.filter(|&from| from <= game.sequence) {
        context.cancel.check()?;
        let (events, next) = context.events(from, Some(GENERATION)).await?;
        next_page = next;
        for event in events.iter().filter(|event| event.sequence <= game.sequence) {
            inputs.add(event.body()?, until)?;
        }
    }
    Ok(inputs)
}

impl Inputs {
    fn add(&mut self, event: LifeEvent, until: u128) -> Result<(), Problem> {
        match &event {
            LifeEvent::StartGame(_) | LifeEvent::Reset { .. } | LifeEvent::Randomize { .. } => {
                self.origin = Some(event);
                self.edits.clear();
            }
            LifeEvent::Cells { generation, edits } if generation.0 <= until => {
                let cell_bytes = [&edits.alive, &edits.dead, &edits.toggle].map(|cells| size_of_val(&cells[..]));
                self.reservation.try_grow(cell_bytes.iter().sum::<usize>() as u64)?;
                self.edits.push((generation.0, event));
            }
            LifeEvent::Change { generation, rule: Some(_), .. } if generation.0 <= until => {
                self.edits.push((generation.0, event));
            }
            _ => {}
        }
        Ok(())
    }
}
