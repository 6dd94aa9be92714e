//! Hands each query to its module, and draws viewports.

use warren_api::life::{LifeQuery, ViewportBitmap, ViewportQuery};
use warren_events::Problem;
use warren_game::{Answer, AnswerWriter, Context, Game, GameError};
use warren_life::{BuiltIn, NamedRule, Notes, Universe, Viewport};

use crate::error::problem;
use crate::model::Life;
use crate::past::board_at;
use crate::{identify, paste, pattern_file, populations, soups_and_objects};

pub async fn answer(
    life: &Life,
    query: LifeQuery,
    game: Option<&Game<Life>>,
    context: &Context,
) -> Result<Answer, GameError> {
    match query {
        LifeQuery::Patterns => Ok(Answer::small_json(&Vec::from_iter(BuiltIn::of_every_rule()))),
        LifeQuery::Rules => Ok(Answer::small_json(&NamedRule::all())),
        LifeQuery::Board(query) => {
            let format = pattern_file::parse_format(query.format.as_deref())?;
            let game = context.existing(game)?;
            let board = board_at(life, game, query.generation.unwrap_or(game.state.generation).0, context).await?;
            let mut export = pattern_file::export(format, &query, &board.allowance)?;
            if export.writes_notes() {
                export.notes = load_notes(game, context).await?;
            }
            context.compute(|| pattern_file::write(board.pattern(), &export, &board.allowance, context)).await
        }
        LifeQuery::Viewport(query) => {
            let game = context.existing(game)?;
            let board = board_at(life, game, query.generation.unwrap_or(game.state.generation).0, context).await?;
            let draw = || AnswerWriter::new(context).json(&viewport(board.pattern(), game.sequence, &query)?);
            Ok(context.compute(draw).await?)
        }
        LifeQuery::IdentifyPattern { settings, file } => identify::pattern(life, settings, file, context).await,
        LifeQuery::IdentifyBoard(query) => identify::board(life, query, context.existing(game)?, context).await,
        LifeQuery::Soup(query) => soups_and_objects::soup(life, query, context).await,
        LifeQuery::Objects(query) => soups_and_objects::objects(life, query, context).await,
        LifeQuery::Preview { settings, file } => paste::preview(life, settings, file, context).await,
        LifeQuery::Populations(query) => populations::answer(life, query, context.existing(game)?, context).await,
    }
}

async fn load_notes(game: &Game<Life>, context: &Context) -> Result<Notes, Problem> {
    match &game.state.notes {
        Some(notes) if game.checkpoint.is_from_file => {
            serde_json::from_slice(&context.load(notes).await?).map_err(Problem::bad_input)
        }
        _ => Ok(Notes::default()),
    }
}

fn viewport(pattern: &Universe, sequence: u64, query: &ViewportQuery) -> Result<ViewportBitmap, Problem> {
    let zoom = query.zoom.unwrap_or(0);
    let view = Viewport { x: query.x.0, y: query.y.0, width: query.width, height: query.height, zoom };
    ViewportBitmap::render(sequence, pattern, view).map_err(problem)
}
