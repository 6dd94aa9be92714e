//! Undo, redo and rewind. Each computes an earlier board again, and adds an event that says which.

use warren_api::life::LifeEvent;
use warren_events::{Problem, Status};
use warren_game::{Context, Decision, Game, GameError};

use crate::checkpoint::Checkpoint;
use crate::model::Life;
use crate::past::{check_generation, nearest_board};
use crate::timeline::{Timeline, Travel};

pub async fn undo(life: &Life, game: &Game<Life>, context: &Context) -> Result<Decision<Life>, GameError> {
    if !game.checkpoint.can_undo {
        return Err(Problem::conflict("there is nothing to undo").into());
    }
    restore(life, game, Timeline::of_game(game, context).await?, Travel::Undo, context).await
}

pub async fn redo(life: &Life, game: &Game<Life>, context: &Context) -> Result<Decision<Life>, GameError> {
    restore(life, game, Timeline::of_game(game, context).await?, Travel::Redo, context).await
}

/// To `generation`, or else to the last edit. `None` if the game is paused there already.
pub async fn rewind(
    life: &Life,
    game: &Game<Life>,
    generation: Option<u128>,
    context: &Context,
) -> Result<Option<Decision<Life>>, GameError> {
    let timeline = Timeline::of_game(game, context).await?;
    let generation = generation.unwrap_or(timeline.generation_of_last_edit().max(game.state.first_generation.0));
    check_generation(&game.state, generation)?;
    if generation == game.state.generation.0 && game.status == Status::Paused {
        return Ok(None);
    }
    restore(life, game, timeline, Travel::RewindTo(generation), context).await.map(Some)
}

async fn restore(
    life: &Life,
    game: &Game<Life>,
    mut timeline: Timeline,
    travel: Travel,
    context: &Context,
) -> Result<Decision<Life>, GameError> {
    let from = game.state.generation.0;
    let arrival = timeline.travel(travel, from)?;
    let mut history = game.checkpoint.history.clone();
    history.landmarks.retain(|(generation, _)| arrival.keeps_landmark(generation.0));

    let mut board = nearest_board(life, game, &timeline, &history, arrival.generation, context).await?;
    // No landmark is kept across a change of origin, so `board` is then the new origin's first.
    let first_generation = if arrival.has_same_origin() { game.state.first_generation.0 } else { board.generation() };
    let play = || {
        timeline.play(&mut board, arrival.generation)?;
        Ok::<_, GameError>((board.restored(from, first_generation), board.snapshot()))
    };
    let (restored, snapshot) = context.compute(play).await?;

    let mut checkpoint = Checkpoint::new(snapshot, context).await?;
    checkpoint.history = history;
    checkpoint.is_from_file = matches!(timeline.origin(), LifeEvent::StartGame(_)) && game.state.input.is_some();
    checkpoint.can_undo = timeline.can_undo();
    checkpoint.can_redo = timeline.can_redo();
    let event = match travel {
        Travel::Undo => LifeEvent::Undo(restored),
        Travel::Redo => LifeEvent::Redo(restored),
        Travel::RewindTo(_) => LifeEvent::Rewind(restored),
    };
    Ok(Decision { events: vec![event], checkpoint })
}
