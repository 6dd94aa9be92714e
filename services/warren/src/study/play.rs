//! Plays a study to its end or to Ctrl-C, on this process's threads or on a server, with a progress line.

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{HumanCount, HumanDuration};
use reqwest::blocking::RequestBuilder;
use warren_api::study::{Extent, StudyApi};
use warren_study::Study;

use crate::interrupt;
use crate::progress::Progress;
use crate::server::{RemoteGame, Server};
use crate::terminal::{self, counted, grouped, percentage};

/// More than any machine has cores, and fewer than a system refuses to start.
const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy)]
pub enum Ending {
    Complete,
    Interrupted,
    CancelledByAnother,
}

impl Ending {
    /// For a study that was played here, where only Ctrl-C leaves a part undone. Marks that in `extent`, as a server does.
    pub fn mark(extent: &mut Extent) -> Self {
        extent.cancelled = extent.done < extent.total;
        if extent.cancelled { Self::Interrupted } else { Self::Complete }
    }

    /// Says so if the result is that of only a part.
    pub fn report(self, extent: &Extent, unit: &str) -> ExitCode {
        let (cause, status) = match self {
            Self::Complete => return ExitCode::SUCCESS,
            Self::Interrupted => ("Stopped", interrupt::EXIT_STATUS),
            Self::CancelledByAnother => ("Cancelled on the server", terminal::NEGATIVE),
        };
        let (done, total) = (HumanCount(extent.done), HumanCount(extent.total));
        terminal::note(format_args!("{cause}: this is the result of the first {done} of {total} {unit}."));
        ExitCode::from(status)
    }
}

/// Prints `opening` once Ctrl-C would give the result so far.
pub fn play_here<Api: StudyApi, S: Study>(
    opening: &str,
    study: &S,
    new_engine: impl Fn() -> S::Engine + Sync,
    threads: usize,
) -> S::Tally {
    let cancel = begin(opening);
    let progress = Progress::new();
    let began = Instant::now();
    warren_study::run(study, new_engine, threads.min(MAX_THREADS), &cancel, |done, total| {
        let per_second = done as f64 / began.elapsed().as_secs_f64();
        progress.say(format!("{}. Ctrl-C stops.", describe_progress(done, total, Api::UNIT, per_second)));
    })
}

/// Sends the request that creates a study, and waits for its result. Ctrl-C cancels it.
pub fn play_on_server<'a, Api: StudyApi>(
    opening: &str,
    server: &'a Server,
    creation: RequestBuilder,
) -> anyhow::Result<(RemoteGame<'a>, Api::WholeResult, Ending)> {
    let cancel = begin(opening);
    let is_interrupted = || cancel.load(Ordering::Relaxed);
    let mut game = RemoteGame::create(server, creation)?;
    game.print_location();
    let progress = Progress::saying("Waiting for the server. Ctrl-C stops.".into());
    game.wait_while_running(|game| {
        if is_interrupted() {
            let cancelled = game.cancel();
            // The answer to a command may have only the brief result, and the study may have ended by itself.
            *game = game.fetch_latest()?;
            if !game.is_finished() {
                cancelled?;
            }
            return Ok(ControlFlow::Break(()));
        }
        // A failure here only means that one progress update is missed.
        if progress.is_shown()
            && let Ok(Some(latest)) = game.fetch_progress()
            && let Some(line) = describe_remote_progress(&latest)
        {
            progress.say(line);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let result = game.result().context("cannot read the study's result")?;
    let ending = match game.result::<Extent>()?.cancelled {
        false => Ending::Complete,
        true if is_interrupted() => Ending::Interrupted,
        true => Ending::CancelledByAnother,
    };
    Ok((game, result, ending))
}

/// Gives the flag that Ctrl-C sets from now on.
fn begin(opening: &str) -> Arc<AtomicBool> {
    let cancel = Arc::default();
    interrupt::set_cancel_flag(&cancel);
    terminal::note(opening);
    cancel
}

fn describe_remote_progress(progress: &warren_protocol::Progress) -> Option<String> {
    let (done, total) = (progress.done.parse().ok()?, progress.total.parse().ok()?);
    let line = describe_progress(done, total, &terminal::printable(&progress.unit), progress.per_second?);
    Some(format!("{line}, {}", counted(progress.workers.len() as u64, "worker", "workers")))
}

/// Such as `2,000 of 8,000 soups (25.0%), 500 a second, 12s left`.
fn describe_progress(done: u64, total: u64, unit: &str, per_second: f64) -> String {
    let share = percentage(done as f64, total as f64);
    let count = format!("{} of {} {unit} ({share})", HumanCount(done), HumanCount(total));
    // Until the first plays are done, there is no rate to divide by.
    let Ok(time_left) = Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / per_second) else {
        return count;
    };
    let places = if per_second < 10.0 { 2 } else { 0 };
    format!("{count}, {} a second, {:#} left", grouped(format!("{per_second:.places$}")), HumanDuration(time_left))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_has_the_rate_and_the_time_left_once_they_are_known() {
        assert_eq!(describe_progress(0, 8_000, "soups", 0.0), "0 of 8,000 soups (0%)");
        let line = describe_progress(2_000, 80_000, "soups", 6_000.0);
        assert_eq!(line, "2,000 of 80,000 soups (2.5%), 6,000 a second, 13s left");
    }
}
