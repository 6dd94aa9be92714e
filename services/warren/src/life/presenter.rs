//! Drives a run or a jump to its end, with a progress line or an animation, and then delivers the result.

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::ensure;
use warren_life::{EngineError, Options};

use super::animation::{Animation, AnimationEnd};
use super::arguments::{CommonArgs, RunArgs};
use super::destination::Destination;
use super::screen::Stream;
use super::source::{LifeSource, ProgressUpdate, SteppedSource};
use super::{ash, lifespan, report};
use crate::interrupt;
use crate::progress::Progress;
use crate::terminal::grouped;

/// `seed` is that of a random first board. `options` has the flag that Ctrl-C sets.
pub fn present_run(
    mut source: impl SteppedSource,
    args: &RunArgs,
    destination: Destination,
    seed: Option<u64>,
    options: &Options,
) -> anyhow::Result<ExitCode> {
    let cancel = &options.cancel;
    let first_board = lifespan::board_to_keep(source.frame().pattern, args.generations);
    let mut has_quit = false;
    if args.watch {
        let result_needs_stdout = args.common.json || destination.is_standard_output();
        let stream = if result_needs_stdout { Stream::Stderr } else { Stream::Stdout };
        let animation = Animation { interval: args.common.interval(), stream, cancel };
        let end = animation.play(&mut source)?;
        has_quit = end == AnimationEnd::Quit;
    } else {
        play_with_progress(&mut source)?;
    }
    // A run that Ctrl-C has stopped still writes its board. Clearing the flag lets another Ctrl-C abandon the writing.
    cancel.store(false, Ordering::Relaxed);
    let outcome = source.outcome();
    deliver_result(&source, destination, || {
        if args.common.json {
            return report::print_json(&outcome, seed);
        }
        if let Some(ash) = ash::describe(&outcome, || source.board(), options) {
            return report::print(&outcome, Some(("Ash", ash)));
        }
        let lifespan = first_board.and_then(|board| lifespan::within_limit(&board, &outcome, options));
        report::print(&outcome, lifespan.map(|lifespan| ("Lifespan", lifespan)))
    })?;
    if outcome.ending.is_none() && !has_quit {
        return Ok(ExitCode::from(interrupt::EXIT_STATUS));
    }
    Ok(ExitCode::SUCCESS)
}

pub fn present_jump(
    mut source: impl LifeSource,
    args: &CommonArgs,
    destination: Destination,
) -> anyhow::Result<ExitCode> {
    play_with_progress(&mut source)?;
    // Unlike a run, a jump that was stopped has no result.
    ensure!(source.is_finished(), EngineError::Cancelled);
    deliver_result(&source, destination, || {
        let outcome = source.outcome();
        if args.json { report::print_json(&outcome, None) } else { report::print(&outcome, None) }
    })?;
    Ok(ExitCode::SUCCESS)
}

fn play_with_progress(source: &mut impl LifeSource) -> anyhow::Result<()> {
    let progress = Progress::new();
    if !progress.is_shown() {
        return source.play_to_end(None);
    }
    source.play_to_end(Some(&|update| progress.say(describe_progress(update))))
}

fn describe_progress(update: ProgressUpdate) -> String {
    match update {
        ProgressUpdate::WaitingForServer => "Waiting for the server. Ctrl-C stops.".into(),
        ProgressUpdate::Reached { generation, population } => {
            format!("{}. Ctrl-C stops.", report::status_line(generation, population))
        }
        ProgressUpdate::Jumped { done, total } => format!("{} of {} generations", grouped(done), grouped(total)),
    }
}

/// Writes the last board, and prints the outcome unless the board has taken standard output.
fn deliver_result(
    source: &impl LifeSource,
    destination: Destination,
    print_outcome: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if destination.is_standard_output() {
        return destination.write(|| source.board());
    }
    // The outcome is printed even if the file cannot be written, so that the result of long work is not lost.
    let written = destination.write(|| source.board());
    let printed = print_outcome();
    written.and(printed)
}
