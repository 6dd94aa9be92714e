//! Runs and jumps that are computed in this process.

use std::time::{Duration, Instant};

use anyhow::Context;
use warren_life::{EngineError, Options, Outcome, Universe, UniverseRun};

use super::source::{Frame, LifeSource, ProgressUpdate, SteppedSource};
use crate::terminal::grouped;

/// The time to aim for between two progress updates. A run that stopped more often to report would spend its time
/// copying a large board.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// A run's slices start at this many generations, and double until one takes [`PROGRESS_INTERVAL`].
const FIRST_SLICE_GENERATIONS: u64 = 16;

pub struct LocalRun(pub UniverseRun);

impl LifeSource for LocalRun {
    fn play_to_end(&mut self, on_progress: Option<&dyn Fn(ProgressUpdate)>) -> anyhow::Result<()> {
        let run = &mut self.0;
        let mut slice = if on_progress.is_some() { FIRST_SLICE_GENERATIONS } else { u64::MAX };
        loop {
            if let Some(on_progress) = on_progress {
                let generation = run.generation().to_string();
                let population = run.universe().cells.population().to_string();
                on_progress(ProgressUpdate::Reached { generation, population });
            }
            let started_at = Instant::now();
            match run.advance(slice) {
                Ok(None) => {}
                // A cancelled run still has an outcome: its statistics so far.
                Ok(Some(_)) | Err(EngineError::Cancelled) => return Ok(()),
                Err(error) => return Err(error).context(format!("after generation {}", grouped(run.generation()))),
            }
            if started_at.elapsed() < PROGRESS_INTERVAL {
                slice = slice.saturating_mul(2);
            }
        }
    }

    fn is_finished(&self) -> bool {
        self.0.ending().is_some()
    }

    fn outcome(&self) -> Outcome {
        self.0.outcome()
    }

    fn board(&self) -> anyhow::Result<Universe> {
        Ok(self.0.universe().clone())
    }
}

impl SteppedSource for LocalRun {
    fn step(&mut self) -> anyhow::Result<()> {
        self.0.advance(1)?;
        Ok(())
    }

    fn frame(&self) -> Frame<'_> {
        let (births, deaths) = self.0.last_tick();
        Frame { pattern: self.0.universe(), births: births.to_string(), deaths: deaths.to_string() }
    }
}

pub struct LocalJump {
    /// The first board until the jump is finished, and then the last.
    pattern: Universe,
    generations: u128,
    options: Options,
    is_finished: bool,
}

impl LocalJump {
    pub fn new(pattern: Universe, generations: u128, options: Options) -> Self {
        Self { pattern, generations, options, is_finished: false }
    }
}

impl LifeSource for LocalJump {
    fn play_to_end(&mut self, on_progress: Option<&dyn Fn(ProgressUpdate)>) -> anyhow::Result<()> {
        let total = self.generations;
        let mut reported_at: Option<Instant> = None;
        let mut report = |done| {
            if let Some(on_progress) = on_progress
                && reported_at.is_none_or(|time| time.elapsed() > PROGRESS_INTERVAL)
            {
                on_progress(ProgressUpdate::Jumped { done, total });
                reported_at = Some(Instant::now());
            }
        };
        self.pattern = self.pattern.jump(total, &self.options, &mut report)?;
        self.is_finished = true;
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.is_finished
    }

    fn outcome(&self) -> Outcome {
        self.pattern.outcome()
    }

    fn board(&self) -> anyhow::Result<Universe> {
        Ok(self.pattern.clone())
    }
}
