//! `warren aliens`: invade a map, or generate one.

mod local;
mod remote;
mod run;
mod story;

use std::io;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use warren_aliens::{Generator, Limits};
use warren_api::Decimal;
use warren_api::aliens::NewMap;

use crate::server::ServerArgs;
use crate::terminal;

const RUN_EXAMPLES: &str = "\
Examples:
  warren aliens run examples/world.txt --aliens 20
  warren aliens run alien=40 < examples/partial.txt          Rules 2
  warren aliens run world.txt --aliens 20 --seed 7 --moves --out left.txt
  warren aliens run world.txt --aliens 20 --server http://127.0.0.1:8080";

const GENERATE_EXAMPLES: &str = "\
Examples:
  warren aliens generate 100 --seed 7 > world.txt
  warren aliens generate 10 --partial | warren aliens run alien=40";

#[derive(Subcommand)]
pub enum Command {
    /// Unleash aliens on a map, then print the fights and the cities still standing
    #[command(after_help = RUN_EXAMPLES)]
    Run(run::RunArgs),
    /// Print a square map with made-up names
    #[command(after_help = GENERATE_EXAMPLES)]
    Generate(GenerateArgs),
}

#[derive(Args)]
pub struct GenerateArgs {
    /// Cities along each side
    side: u64,
    /// Write each road from one end only, for rules 2 to complete
    #[arg(long)]
    partial: bool,
    /// The share of roads to leave out, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, allow_negative_numbers = true)]
    missing: f64,
    /// Repeat an earlier map [default: random, and reported]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Run(args) => run::run(&args)?,
        Command::Generate(args) => generate(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn generate(args: &GenerateArgs) -> anyhow::Result<()> {
    let seed = args.seed.unwrap_or_else(rand::random);
    let generator = Generator::new(args.side, seed, &Limits::MAX)?.partial(args.partial).missing(args.missing)?;
    if args.seed.is_none() {
        terminal::note(format_args!("Seed {seed}."));
    }
    let Some(server) = args.server.named()? else { return Ok(generator.write(io::stdout().lock())?) };
    let recipe =
        NewMap { side: Decimal(args.side), partial: args.partial, missing: args.missing, seed: Some(Decimal(seed)) };
    Ok(server.copy(server.post("/maps").json(&recipe), &mut io::stdout().lock())?)
}
