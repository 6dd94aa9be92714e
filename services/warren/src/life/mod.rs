//! `warren life`: run a pattern to its ending, jump it ahead, or list the built-in ones.

mod arguments;
mod camera;
mod destination;
mod patterns;
mod remote;
mod report;
mod start;
mod watch;

use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use serde::Serialize;
use warren_api::Decimal;
use warren_api::life::NewLife;
use warren_life::{EngineError, Options, Outcome, Pattern, Run};

pub use arguments::Command;
use arguments::{CommonArgs, JumpArgs, RunArgs};
use destination::Destination;
use report::grouped;
use watch::Show;

use crate::progress::Progress;
use crate::{interrupt, terminal};

/// A run's slices grow until each takes this long. Shorter ones would spend their time copying a large board.
const SLICE_TIME: Duration = Duration::from_millis(200);

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    let finished = match command {
        Command::Run(args) => run_pattern(&args),
        Command::Jump(args) => jump(&args),
        Command::Patterns(args) => patterns::list(&args).map(|()| ExitCode::SUCCESS),
    };
    finished.or_else(|error| match error.downcast_ref() {
        Some(EngineError::Memory { .. }) => Err(anyhow!("{error:#}; raise it with --memory")),
        Some(EngineError::Cancelled) => {
            terminal::note("Stopped before the end; no file was written.");
            Ok(ExitCode::from(interrupt::EXIT_STATUS))
        }
        _ => Err(error),
    })
}

fn run_pattern(args: &RunArgs) -> anyhow::Result<ExitCode> {
    let (server, options) = (args.common.server.named()?, args.common.options());
    let mut destination = Destination::new(&args.common, &options)?;
    let (pattern, soup) = start::choose(args)?;
    destination.start_from(&pattern);
    interrupt::cancels(&options.cancel);

    let on_stderr = args.common.json || destination.is_standard_output();
    let show = Show { interval: args.common.interval(), on_stderr, cancel: &options.cancel };
    let conclude = |outcome: &Outcome, last: &dyn Fn() -> anyhow::Result<Pattern>| {
        // From here on, Ctrl-C abandons the writing instead.
        options.cancel.store(false, Ordering::Relaxed);
        finish(last, outcome, soup.map(|soup| soup.seed), destination, &args.common)?;
        Ok(if outcome.ending.is_some() { ExitCode::SUCCESS } else { ExitCode::from(interrupt::EXIT_STATUS) })
    };
    let Some(server) = server else {
        let mut run = Run::new(pattern, args.generations, &options)?.endless(args.endless);
        if args.watch { show.animate(&mut run) } else { advance_with_progress(&mut run) }?;
        return conclude(&Outcome::of_run(&run), &|| Ok(run.pattern().clone()));
    };
    let settings = NewLife {
        generations: Some(Decimal(args.generations)),
        endless: Some(args.endless),
        start: Some(!args.watch),
        ..NewLife::default()
    };
    // A recipe cannot ask for the unbounded plane.
    let recipe = soup.filter(|_| !args.unbounded);
    let mut game = remote::Game::create(&server, (&pattern, recipe), settings, args.common.limits())?;
    if args.watch {
        show.animate(&mut remote::Stepped { game: &mut game, pattern })
    } else {
        game.play(&options.cancel)
    }?;
    conclude(&game.outcome, &|| game.board())
}

/// Shows a pattern until Ctrl-C, past any dead end.
pub fn watch_endlessly(pattern: Pattern, interval: Duration) -> anyhow::Result<()> {
    let options = Options::default();
    interrupt::cancels(&options.cancel);
    let mut run = Run::new(pattern, 0, &options)?.endless(true);
    Show { interval, on_stderr: false, cancel: &options.cancel }.animate(&mut run)?;
    report::print(&Outcome::of_run(&run))
}

/// Runs to the ending, or until cancelled.
fn advance_with_progress(run: &mut Run) -> anyhow::Result<()> {
    let progress = Progress::new();
    let mut slice = if progress.is_shown() { 16 } else { u64::MAX };
    loop {
        progress.say(format!("{}. Ctrl-C stops.", report::status(run.generation(), run.population())));
        let began = Instant::now();
        match run.advance(slice) {
            Ok(Some(_)) | Err(EngineError::Cancelled) => return Ok(()),
            Ok(None) if began.elapsed() < SLICE_TIME => slice = slice.saturating_mul(2),
            Ok(None) => {}
            Err(error) => return Err(error).context(format!("after generation {}", grouped(run.generation()))),
        }
    }
}

fn jump(args: &JumpArgs) -> anyhow::Result<ExitCode> {
    let (server, options) = (args.common.server.named()?, args.common.options());
    let mut destination = Destination::new(&args.common, &options)?;
    let pattern = start::open(&args.file, &args.common)?;
    destination.start_from(&pattern);
    interrupt::cancels(&options.cancel);

    if let Some(server) = server {
        let settings = NewLife { jump: Some(Decimal(args.generations)), ..NewLife::default() };
        let mut game = remote::Game::create(&server, (&pattern, None), settings, args.common.limits())?;
        game.play(&options.cancel)?;
        ensure!(game.is_finished(), EngineError::Cancelled);
        finish(|| game.board(), &game.outcome, None, destination, &args.common)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (progress, total) = (Progress::new(), grouped(args.generations));
    let mut shown: Option<Instant> = None;
    let later = warren_life::jump(&pattern, args.generations, &options, &mut |done| {
        if shown.is_none_or(|shown| shown.elapsed() > SLICE_TIME) {
            progress.say(format!("{} of {total} generations", grouped(done)));
            shown = Some(Instant::now());
        }
    })?;
    drop((progress, pattern));
    finish(|| Ok(later.clone()), &Outcome::of(&later), None, destination, &args.common)?;
    Ok(ExitCode::SUCCESS)
}

/// Writes the board and prints the outcome. The outcome of long work is not lost to a file that cannot be written.
fn finish(
    last: impl FnOnce() -> anyhow::Result<Pattern>,
    outcome: &Outcome,
    seed: Option<u64>,
    destination: Destination,
    args: &CommonArgs,
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Seeded<'a> {
        #[serde(flatten)]
        outcome: &'a Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        seed: Option<String>,
    }

    if destination.is_standard_output() {
        return destination.write(last);
    }
    let written = destination.write(last);
    let seed = seed.map(|seed| seed.to_string());
    written.and(if args.json { terminal::print_json(&Seeded { outcome, seed }) } else { report::print(outcome) })
}
