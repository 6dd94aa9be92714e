//! `warren aliens`: invade a map once or many times, or generate one.

mod alien_count;
mod arguments;
mod json_report;
mod local;
mod map_file;
mod presenter;
mod printer;
mod remote;
mod setup;
mod source;
mod trials;
mod trials_report;

use std::io;
use std::process::ExitCode;

use clap::Subcommand;
use warren_aliens::{Generator, Limits};
use warren_api::Decimal;
use warren_api::aliens::NewMap;

use arguments::{GenerateArgs, RunArgs};
use local::LocalInvasion;
use remote::RemoteInvasion;
use setup::Setup;
pub use trials_report::print as print_trials;

use crate::output_file::OutputFile;
use crate::terminal;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Unleash aliens on a map, then print the fights and the cities still standing
    #[command(after_help = arguments::RUN_EXAMPLES)]
    Run(RunArgs),
    /// Invade a map many times, for the spread of the damage or the number of aliens that it takes
    #[command(after_help = trials::EXAMPLES)]
    Trials(trials::TrialsArgs),
    /// Print a square map with made-up names
    #[command(after_help = arguments::GENERATE_EXAMPLES)]
    Generate(GenerateArgs),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Run(args) => invade(&args)?,
        Command::Trials(args) => return trials::run(&args),
        Command::Generate(args) => generate(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn invade(args: &RunArgs) -> anyhow::Result<()> {
    let setup = Setup::new(args)?;
    let server = args.server.named()?;
    let map_file = args.out.as_deref().map(OutputFile::new).transpose()?;
    let (map, settings) = setup.map_and_settings()?;
    match server {
        None => {
            let source = LocalInvasion::new(map.into_map(), settings, args.invasion.threads)?;
            presenter::present(source, &settings, args, map_file)
        }
        Some(server) => {
            let game = remote::create_game(&server, map.into_upload(), settings)?;
            game.print_location();
            let moves_per_page = if args.moves { remote::MAX_PAGE_SIZE } else { printer::MAX_MOVES_BY_DEFAULT };
            let source = RemoteInvasion::new(game, moves_per_page)?;
            presenter::present(source, &settings, args, map_file)
        }
    }
}

fn generate(args: &GenerateArgs) -> anyhow::Result<()> {
    let seed = args.seed.unwrap_or_else(rand::random);
    // Made even when a server will do the work, so that bad flags are refused in the same words.
    let generator = Generator::new(args.side, seed, &Limits::MAX)?.partial(args.partial).missing(args.missing)?;
    if args.seed.is_none() {
        terminal::note(format_args!("Seed {seed}."));
    }
    match args.server.named()? {
        None => generator.write(io::stdout().lock())?,
        Some(server) => {
            let settings = NewMap {
                side: Decimal(args.side),
                partial: args.partial,
                missing: args.missing,
                seed: Some(Decimal(seed)),
            };
            server.copy(server.post("/maps").json(&settings), &mut io::stdout().lock())?;
        }
    }
    Ok(())
}
