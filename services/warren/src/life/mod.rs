//! `warren life`: run a pattern to its ending, jump it ahead, or list the built-in ones.

mod animation;
mod arguments;
mod camera;
mod destination;
mod first_board;
mod local;
mod patterns;
mod presenter;
mod remote;
mod report;
mod screen;
mod source;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use warren_api::Decimal;
use warren_api::life::NewLife;
use warren_life::{EngineError, Options, Pattern, Run};

use animation::Animation;
pub use arguments::Command;
use arguments::{JumpArgs, RunArgs};
use destination::Destination;
use first_board::FirstBoard;
use local::{LocalJump, LocalRun};
use remote::RemoteLife;
use screen::Stream;
use source::LifeSource;

use crate::{interrupt, terminal};

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    let result = match command {
        Command::Run(args) => run_pattern(&args),
        Command::Jump(args) => jump(&args),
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
    let options = args.common.engine_options();
    let mut destination = Destination::new(&args.common, &options)?;
    let FirstBoard { pattern, random } = first_board::for_run(args)?;
    let seed = random.map(|random| random.seed);
    destination.set_first_board(&pattern);
    interrupt::set_cancel_flag(&options.cancel);

    match server {
        None => {
            let run = Run::new(pattern, args.generations, &options)?.endless(args.endless);
            presenter::present_run(LocalRun(run), args, destination, seed, &options.cancel)
        }
        Some(server) => {
            let settings = NewLife {
                generations: Some(Decimal(args.generations)),
                endless: Some(args.endless),
                start: Some(!args.watch),
                ..NewLife::default()
            };
            // A server gives a random board a grid of its own size, so one for the unbounded plane is sent as cells.
            let random = if args.unbounded { None } else { random };
            let game = remote::create_game(&server, &pattern, random, settings, args.common.limits())?;
            game.print_location();
            let source = RemoteLife::new(game, pattern, args.common.limits(), &options.cancel)?;
            presenter::present_run(source, args, destination, seed, &options.cancel)
        }
    }
}

fn jump(args: &JumpArgs) -> anyhow::Result<ExitCode> {
    let server = args.common.server.named()?;
    let options = args.common.engine_options();
    let mut destination = Destination::new(&args.common, &options)?;
    let pattern = first_board::open(&args.file, &args.common)?;
    destination.set_first_board(&pattern);
    interrupt::set_cancel_flag(&options.cancel);

    match server {
        None => presenter::present_jump(LocalJump::new(pattern, args.generations, options), &args.common, destination),
        Some(server) => {
            let settings = NewLife { jump: Some(Decimal(args.generations)), ..NewLife::default() };
            let game = remote::create_game(&server, &pattern, None, settings, args.common.limits())?;
            game.print_location();
            let source = RemoteLife::new(game, pattern, args.common.limits(), &options.cancel)?;
            presenter::present_jump(source, &args.common, destination)
        }
    }
}

/// Animates a pattern until Ctrl-C, even after it has died out or begun to repeat.
pub fn watch_endlessly(pattern: Pattern, interval: Duration) -> anyhow::Result<()> {
    const NO_GENERATION_LIMIT: u64 = 0;
    let options = Options::default();
    interrupt::set_cancel_flag(&options.cancel);
    let mut source = LocalRun(Run::new(pattern, NO_GENERATION_LIMIT, &options)?.endless(true));
    Animation { interval, stream: Stream::Stdout, cancel: &options.cancel }.play(&mut source)?;
    report::print(&source.outcome())
}
