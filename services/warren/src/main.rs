//! Warren's command line.

mod life;
mod aliens;
mod output_file;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The Game of Life, the Game of Three and an alien invasion, as hash-chained events.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// The Game of Life
    #[command(subcommand)]
    Life(life::Command),
    /// The alien invasion
    #[command(subcommand)]
    Aliens(aliens::Command),
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Command::Life(command) => life::run(command),
        Command::Aliens(command) => aliens::run(command),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(code) => code,
        Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            anstream::eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
