//! Warren's command line.

mod aliens;
mod life;
mod output_file;
mod serve;
mod terminal;

use std::ffi::OsString;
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
    /// Run every service in this one process (the default)
    Serve(Box<serve::ServeArgs>),
    /// The Game of Life
    #[command(subcommand)]
    Life(life::Command),
    /// The alien invasion
    #[command(subcommand)]
    Aliens(aliens::Command),
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Command::Serve(args) => serve::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Life(command) => life::run(command),
        Command::Aliens(command) => aliens::run(command),
    }
}

/// `warren` alone, or with only flags, is `warren serve`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let is_serve_flag = |word: &str| word.starts_with("--") && !["--help", "--version"].contains(&word);
    if arguments.get(1).is_none_or(|first| first.to_str().is_some_and(is_serve_flag)) {
        arguments.insert(1.min(arguments.len()), "serve".into());
    }
    arguments
}

fn main() -> ExitCode {
    match run(Cli::parse_from(arguments())) {
        Ok(code) => code,
        Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            anstream::eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
