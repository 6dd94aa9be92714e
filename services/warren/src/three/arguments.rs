//! The flags of `warren three`, and their help.

use clap::{Args, Subcommand, ValueEnum};
use warren_api::{FORMAT, three as api};
use warren_three::parse_start;

use crate::flags::count_in;
use crate::server::ServerArgs;

const EXAMPLES: &str = "\
Examples:
  warren three play 56
  warren three play --player2 manual                Take a seat yourself
  warren three play 0x38 --events | warren verify -
  warren three play --interval-ms 1000 --server http://127.0.0.1:8080";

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
    pub value: Option<u32>,
    /// Who makes the moves of player 1, after the start
    #[arg(long, value_name = "SEAT", default_value = "auto")]
    player1: Seat,
    /// Who makes the moves of player 2
    #[arg(long, value_name = "SEAT", default_value = "auto")]
    player2: Seat,
    /// Milliseconds to pause before each automatic move
    #[arg(long, value_name = "MS", default_value_t = 0, allow_negative_numbers = true)]
    #[arg(value_parser = count_in(0..=api::LONGEST_INTERVAL_MS))]
    interval_ms: u32,
    /// Print the events, as JSON lines
    #[arg(long, conflicts_with = "json")]
    pub events: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub server: ServerArgs,
}

impl PlayArgs {
    pub fn setup(&self) -> api::Setup {
        let interval_ms = (self.interval_ms > 0).then_some(self.interval_ms);
        api::Setup { format: FORMAT, player1: self.player1.into(), player2: self.player2.into(), interval_ms }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Seat {
    /// The program
    Auto,
    /// You
    Manual,
}

impl From<Seat> for api::Seat {
    fn from(seat: Seat) -> Self {
        match seat {
            Seat::Auto => Self::Auto,
            Seat::Manual => Self::Manual,
        }
    }
}
