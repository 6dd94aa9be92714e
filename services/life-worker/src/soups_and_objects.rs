//! The soups and the objects that a census names, as patterns. Neither needs the census itself.

use warren_api::life::{BoardRequest, ObjectCells, ObjectsQuery, SoupQuery};
use warren_events::{Problem, excerpt};
use warren_game::{Answer, AnswerWriter, Context, GameError};
use warren_life::{Error, PatternFile, Soups};

use crate::allowance::{Allowance, Room};
use crate::error::problem;
use crate::model::Life;
use crate::{game_rule, pattern_file};

/// Other apgcodes, such as `ov_s1234`, only name a kind of object.
const PREFIXES_WITH_CELLS: [&str; 3] = ["xs", "xp", "xq"];

pub async fn soup(life: &Life, query: SoupQuery, context: &Context) -> Result<Answer, GameError> {
    let format = pattern_file::parse_format(query.format.as_deref())?;
    let rule = game_rule::requested(query.rule.as_deref(), &life.rule_folders, context).await?.unwrap_or_default();
    let soups = Soups::new(&query.seed, rule, query.symmetry.unwrap_or_default()).map_err(problem)?;
    let allowance = Allowance::reserve(life, 0, Room::Modest, context).await?;
    let export = pattern_file::export(format, &BoardRequest::default(), &allowance)?;
    context.compute(|| pattern_file::write(&soups.soup(query.index.0), &export, &allowance, context)).await
}

pub async fn objects(life: &Life, query: ObjectsQuery, context: &Context) -> Result<Answer, GameError> {
    let apgcodes: Vec<&str> = query.apgcodes.split(',').map(str::trim).filter(|code| !code.is_empty()).collect();
    let most = ObjectsQuery::MOST_APGCODES;
    if apgcodes.len() > most {
        return Err(Problem::past_limit(format!("ask for at most {most} apgcodes, not {}", apgcodes.len())).into());
    }
    let allowance = Allowance::reserve(life, 0, Room::Modest, context).await?;
    let read_all = || {
        let objects: Result<Vec<_>, _> = apgcodes.iter().map(|apgcode| object(apgcode, &allowance)).collect();
        Ok(AnswerWriter::new(context).json(&objects?)?)
    };
    context.compute(read_all).await
}

fn object(apgcode: &str, allowance: &Allowance) -> Result<ObjectCells, GameError> {
    if !PREFIXES_WITH_CELLS.iter().any(|prefix| apgcode.starts_with(prefix)) {
        return Ok(ObjectCells::new(apgcode.into(), None));
    }
    match rle_without_header(apgcode, allowance) {
        Ok(rle) => Ok(ObjectCells::new(apgcode.into(), Some(rle))),
        Err(error @ (Error::Cancelled | Error::Limit(_))) => Err(allowance.explain(error)),
        Err(error) => Err(Problem::bad_input(format!("`{}` is not an apgcode: {error}", excerpt(apgcode, 60))).into()),
    }
}

fn rle_without_header(apgcode: &str, allowance: &Allowance) -> Result<String, Error> {
    let line = format!("{apgcode}\n");
    let pattern = PatternFile::read(line.as_bytes(), &allowance.read_options(None))?.universe;
    pattern_file::bare_rle(&pattern, allowance.limits)
}
