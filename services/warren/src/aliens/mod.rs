//! `warren aliens`: invade a map, or generate one.

mod arguments;
mod json_report;
mod local;
mod presenter;
mod printer;
mod remote;
mod setup;
mod source;

use std::io;
use std::process::ExitCode;

use warren_aliens::{Generator, Limits};
use warren_api::Decimal;
use warren_api::aliens::NewMap;

pub use arguments::Command;
use arguments::{GenerateArgs, RunArgs};
use local::LocalInvasion;
use remote::RemoteInvasion;
use setup::Setup;

use crate::output_file::OutputFile;
use crate::terminal;

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Run(args) => invade(&args)?,
        Command::Generate(args) => generate(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn invade(args: &RunArgs) -> anyhow::Result<()> {
    let setup = Setup::new(args)?;
    let server = args.server.named()?;
    let map_file = args.out.as_deref().map(OutputFile::new).transpose()?;
    match server {
        None => {
            let (map, settings) = setup.parsed_map_and_settings()?;
            let source = LocalInvasion::new(map, settings, args.threads)?;
            presenter::present(source, &settings, args, map_file)
        }
        Some(server) => {
            let (map, settings) = setup.map_text_and_settings()?;
            let game = remote::create_game(&server, map, settings)?;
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
