//! `warren three`: play the Game of Three, here or on a server, with a seat for a person.

use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::{Args, Subcommand, ValueEnum};
use serde_json::json;
use uuid::Uuid;
use warren_api::three::{GAME, NewThree, PersonsMove};
use warren_events::{Draft, GameEvent, Status, time};
use warren_player::Score;
use warren_three::{Kind, Move, Player, RANDOM_STARTS, parse_start};

use crate::server::{Server, ServerArgs};
use crate::{ask, terminal};

const EXAMPLES: &str = "\
Examples:
  warren three play 56
  warren three play --player2 manual                Take a seat yourself
  warren three play 0x38 --events | warren verify -
  warren three play --server http://127.0.0.1:8080";

#[derive(Subcommand)]
pub enum Command {
    /// Add -1, 0 or 1 and divide by three, in turn. Whoever reaches 1 wins
    #[command(after_help = EXAMPLES)]
    Play(PlayArgs),
}

#[derive(Args)]
pub struct PlayArgs {
    /// The start, from 1 to 2147483646, in decimal or hex [default: random]
    #[arg(value_parser = parse_start, allow_negative_numbers = true)]
    value: Option<u32>,
    /// Who makes the moves of player 1, after the start
    #[arg(long, value_name = "SEAT", default_value = "auto")]
    player1: Seat,
    /// Who makes the moves of player 2
    #[arg(long, value_name = "SEAT", default_value = "auto")]
    player2: Seat,
    /// Print the events, as JSON lines
    #[arg(long, conflicts_with = "json")]
    events: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Seat {
    /// The program
    Auto,
    /// You
    Manual,
}

impl From<Seat> for warren_api::three::Seat {
    fn from(seat: Seat) -> Self {
        if seat == Seat::Auto { Self::Auto } else { Self::Manual }
    }
}

pub fn run(Command::Play(args): Command) -> anyhow::Result<ExitCode> {
    let start = args.value.unwrap_or_else(|| rand::random_range(RANDOM_STARTS));
    let score = match args.server.named()? {
        Some(server) => play_on(&server, start, &args)?,
        None => play_here(start, &args)?,
    };
    if args.json {
        terminal::print_json(&score)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn play_here(start: u32, args: &PlayArgs) -> anyhow::Result<Score> {
    let (game_id, mut last_id) = (Uuid::now_v7(), Uuid::nil());
    let (mut made, mut previous) = (Move::opening(start), None);
    loop {
        let event = Draft::of(&made).seal((GAME, game_id), previous.as_ref(), &mut last_id, time::now());
        show(&event, args)?;
        let Ok(reply) = made.reply() else { return Ok(Score::new(start, event.sequence as u32, made)) };
        let seat = if reply.player == Player::One { args.player1 } else { args.player2 };
        // After a start of 1 there is nothing to choose.
        made = if seat == Seat::Manual && made.move_value > 1 { made.reply_adding(choose(&made)?)? } else { reply };
        previous = Some(event);
    }
}

fn play_on(server: &Server, start: u32, args: &PlayArgs) -> anyhow::Result<Score> {
    let (player1, player2) = (Some(args.player1.into()), Some(args.player2.into()));
    let mut summary =
        server.create(server.post("/three").json(&NewThree { value: Some(json!(start)), player1, player2 }))?;
    let (id, mut last, mut unseen) = (summary.game_id, Move::opening(start), String::new());
    loop {
        summary = server.until_at_rest(summary, || Ok(ControlFlow::Continue(())))?;
        for event in server.items(format!("/games/{id}/events{unseen}")) {
            let event: GameEvent = event?;
            (last, unseen) = (show(&event, args)?.unwrap_or(last), format!("?after={}", event.sequence));
        }
        if summary.status == Status::Finished {
            return serde_json::from_value(summary.result).context("cannot read the game's result");
        }
        summary = server.json(server.post(&format!("/three/{id}/moves")).json(&PersonsMove { add: choose(&last)? }))?;
    }
}

/// Prints an event as the flags ask, and gives its move. The ledger's own events have none.
fn show(event: &GameEvent, args: &PlayArgs) -> anyhow::Result<Option<Move>> {
    let made: Option<Move> = (!event.is_from_ledger()).then(|| event.body()).transpose()?;
    if args.events {
        terminal::print_json(event)?;
    } else if let Some(made) = made.filter(|_| !args.json) {
        let style = if made.kind == Kind::EndGame { terminal::GOOD } else { anstyle::Style::new() };
        terminal::print_line(format_args!("{style}{made}{style:#}"))?;
    }
    Ok(made)
}

/// Asks a person what to add, until the answer is legal.
fn choose(last: &Move) -> anyhow::Result<i64> {
    let question = format!("You are {} and have {}. Add -1, 0 or 1:", last.player.opponent(), last.move_value);
    ask::until_accepted(&question, |answer| {
        let addend = answer.parse().map_err(|_| anyhow!("type -1, 0 or 1"))?;
        last.reply_adding(addend)?;
        Ok(addend)
    })
}
