//! The two players of the Game of Three. Each is this one [`Three`], sitting in its own seat.

mod posted;
mod table;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use serde_json::Value;
use warren_api::three::{self, Command, NewThree, Query, Seat};
use warren_events::ledger::Decision;
use warren_events::{Draft, GameEvent, Problem};
use warren_service::worker::{self, Role, WorkerArgs};
use warren_service::{Answer, Context, Game, Node, ServiceArgs, Standing};
use warren_three::{Move, Player, RANDOM_STARTS, Refusal, parse_start};

use crate::posted::Posted;
pub use crate::table::Score;
use crate::table::{Table, service_of};

/// One of the two players of the Game of Three: takes turns from its queue and replies.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    service: ServiceArgs,
}

/// The `main` of both binaries.
pub fn main(me: Player) -> ExitCode {
    let matches = Cli::command().name(service_of(me)).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    warren_service::launch(service_of(me), cli.service, async |node| {
        run(node, me, &cli.worker).await;
        Ok(())
    })
}

/// Serves until the node is stopped.
pub async fn run(node: Node, me: Player, args: &WorkerArgs) {
    worker::run(node, Three { me }, Role { service: service_of(me), has_long_turns: false }, args).await;
}

pub struct Three {
    pub me: Player,
}

impl Game for Three {
    const NAME: &'static str = three::GAME;
    type State = Table;
    type Command = Command;
    type Query = Query;
    /// The move before.
    type Replay = Option<Move>;

    fn command(
        &self,
        command: Command,
        game: Option<Standing<Table>>,
        context: &Context,
    ) -> Result<Option<Decision>, Problem> {
        let table = game.map(|game| game.state);
        match command {
            Command::Create(settings) => create(settings).map(Some),
            Command::Move(chosen) => person_moves(context.existing(table)?, chosen.add).map(Some),
            Command::Reply(event) => self.reply(Posted::read(event)?, table, context),
        }
    }

    fn turn(&self, mut table: Table, _: &Context) -> Result<Decision, Problem> {
        let reply = table.play(table.last.reply().map_err(refused)?);
        Ok(table.decision(vec![reply]))
    }

    fn query(
        &self,
        Query::ReplyTo(event): Query,
        _: Option<Standing<Table>>,
        context: &Context,
    ) -> Result<Answer, Problem> {
        let events: Vec<GameEvent> = context.events(0, None).collect::<Result<_, _>>()?;
        let place =
            Posted::read(event)?.place_in(&events).ok_or_else(|| Problem::conflict("that move is not in the game"))?;
        // Nothing follows an END_GAME, which is its own answer.
        Ok(Answer::json(events.get(place + 1).unwrap_or(&events[place])))
    }

    fn replay(&self, last: &mut Option<Move>, event: &GameEvent, _: &Context) -> Result<(), Problem> {
        let made: Move = event.body()?;
        match last.replace(made) {
            Some(last) if made.previous_move_value == 0 => Err(Refusal::WrongPrevious(last.move_value)),
            Some(last) => last.accept(&made).map(drop),
            None => made.check_alone(),
        }
        .map_err(refused)
    }
}

fn create(settings: NewThree) -> Result<Decision, Problem> {
    let start = match settings.value {
        None => rand::random_range(RANDOM_STARTS),
        Some(Value::String(text)) => parse_start(&text).map_err(refused)?,
        Some(number) => parse_start(&number.to_string()).map_err(refused)?,
    };
    let seats = [settings.player1.unwrap_or_default(), settings.player2.unwrap_or_default()];
    let mut table = Table::new(Move::opening(start), seats);
    let mut events = vec![Draft::of(&table.last)];
    if start == 1 && table.seat(Player::Two) == Seat::Manual {
        // There is nothing for a person to choose.
        events.push(table.play(table.last.reply().map_err(refused)?));
    }
    Ok(table.decision(events))
}

fn person_moves(mut table: Table, addend: i64) -> Result<Decision, Problem> {
    let player = table.last.reply().map_err(refused)?.player;
    if table.seat(player) == Seat::Auto {
        return Err(Problem::conflict(format!("it is the turn of {player}, which moves by itself")));
    }
    let event = table.play(table.last.reply_adding(addend).map_err(refused)?);
    Ok(table.decision(vec![event]))
}

impl Three {
    /// Records the opponent's move if it is new, and ours if we have not made it yet.
    fn reply(&self, posted: Posted, table: Option<Table>, context: &Context) -> Result<Option<Decision>, Problem> {
        if posted.made.player == self.me {
            let (me, opponent) = (self.me, service_of(self.me.opponent()));
            return Err(Problem::bad_input(format!("this is a move of {me}: post it to /{opponent}")));
        }
        let (mut table, mut events) = match table {
            None => {
                posted.made.check_alone().map_err(refused)?;
                (Table::new(posted.made, [Seat::Asked; 2]), vec![posted.draft(posted.made)])
            }
            Some(mut table) => {
                let recorded: Vec<GameEvent> = context.events(0, None).collect::<Result<_, _>>()?;
                match posted.place_in(&recorded) {
                    Some(place) if place + 1 < recorded.len() => return Ok(None),
                    Some(_) => (table, vec![]),
                    None => {
                        let made = table.last.accept(&posted.made).map_err(refused)?;
                        posted.check_id_is_new(&recorded)?;
                        table.play(made);
                        (table, vec![posted.draft(made)])
                    }
                }
            }
        };
        if let Ok(reply) = table.last.reply() {
            if table.seat(self.me) == Seat::Manual {
                return Err(Problem::conflict(format!("a person plays {} in this game", self.me)));
            }
            events.push(table.play(reply));
        }
        Ok((!events.is_empty()).then(|| table.decision(events)))
    }
}

fn refused(refusal: Refusal) -> Problem {
    match refusal {
        Refusal::Ended | Refusal::NotYourTurn(_) => Problem::conflict(refusal),
        _ => Problem::bad_input(refusal),
    }
}
