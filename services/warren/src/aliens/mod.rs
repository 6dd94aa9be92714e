//! `warren aliens`: invade a map, or generate one.

mod run;
mod story;

use std::io;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use warren_aliens::{Generator, Limits};

use crate::terminal;

#[derive(Subcommand)]
pub enum Command {
    /// Unleash aliens on a map, then print the fights and the cities still standing
    Run(run::RunArgs),
    /// Print a square map with made-up names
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
    Ok(generator.write(io::stdout().lock())?)
}
