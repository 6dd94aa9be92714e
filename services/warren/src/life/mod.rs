//! `warren life`: run a pattern to its ending, jump it ahead, or list the built-in ones.

mod arguments;
mod destination;
mod report;
mod start;
mod watch;

use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use serde::Serialize;
use warren_life::{BuiltIn, EngineError, Options, Outcome, Pattern, Run};

pub use arguments::Command;
use arguments::{CommonArgs, JumpArgs, RunArgs};
use destination::Destination;
use report::grouped;

use crate::progress::Progress;
use crate::{interrupt, terminal};

/// A run's slices grow until each takes this long. Shorter ones would spend their time copying a large board.
const SLICE_TIME: Duration = Duration::from_millis(200);

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    let finished = match command {
        Command::Run(args) => run_pattern(&args),
        Command::Jump(args) => jump(&args),
        Command::Patterns { json: true } => terminal::print_json(&BuiltIn::all()).map(|()| ExitCode::SUCCESS),
        Command::Patterns { json: false } => report::print_patterns(BuiltIn::all()).map(|()| ExitCode::SUCCESS),
    };
    finished.or_else(|error| match error.downcast_ref() {
        Some(EngineError::Memory { .. }) => Err(anyhow!("{error:#}; raise it with --memory")),
        Some(EngineError::Cancelled) => {
            terminal::note("Stopped before the end; nothing was written.");
            Ok(ExitCode::from(interrupt::EXIT_STATUS))
        }
        _ => Err(error),
    })
}

fn run_pattern(args: &RunArgs) -> anyhow::Result<ExitCode> {
    let options = args.common.options();
    let mut destination = Destination::new(&args.common, &options)?;
    let (pattern, seed) = start::choose(args)?;
    destination.start_from(&pattern);
    interrupt::cancels(&options.cancel);

    let (limit, detection) = (args.generations, !args.endless);
    let run = if args.watch {
        let on_stderr = args.common.json || destination.is_standard_output();
        watch::animate(
            pattern,
            &watch::Show { interval: args.common.interval(), limit, detection, on_stderr },
            &options,
        )?
    } else {
        let mut run = Run::new(pattern, limit, &options)?;
        run.set_detection(detection);
        advance_with_progress(&mut run)?;
        run
    };
    // From here on, Ctrl-C abandons the writing instead.
    options.cancel.store(false, Ordering::Relaxed);
    finish(run.pattern(), &Outcome::of_run(&run), seed, destination, &args.common)?;
    Ok(if run.ending().is_some() { ExitCode::SUCCESS } else { ExitCode::from(interrupt::EXIT_STATUS) })
}

/// Shows a pattern until Ctrl-C, past any dead end.
pub fn watch_endlessly(pattern: Pattern, interval: Duration) -> anyhow::Result<()> {
    let options = Options::default();
    interrupt::cancels(&options.cancel);
    let run =
        watch::animate(pattern, &watch::Show { interval, limit: 0, detection: false, on_stderr: false }, &options)?;
    report::print(&Outcome::of_run(&run))
}

/// Runs to the ending, or until cancelled.
fn advance_with_progress(run: &mut Run) -> anyhow::Result<()> {
    let progress = Progress::new();
    let mut slice = if progress.is_shown() { 16 } else { u64::MAX };
    loop {
        progress.say(format!("{}. Ctrl-C stops.", report::status(run)));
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
    let options = args.common.options();
    let mut destination = Destination::new(&args.common, &options)?;
    let pattern = start::open(&args.file, &args.common)?;
    destination.start_from(&pattern);
    interrupt::cancels(&options.cancel);

    let (progress, total) = (Progress::new(), grouped(args.generations));
    let mut shown: Option<Instant> = None;
    let later = warren_life::jump(&pattern, args.generations, &options, &mut |done| {
        if shown.is_none_or(|shown| shown.elapsed() > SLICE_TIME) {
            progress.say(format!("{} of {total} generations", grouped(done)));
            shown = Some(Instant::now());
        }
    })?;
    drop((progress, pattern));
    finish(&later, &Outcome::of(&later), None, destination, &args.common)?;
    Ok(ExitCode::SUCCESS)
}

/// Writes the board and prints the outcome. The outcome of long work is not lost to a file that cannot be written.
fn finish(
    pattern: &Pattern,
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
        return destination.write(pattern);
    }
    let written = destination.write(pattern);
    let seed = seed.map(|seed| seed.to_string());
    written.and(if args.json { terminal::print_json(&Seeded { outcome, seed }) } else { report::print(outcome) })
}
