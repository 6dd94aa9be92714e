//! Drives a game of Three: prints its moves, and asks a person for theirs.

use anstyle::Style;
use anyhow::anyhow;
use warren_events::GameEvent;
use warren_text::parse_count;
use warren_three::{Kind, Move};

use super::arguments::PlayArgs;
use super::source::{GameState, ThreeSource};
use crate::{ask, terminal};

pub fn present(mut source: impl ThreeSource, start: u32, args: &PlayArgs) -> anyhow::Result<()> {
    let mut last_move = Move::opening(start);
    let score = loop {
        let state = source.play(|event| {
            // The ledger's own events, such as a retry, hold no move.
            let event_move: Option<Move> = if event.is_from_ledger() { None } else { Some(event.body()?) };
            if let Some(event_move) = event_move {
                last_move = event_move;
            }
            print_event(event, event_move, args)
        })?;
        match state {
            GameState::WaitingForPerson => source.make_move(ask_for_addend(&last_move)?)?,
            GameState::Finished(score) => break score,
        }
    };
    if args.json {
        terminal::print_json(&score)?;
    }
    Ok(())
}

fn print_event(event: &GameEvent, event_move: Option<Move>, args: &PlayArgs) -> anyhow::Result<()> {
    if args.events {
        return terminal::print_json(event);
    }
    if !args.json
        && let Some(event_move) = event_move
    {
        let style = if event_move.kind == Kind::EndGame { terminal::GOOD } else { Style::new() };
        terminal::print_line(format_args!("{style}{event_move}{style:#}"))?;
    }
    Ok(())
}

/// Asks a person what to add, until the answer is a legal move.
fn ask_for_addend(last_move: &Move) -> anyhow::Result<i64> {
    let player = last_move.player.opponent();
    let question = format!("You are {player} and have {}. Add -1, 0 or 1:", last_move.move_value);
    ask::until_accepted(&question, |answer| {
        let addend = match answer {
            "+" => 1,
            "-" => -1,
            _ => parse_count(answer).map_err(|_| anyhow!("type -1, 0 or 1"))?,
        };
        last_move.reply_adding(addend)?;
        Ok(addend)
    })
}
