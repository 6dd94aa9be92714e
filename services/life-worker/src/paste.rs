//! Turns what a person pastes, in any format, into the RLE that a preview shows and a `PASTE` records.

use warren_api::life::{MOST_PASTED_BYTES, Paste, Pasted, Preview, PreviewPattern};
use warren_events::{Payload, Problem};
use warren_game::{Answer, AnswerWriter, Context, GameError};
use warren_life::{Automaton, Error, Limits, Orientation, PatternFile, Universe};

use crate::allowance::{Allowance, Room};
use crate::model::Life;
use crate::{edits, game_rule, pattern_file};

pub async fn preview(
    life: &Life,
    settings: PreviewPattern,
    file: Option<Payload>,
    context: &Context,
) -> Result<Answer, GameError> {
    let rule = game_rule::requested(settings.rule.as_deref(), &life.rule_folders, context).await?;
    let preview = read(life, file, rule, settings.orientation, context).await?;
    Ok(context.compute(|| AnswerWriter::new(context).json(&preview)).await?)
}

/// Only the file's cells count. They are read under the game's `rule`, and no grid cuts them before they are placed.
pub async fn describe(
    life: &Life,
    paste: Paste,
    file: Option<Payload>,
    rule: &Automaton,
    context: &Context,
) -> Result<Pasted, GameError> {
    let rule = edits::without_grid(rule);
    let rle = read(life, file, Some(rule), paste.orientation, context).await?.rle;
    Ok(Pasted { x: paste.x, y: paste.y, rle, mode: paste.mode.unwrap_or_default(), clear: paste.clear })
}

async fn read(
    life: &Life,
    file: Option<Payload>,
    rule: Option<Automaton>,
    orientation: Option<Orientation>,
    context: &Context,
) -> Result<Preview, GameError> {
    let file = file.ok_or_else(|| Problem::bad_input("give a pattern file as the body, or `pattern`"))?;
    let file = context.unpack(&file).await?;
    let allowance = Allowance::reserve(life, pattern_file::board_bytes(&file), Room::Modest, context).await?;
    let read_and_turn = || {
        let PatternFile { universe: as_read, notes, .. } =
            pattern_file::read(&file, rule, &life.rule_folders, &allowance)?;
        let turned = Universe { cells: as_read.cells.oriented(orientation.unwrap_or_default()), ..as_read.clone() };
        let rle = short_rle(&turned, &allowance)?;
        Ok(Preview::new(&as_read, &turned, rle, pattern_file::title(&notes)))
    };
    context.compute(read_and_turn).await
}

fn short_rle(pattern: &Universe, allowance: &Allowance) -> Result<String, GameError> {
    let limits = Limits { file_bytes: MOST_PASTED_BYTES, ..allowance.limits };
    pattern_file::bare_rle(pattern, limits).map_err(|error| match error {
        Error::Limit(_) if !error.is_memory_limit() => {
            let most = MOST_PASTED_BYTES >> 20;
            Problem::past_limit(format!("a paste is at most {most} MiB of RLE; open this pattern as a new game")).into()
        }
        _ => allowance.explain(error),
    })
}
