//! Boards as files, pictures and viewports.

use std::time::Duration;

use warren_api::life::{BoardQuery, Query, ViewportImage, ViewportQuery};
use warren_events::{Binary, Problem};
use warren_game::{Answer, AnswerWriter, Context, Game, GameError};
use warren_life::{BuiltIn, Format, Pattern, Rect, Viewport, WriteOptions};

use crate::board::Board;
use crate::error::problem;
use crate::model::Life;
use crate::past::board_at;

pub async fn answer(
    life: &Life,
    query: Query,
    game: Option<&Game<Life>>,
    context: &Context,
) -> Result<Answer, GameError> {
    match query {
        Query::Patterns => Ok(Answer::small_json(&BuiltIn::all())),
        Query::Board(query) => {
            let format = query.format.as_deref().map(str::parse).transpose().map_err(problem)?.unwrap_or_default();
            let game = context.existing(game)?;
            let board = board_at(life, game, query.generation.unwrap_or(game.state.generation).0, context).await?;
            context.compute(|| file(&board, format, &query, context)).await
        }
        Query::Viewport(query) => {
            let game = context.existing(game)?;
            let board = board_at(life, game, query.generation.unwrap_or(game.state.generation).0, context).await?;
            let draw = || AnswerWriter::new(context).json(&viewport(board.pattern(), game.sequence, &query)?);
            Ok(context.compute(draw).await?)
        }
    }
}

fn file(board: &Board, format: Format, query: &BoardQuery, context: &Context) -> Result<Answer, GameError> {
    let pattern = match (query.x, query.y, query.width, query.height) {
        (Some(x), Some(y), Some(width), Some(height)) => {
            &board.pattern().cropped(Rect { x: x.0, y: y.0, width: width.0, height: height.0 })
        }
        (None, None, None, None) => board.pattern(),
        _ => return Err(Problem::bad_input("a viewport needs all of `x`, `y`, `width` and `height`").into()),
    };
    let usual = WriteOptions::default();
    let options = WriteOptions {
        limits: board.allowance.limits,
        scale: query.scale,
        generations: query.generations.map_or(usual.generations, |generations| generations.0),
        frame_interval: query.interval_ms.map_or(usual.frame_interval, |ms| Duration::from_millis(ms.into())),
        engine: board.allowance.engine_options(),
        ..usual
    };
    let mut writer = AnswerWriter::new(context);
    let written = warren_life::write(pattern, format, &options, &mut writer);
    writer.check()?;
    written.map_err(|error| board.allowance.explain(error))?;
    Ok(writer.finish(format.media_type()))
}

fn viewport(pattern: &Pattern, sequence: u64, query: &ViewportQuery) -> Result<ViewportImage, Problem> {
    let zoom = query.zoom.unwrap_or(0);
    let view = Viewport { x: query.x.0, y: query.y.0, width: query.width, height: query.height, zoom };
    let bitmap = view.render(&pattern.cells).map_err(problem)?;
    let [x, y] = [view.x, view.y].map(|cell| (cell >> zoom << zoom).to_string());
    Ok(ViewportImage {
        sequence,
        generation: pattern.generation.to_string(),
        population: pattern.cells.population().to_string(),
        x,
        y,
        width: bitmap.width,
        height: bitmap.height,
        zoom,
        bits: Binary(bitmap.bytes.into()),
    })
}
