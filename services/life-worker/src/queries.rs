//! Boards as files, pictures and viewports.

use std::time::Duration;

use warren_api::Decimal;
use warren_api::life::{BoardQuery, Query, ViewportImage, ViewportQuery};
use warren_events::{Binary, Problem};
use warren_life::{BuiltIn, Format, Pattern, Rect, Viewport, WriteOptions};
use warren_service::{Answer, Context, Standing};

use crate::past::pattern_at;
use crate::state::State;
use crate::{Life, problem};

pub fn answer(life: &Life, query: Query, game: Option<Standing<State>>, context: &Context) -> Result<Answer, Problem> {
    let at = |generation: Option<Decimal<u128>>| {
        let Standing { state, summary } = context.existing(game)?;
        let pattern = pattern_at(life, &state, generation.unwrap_or(state.generation).0, context)?;
        Ok::<_, Problem>((pattern, summary.sequence))
    };
    match query {
        Query::Patterns => Ok(Answer::json(&BuiltIn::all())),
        Query::Board(query) => {
            let format = query.format.as_deref().map(str::parse).transpose().map_err(problem)?.unwrap_or_default();
            file(life, at(query.generation)?.0, format, &query, context)
        }
        Query::Viewport(query) => {
            let (pattern, sequence) = at(query.generation)?;
            viewport(&pattern, sequence, &query)
        }
    }
}

fn file(
    life: &Life,
    pattern: Pattern,
    format: Format,
    query: &BoardQuery,
    context: &Context,
) -> Result<Answer, Problem> {
    let pattern = match (query.x, query.y, query.width, query.height) {
        (Some(x), Some(y), Some(width), Some(height)) => {
            pattern.cropped(Rect { x: x.0, y: y.0, width: width.0, height: height.0 })
        }
        (None, None, None, None) => pattern,
        _ => return Err(Problem::bad_input("a viewport needs all of `x`, `y`, `width` and `height`")),
    };
    let usual = WriteOptions::default();
    let options = WriteOptions {
        limits: life.limits,
        scale: query.scale,
        generations: query.generations.map_or(usual.generations, |generations| generations.0),
        frame_interval: query.interval_ms.map_or(usual.frame_interval, |ms| Duration::from_millis(ms.into())),
        engine: life.options(context),
        ..usual
    };
    let mut bytes = Vec::new();
    warren_life::write(&pattern, format, &options, &mut bytes).map_err(problem)?;
    Ok(Answer::new(format.media_type(), bytes))
}

fn viewport(pattern: &Pattern, sequence: u64, query: &ViewportQuery) -> Result<Answer, Problem> {
    let zoom = query.zoom.unwrap_or(0);
    let view = Viewport { x: query.x.0, y: query.y.0, width: query.width, height: query.height, zoom };
    let bitmap = view.render(&pattern.cells).map_err(problem)?;
    let [x, y] = [view.x, view.y].map(|cell| (cell >> zoom << zoom).to_string());
    Ok(Answer::json(&ViewportImage {
        sequence,
        generation: pattern.generation.to_string(),
        population: pattern.cells.population().to_string(),
        x,
        y,
        width: bitmap.width,
        height: bitmap.height,
        zoom,
        bits: Binary(bitmap.bytes.into()),
    }))
}
