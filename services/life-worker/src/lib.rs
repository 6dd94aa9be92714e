//! The Game of Life as a service. A command or a turn becomes a [`Happening`](happening::Happening), and one function
//! applies that to the [`Board`](board::Board), both when it first happens and when the chain is replayed.

mod board;
mod classic;
mod commands;
mod controls;
mod happening;
mod past;
mod queries;
mod state;
mod turns;

use clap::Args;
use warren_api::life::{Command, GAME, Query, SERVICE};
use warren_events::ledger::Decision;
use warren_events::{GameEvent, Problem};
use warren_life::{Limits, Options};
use warren_service::worker::{self, Role, WorkerArgs};
use warren_service::{Answer, Client, Context, Game, Node, Standing};

pub use crate::classic::DefaultGameArgs;

const MIB: u64 = 1 << 20;

#[derive(Args, Clone)]
pub struct LifeArgs {
    /// Memory for one board, and as much again for the engine that works on it
    #[arg(long, env = "WARREN_LIFE_MEMORY_MB", default_value_t = 2_048, value_name = "MIB")]
    pub life_memory_mb: u32,
    /// The largest pattern file to read (after decompression) or write
    #[arg(long, env = "WARREN_MAX_PATTERN_MB", default_value_t = 1_024, value_name = "MIB")]
    pub max_pattern_mb: u32,
    /// A game pauses when it has played for this long with nobody watching
    #[arg(long, env = "WARREN_UNWATCHED_SECONDS", default_value_t = 600, value_name = "SECONDS")]
    pub unwatched_seconds: u32,
    #[command(flatten)]
    pub default_game: DefaultGameArgs,
}

pub struct Life {
    limits: Limits,
    threads: usize,
    unwatched_seconds: u32,
    /// Absent where chains are only replayed.
    classic: Option<classic::Setup>,
}

/// Serves until the node is stopped.
pub async fn run(node: Node, args: &LifeArgs, worker_args: &WorkerArgs) -> anyhow::Result<()> {
    let client = Client::new(node.clone());
    let life = Life {
        limits: Limits {
            memory_bytes: u64::from(args.life_memory_mb) * MIB,
            file_bytes: u64::from(args.max_pattern_mb) * MIB,
        },
        threads: worker_args.threads,
        unwatched_seconds: args.unwatched_seconds,
        classic: Some(classic::Setup::new(&args.default_game, &node)?),
    };
    let role = Role { service: SERVICE, has_long_turns: true };
    tokio::join!(worker::run(node, life, role, worker_args), classic::serve(&client));
    Ok(())
}

impl Life {
    /// For verifying a chain with no service running.
    pub fn offline() -> Self {
        Self { limits: Limits::default(), threads: 0, unwatched_seconds: 0, classic: None }
    }

    fn options(&self, context: &Context) -> Options {
        Options { threads: self.threads, memory_bytes: self.limits.memory_bytes, cancel: context.cancel.clone() }
    }
}

impl Game for Life {
    const NAME: &'static str = GAME;
    type State = state::State;
    type Command = Command;
    type Query = Query;
    type Replay = Option<board::Board>;

    fn command(
        &self,
        command: Command,
        game: Option<Standing<Self::State>>,
        context: &Context,
    ) -> Result<Option<Decision>, Problem> {
        commands::decide(self, command, game, context)
    }

    fn turn(&self, state: Self::State, context: &Context) -> Result<Decision, Problem> {
        turns::play(self, state, context)
    }

    fn query(&self, query: Query, game: Option<Standing<Self::State>>, context: &Context) -> Result<Answer, Problem> {
        queries::answer(self, query, game, context)
    }

    fn replay(&self, board: &mut Self::Replay, event: &GameEvent, context: &Context) -> Result<(), Problem> {
        past::replay(self, board, event, context)
    }
}

/// What the rules' errors mean to whoever asked.
fn problem(error: impl Into<warren_life::Error>) -> Problem {
    match error.into() {
        warren_life::Error::Cancelled => Problem::interrupted(),
        limit @ warren_life::Error::Limit(_) => Problem::past_limit(limit),
        other => Problem::bad_input(other),
    }
}
