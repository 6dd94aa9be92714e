//! Answers queries for maps, layouts, fights and moves. Nothing here is stored.

use serde_json::value::RawValue;
use warren_aliens::{Fight, Generator, Map, Move};
use warren_api::Page;
use warren_api::aliens::{FightsPage, MovesPage, NewMap, Query};
use warren_events::{BlobId, Problem};
use warren_game::{Answer, AnswerWriter, Context, Game};

use crate::load::{LoadedInvasion, Loader, play_until};
use crate::model::Aliens;
use crate::state::End;
use crate::{error, reports};

pub const TEXT: &str = "text/plain; charset=utf-8";
/// Beside the map itself.
const LAYOUT_BYTES_PER_CITY: u64 = 100;
/// A move between two cities with the longest names.
const BYTES_PER_MOVE: u64 = 600;

pub async fn answer(
    aliens: &Aliens,
    query: Query,
    game: Option<&Game<Aliens>>,
    context: &Context,
) -> Result<Answer, Problem> {
    let loader = Loader { threads: aliens.threads, context };
    match query {
        Query::Generate(recipe) => generate(aliens, &recipe, context).await,
        Query::Map => surviving_map(context.existing(game)?, loader).await,
        Query::Layout => layout(&loader.stored_map(&context.existing(game)?.state.map).await?.map, context).await,
        Query::Fights(page) => fights(context.existing(game)?, page, loader).await,
        Query::Moves(page) => moves(context.existing(game)?, page, loader).await,
    }
}

async fn generate(aliens: &Aliens, recipe: &NewMap, context: &Context) -> Result<Answer, Problem> {
    let problem = |error| error::from_engine(error, &context.cancel);
    let seed = recipe.seed.unwrap_or_default().0;
    let generator = Generator::new(recipe.side.0, seed, &aliens.limits).map_err(problem)?;
    let generator = generator.partial(recipe.partial).missing(recipe.missing).map_err(problem)?;
    Answer::written(TEXT, context, |writer| generator.write(writer)).await
}

async fn surviving_map(game: &Game<Aliens>, loader: Loader<'_>) -> Result<Answer, Problem> {
    if let Some(End::PlayedOut { map }) = &game.state.ending {
        return Ok(Answer::Stored { media_type: TEXT, blob: map.clone() });
    }
    let loaded = invasion_as_told(game, loader).await?;
    Answer::written(TEXT, loader.context, |writer| loaded.invasion.write_map(writer)).await
}

pub async fn layout(map: &Map, context: &Context) -> Result<Answer, Problem> {
    let _memory = context.reserve(LAYOUT_BYTES_PER_CITY * u64::from(map.cities())).await?;
    let write_layout = || {
        let layout = map.layout_cancellable(context.cancel.flag()).map_err(|_| context.cancel.problem())?;
        AnswerWriter::new(context).json(&layout)
    };
    context.compute(write_layout).await
}

async fn fights(game: &Game<Aliens>, page: FightsPage, loader: Loader<'_>) -> Result<Answer, Problem> {
    let context = loader.context;
    // No invasion has that many fights, so a larger offset gives the same empty page.
    let offset = u32::try_from(page.offset).unwrap_or(u32::MAX);
    if let Some(file) = &game.checkpoint.fights {
        return stored_fights(file, offset, page.limit, context).await;
    }
    let loaded = invasion_as_told(game, loader).await?;
    let write_page = || {
        let fights: Vec<Fight> = loaded.invasion.fights_after(offset).take(items_to_read(page.limit)).collect();
        AnswerWriter::new(context).json(&Page::new(fights, page.limit))
    };
    context.compute(write_page).await
}

async fn stored_fights(file: &BlobId, offset: u32, limit: u32, context: &Context) -> Result<Answer, Problem> {
    let file = context.load(file).await?;
    let write_page = || {
        let lines = reports::split_lines(&file).skip(offset as usize).take(items_to_read(limit));
        let fights: Result<Vec<&RawValue>, _> = lines.map(serde_json::from_slice).collect();
        let damaged = |cause| Problem::conflict(format!("the fights of game {} are damaged: {cause}", context.game_id));
        AnswerWriter::new(context).json(&Page::new(fights.map_err(damaged)?, limit))
    };
    context.compute(write_page).await
}

/// Moves are never stored: there can be billions, and playing them again is quicker than reading them would be.
async fn moves(game: &Game<Aliens>, page: MovesPage, loader: Loader<'_>) -> Result<Answer, Problem> {
    let context = loader.context;
    let count = items_to_read(page.limit);
    let _memory = context.reserve(BYTES_PER_MOVE * count as u64).await?;
    let mut loaded = loader.at_or_before(page.round, &game.state, game.checkpoint.saved.as_ref()).await?;
    let write_page = || {
        let is_before_page = |played: &Move| played.round == page.round && played.alien < page.alien;
        let moves = loaded.invasion.moves(page.round..game.state.rounds_told, context.cancel.flag());
        let moves = moves.skip_while(|played| played.as_ref().is_ok_and(is_before_page));
        let moves: Vec<Move> = moves.take(count).collect::<Result<_, _>>().map_err(|_| context.cancel.problem())?;
        AnswerWriter::new(context).json(&Page::new(moves, page.limit))
    };
    context.compute(write_page).await
}

/// The invasion as far as its events have told.
async fn invasion_as_told(game: &Game<Aliens>, loader: Loader<'_>) -> Result<LoadedInvasion, Problem> {
    let context = loader.context;
    let round = game.state.rounds_told;
    let mut loaded = loader.at_or_before(round, &game.state, game.checkpoint.saved.as_ref()).await?;
    context.compute(|| play_until(&mut loaded.invasion, round, &context.cancel)).await?;
    Ok(loaded)
}

/// A page's own items, and the first of the next page.
fn items_to_read(limit: u32) -> usize {
    (limit as usize).saturating_add(1)
}
