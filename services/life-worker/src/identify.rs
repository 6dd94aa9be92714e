//! Saying what a pattern, or a game's board, is or becomes.

use warren_api::Decimal;
use warren_api::life::{IdentifyBoard, IdentifyPattern};
use warren_events::{Payload, Problem};
use warren_game::{Answer, AnswerWriter, Context, Game, GameError};
use warren_life::{Identity, Universe};

use crate::allowance::{Allowance, Room};
use crate::model::Life;
use crate::past::board_at;
use crate::{game_rule, pattern_file};

pub async fn pattern(
    life: &Life,
    settings: IdentifyPattern,
    file: Option<Payload>,
    context: &Context,
) -> Result<Answer, GameError> {
    let budget = check_budget(settings.generations)?;
    let rule = game_rule::requested(settings.rule.as_deref(), &life.rule_folders, context).await?;
    let file = file.ok_or_else(|| Problem::bad_input("give a pattern file as the body, or `pattern`"))?;
    let file = context.unpack(&file).await?;
    let allowance = Allowance::reserve(life, pattern_file::board_bytes(&file), Room::Modest, context).await?;
    let read = || pattern_file::read(&file, rule, &life.rule_folders, &allowance);
    context.compute(|| identify(&read()?.universe, budget, &allowance, context)).await
}

pub async fn board(
    life: &Life,
    query: IdentifyBoard,
    game: &Game<Life>,
    context: &Context,
) -> Result<Answer, GameError> {
    let budget = check_budget(query.generations)?;
    let board = board_at(life, game, query.generation.unwrap_or(game.state.generation).0, context).await?;
    context.compute(|| identify(board.pattern(), budget, &board.allowance, context)).await
}

fn check_budget(generations: Option<Decimal<u64>>) -> Result<u64, Problem> {
    let budget = generations.map_or(Identity::DEFAULT_GENERATIONS, |generations| generations.0);
    let most = Identity::MAX_GENERATIONS;
    if !(1..=most).contains(&budget) {
        return Err(Problem::bad_input(format!("`generations` is from 1 to {most}, not {budget}")));
    }
    Ok(budget)
}

fn identify(pattern: &Universe, budget: u64, allowance: &Allowance, context: &Context) -> Result<Answer, GameError> {
    let identity = warren_life::identify(pattern, budget, &allowance.engine_options());
    let identity = identity.map_err(|error| allowance.explain(error))?;
    Ok(AnswerWriter::new(context).json(&identity)?)
}
