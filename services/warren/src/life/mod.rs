//! `warren life`: run a pattern to its ending, jump it ahead, identify it, or take a census of soups.

mod animation;
mod arguments;
mod ash;
mod camera;
mod census;
mod census_report;
mod convert;
mod destination;
mod first_board;
mod identify;
mod keyboard;
mod lifespan;
mod local;
mod patterns;
mod presenter;
mod remote;
mod report;
mod rule_args;
mod screen;
mod source;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use clap::Subcommand;
use warren_api::Decimal;
use warren_api::life::LifeSetup;
use warren_life::{EngineError, Options, Universe, UniverseRun};

use animation::Animation;
use arguments::{JumpArgs, ListArgs, RunArgs};
pub use census_report::print as print_census;
use destination::Destination;
use first_board::FirstBoard;
use local::{LocalJump, LocalRun};
use remote::RemoteLife;
use screen::Stream;
use source::LifeSource;

use crate::{interrupt, terminal};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Visit every generation up to the first ending, and print the statistics
    #[command(after_help = arguments::RUN_EXAMPLES)]
    Run(RunArgs),
    /// Advance exactly N generations, by the fastest means
    #[command(after_help = arguments::JUMP_EXAMPLES)]
    Jump(JumpArgs),
    /// Say what a pattern is or becomes, and name the objects that it leaves
    #[command(after_help = identify::EXAMPLES)]
    Identify(identify::IdentifyArgs),
    /// Run many random soups until they settle, and count the objects that they leave
    #[command(after_help = census::CENSUS_EXAMPLES)]
    Census(census::CensusArgs),
    /// Print one soup of a census, as RLE
    #[command(after_help = census::SOUP_EXAMPLES)]
    Soup(census::SoupArgs),
    /// Write pattern files, or whole folders of them, in another format
    #[command(after_help = convert::EXAMPLES)]
    Convert(convert::ConvertArgs),
    /// List the rules that are known by name
    Rules(ListArgs),
    /// List the patterns that can be named in place of a file
    Patterns(ListArgs),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    let result = match command {
        Command::Run(args) => run_pattern(&args),
        Command::Jump(args) => jump(&args),
        Command::Identify(args) => identify::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Census(args) => census::take_census(&args),
        Command::Soup(args) => census::print_soup(&args).map(|()| ExitCode::SUCCESS),
        Command::Convert(args) => convert::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Rules(args) => patterns::list_rules(&args).map(|()| ExitCode::SUCCESS),
        Command::Patterns(args) => patterns::list(&args).map(|()| ExitCode::SUCCESS),
    };
    let Err(error) = result else { return result };
    match error.downcast_ref() {
        Some(EngineError::Memory { .. }) => Err(anyhow!("{error:#}; raise it with --memory")),
        Some(EngineError::Cancelled) => {
            terminal::note("Stopped before the end; no file was written.");
            Ok(ExitCode::from(interrupt::EXIT_STATUS))
        }
        _ => Err(error),
    }
}

fn run_pattern(args: &RunArgs) -> anyhow::Result<ExitCode> {
    let server = args.common.server.named()?;
    let options = args.common.resources.engine_options();
    let mut destination = Destination::new(&args.common, &options)?;
    let FirstBoard { file, random } = first_board::for_run(args)?;
    let seed = random.map(|random| random.seed);
    destination.set_first_board(&file);
    if args.generations == 0 && !args.endless {
        destination.loop_if_periodic();
    }
    interrupt::set_cancel_flag(&options.cancel);

    match server {
        None => {
            let run = UniverseRun::new(file.universe, args.generations, &options).endless(args.endless);
            presenter::present_run(LocalRun(run), args, destination, seed, &options)
        }
        Some(server) => {
            let mut settings = LifeSetup::default();
            settings.generations = Some(Decimal(args.generations));
            settings.endless = Some(args.endless);
            settings.start = Some(!args.watch);
            // A server gives a random board a grid of its own size, so one for the unbounded plane is sent as cells.
            let random = if args.unbounded { None } else { random };
            let game = remote::create_game(&server, &file, random, settings, args.common.resources.limits())?;
            game.print_location();
            let source = RemoteLife::new(game, file.universe, args.common.resources.limits(), &options.cancel)?;
            presenter::present_run(source, args, destination, seed, &options)
        }
    }
}

fn jump(args: &JumpArgs) -> anyhow::Result<ExitCode> {
    let server = args.common.server.named()?;
    let options = args.common.resources.engine_options();
    let mut destination = Destination::new(&args.common, &options)?;
    let file = first_board::open(&args.file, &args.common.rule, &args.common.resources.limits())?;
    destination.set_first_board(&file);
    interrupt::set_cancel_flag(&options.cancel);

    match server {
        None => {
            presenter::present_jump(LocalJump::new(file.universe, args.generations, options), &args.common, destination)
        }
        Some(server) => {
            let mut settings = LifeSetup::default();
            settings.jump = Some(Decimal(args.generations));
            let game = remote::create_game(&server, &file, None, settings, args.common.resources.limits())?;
            game.print_location();
            let source = RemoteLife::new(game, file.universe, args.common.resources.limits(), &options.cancel)?;
            presenter::present_jump(source, &args.common, destination)
        }
    }
}

/// Animates a pattern until Ctrl-C, even after it has died out or begun to repeat.
pub fn watch_endlessly(pattern: Universe, interval: Duration) -> anyhow::Result<()> {
    const NO_GENERATION_LIMIT: u64 = 0;
    let options = Options::default();
    interrupt::set_cancel_flag(&options.cancel);
    let mut source = LocalRun(UniverseRun::new(pattern, NO_GENERATION_LIMIT, &options).endless(true));
    Animation { interval, stream: Stream::Stdout, cancel: &options.cancel }.play(&mut source)?;
    report::print(&source.outcome(), None)
}
