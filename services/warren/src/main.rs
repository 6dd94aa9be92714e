//! Warren's command line.

mod aliens;
mod ask;
mod bench;
mod dead_letters;
mod export;
mod flags;
mod games;
mod import;
mod interrupt;
mod life;
mod output_file;
mod path_editor;
mod progress;
mod saved;
mod serve;
mod server;
mod status;
mod study;
mod terminal;
mod three;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use warren_life::Simd;

/// The exit status of a command that could not do its work.
const ERROR_EXIT_STATUS: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  warren                                            Serve on http://127.0.0.1:8080
  warren life run gosper-gun --watch
  warren aliens generate 10 | warren aliens run --aliens 20
  warren three play 56 --server http://127.0.0.1:8080
  warren games list";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  source <(warren completions bash)                 In ~/.bashrc; the same with zsh in ~/.zshrc
  warren completions fish > ~/.config/fish/completions/warren.fish";

/// The Game of Life, the Game of Three and an alien invasion, as hash-chained events.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The widest instructions for Life's engines: portable, neon, avx2 or avx512. It changes no result
    #[arg(long, env = "WARREN_SIMD", global = true, hide_short_help = true, display_order = 900)]
    simd: Option<Simd>,
}

#[derive(Subcommand)]
#[command(defer = true)]
// Deferred, so that a start builds the flags of only the command that is run.
enum Command {
    /// Run every service in this one process (the default)
    Serve(Box<serve::ServeArgs>),
    /// The Game of Life
    #[command(subcommand)]
    Life(life::Command),
    /// The alien invasion
    #[command(subcommand)]
    Aliens(aliens::Command),
    /// The Game of Three
    #[command(subcommand)]
    Three(three::Command),
    /// List, show, watch, cancel, delete or retry a server's games
    #[command(after_help = games::EXAMPLES)]
    Games(games::GamesArgs),
    /// Check the links and hashes of a game's events, replay its rules, and compare the outcome with what is stored
    #[command(after_help = verify::EXAMPLES)]
    Verify(verify::VerifyArgs),
    /// Save a server's games, with their boards and maps, as JSON lines
    #[command(after_help = export::EXAMPLES)]
    Export(export::ExportArgs),
    /// Check the games of an export, and add them to a server
    #[command(after_help = import::EXAMPLES)]
    Import(import::ImportArgs),
    /// Show which of a server's services are up, and what waits in its queues
    #[command(after_help = status::EXAMPLES)]
    Status(status::StatusArgs),
    /// List, replay or drop the malformed messages that a server has set aside
    #[command(after_help = dead_letters::EXAMPLES)]
    DeadLetters(dead_letters::DeadLetterArgs),
    /// Measure a server's throughput and latency with games of Three
    #[command(after_help = bench::EXAMPLES)]
    Bench(bench::BenchArgs),
    /// Print a shell's completion script
    #[command(after_help = COMPLETION_EXAMPLES)]
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    if let Some(simd) = cli.simd {
        simd.allow_no_wider();
    }
    match cli.command {
        Command::Serve(args) => serve::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Life(command) => life::run(command),
        Command::Aliens(command) => aliens::run(command),
        Command::Three(command) => three::run(command),
        Command::Games(args) => games::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Status(args) => status::run(&args),
        Command::DeadLetters(args) => dead_letters::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: Shell) -> anyhow::Result<ExitCode> {
    // The script is buffered, since the generator panics if it writes to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "warren", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// The program's arguments, with `serve` put in if they are empty or start with one of its flags.
fn arguments_with_default_command() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let is_serve_flag = |word: &str| word.starts_with("--") && !["--help", "--version", "--server"].contains(&word);
    match arguments.get(1) {
        None => arguments.push("serve".into()),
        Some(first) if first.to_str().is_some_and(is_serve_flag) => arguments.insert(1, "serve".into()),
        Some(_) => {}
    }
    arguments
}

fn main() -> ExitCode {
    match run(Cli::parse_from(arguments_with_default_command())) {
        Ok(code) => code,
        Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::from(ERROR_EXIT_STATUS)
        }
    }
}
