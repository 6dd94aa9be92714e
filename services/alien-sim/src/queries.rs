//! Maps, fights and moves.

use warren_aliens::{Generator, Invasion, Move};
use warren_api::aliens::{FightsPage, MovesPage, NewMap, Query};
use warren_events::Problem;
use warren_service::{Answer, Context};

use crate::{Aliens, State, cancelled, problem};

const TEXT: &str = "text/plain; charset=utf-8";

pub fn answer(aliens: &Aliens, query: Query, state: Option<State>, context: &Context) -> Result<Answer, Problem> {
    match query {
        Query::Generate(recipe) => generate(aliens, &recipe),
        Query::Layout => Ok(Answer::json(&aliens.map(&context.existing(state)?.map, context)?.layout())),
        Query::Fights(page) => fights(aliens, &context.existing(state)?, page, context),
        Query::Moves(page) => moves(aliens, &context.existing(state)?, page, context),
        Query::Map => match context.existing(state)? {
            State { reports: Some(reports), .. } => Ok(Answer::Stored { media_type: TEXT, blob: reports.map }),
            state => Ok(Answer::new(TEXT, map_text(&aliens.as_told(&state, context)?)?)),
        },
    }
}

pub fn map_text(invasion: &Invasion) -> Result<Vec<u8>, Problem> {
    let mut text = Vec::new();
    invasion.write_map(&mut text).map_err(Problem::internal)?;
    Ok(text)
}

pub fn fight_lines(invasion: &Invasion) -> Vec<u8> {
    let mut lines = Vec::new();
    for fight in invasion.fights_after(0) {
        serde_json::to_writer(&mut lines, &fight).expect("a fight is JSON");
        lines.push(b'\n');
    }
    lines
}

fn fights(aliens: &Aliens, state: &State, page: FightsPage, context: &Context) -> Result<Answer, Problem> {
    let lines = match &state.reports {
        Some(reports) => context.archive.load(&reports.fights)?,
        None => fight_lines(&aliens.as_told(state, context)?).into(),
    };
    let offset = usize::try_from(page.offset).unwrap_or(usize::MAX);
    let wanted: Vec<&[u8]> =
        lines.split_inclusive(|&byte| byte == b'\n').skip(offset).take(page.limit as usize).collect();
    Ok(Answer::new("application/json", [b"[", &wanted.join(&b',')[..], b"]"].concat()))
}

/// Moves are never stored: there can be billions, and playing them again is quicker than reading them would be.
fn moves(aliens: &Aliens, state: &State, page: MovesPage, context: &Context) -> Result<Answer, Problem> {
    let mut invasion = aliens.before_landing(&state.map, state.settings, context)?;
    let is_earlier = |made: &Move| made.round == page.round && made.alien < page.alien;
    let moves = invasion.moves(page.round..state.rounds_told, &context.cancel);
    let wanted = moves.skip_while(|made| made.as_ref().is_ok_and(is_earlier)).take(page.limit as usize);
    Ok(Answer::json(&wanted.collect::<Result<Vec<Move>, _>>().map_err(cancelled)?))
}

fn generate(aliens: &Aliens, recipe: &NewMap) -> Result<Answer, Problem> {
    let generator =
        Generator::new(recipe.side.0, recipe.seed.unwrap_or_default().0, &aliens.limits).map_err(problem)?;
    let mut text = Vec::new();
    generator
        .partial(recipe.partial)
        .missing(recipe.missing)
        .map_err(problem)?
        .write(&mut text)
        .map_err(Problem::internal)?;
    Ok(Answer::new(TEXT, text))
}
