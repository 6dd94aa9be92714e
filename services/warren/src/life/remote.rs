//! A game of Life on a server. Files are read and written here all the same, so that every flag means what it does
//! without a server. Boards travel as macrocell, which holds any pattern exactly.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use warren_api::Decimal;
use warren_api::life::NewLife;
use warren_events::{Status, Summary, from_value};
use warren_life::{Format, Limits, Outcome, Pattern, WriteOptions};

use super::report;
use super::start::Soup;
use super::watch::Playing;
use crate::progress::Progress;
use crate::server::Server;

pub struct Game<'a> {
    server: &'a Server,
    limits: Limits,
    summary: Summary,
    pub outcome: Outcome,
}

impl<'a> Game<'a> {
    /// A random board is sent as its recipe, which the chain then records.
    pub fn create(
        server: &'a Server,
        (pattern, soup): (&Pattern, Option<Soup>),
        settings: NewLife,
        limits: Limits,
    ) -> anyhow::Result<Self> {
        let request = match soup {
            Some(Soup { size, density, seed }) => server.post("/life").json(&NewLife {
                rule: Some(pattern.rule.to_string()),
                random: Some(size.to_string()),
                density: Some(density),
                seed: Some(Decimal(seed)),
                ..settings
            }),
            None => {
                let (mut file, options) = (Vec::new(), WriteOptions { limits, ..WriteOptions::default() });
                warren_life::write(pattern, Format::Macrocell, &options, &mut file)?;
                server.post("/life").query(&settings).body(file)
            }
        };
        let summary = server.create(request)?;
        Ok(Self { server, limits, outcome: outcome(&summary)?, summary })
    }

    pub fn is_finished(&self) -> bool {
        self.summary.status == Status::Finished
    }

    /// Waits for the game to finish, or stops it once `cancel` is set.
    pub fn play(&mut self, cancel: &AtomicBool) -> anyhow::Result<()> {
        let progress = Progress::saying("Waiting for the server. Ctrl-C stops.".into());
        let summary = self.server.until_at_rest(self.summary.clone(), || {
            if cancel.load(Ordering::Relaxed) {
                return self.control("stop").map(ControlFlow::Break);
            }
            // A look that fails costs only an update of the line.
            if progress.is_shown()
                && let Ok(now) = self.server.summary(self.summary.game_id).and_then(|summary| outcome(&summary))
            {
                progress.say(format!("{}. Ctrl-C stops.", report::status(now.generation, now.population)));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.update(summary)?;
        ensure!(self.is_finished() || cancel.load(Ordering::Relaxed), "the game was paused on the server");
        Ok(())
    }

    pub fn board(&self) -> anyhow::Result<Pattern> {
        let request = self.server.get(&format!("/life/{}/board?format=macrocell", self.summary.game_id));
        let mut file = Vec::new();
        self.server.copy(request, &mut file)?;
        warren_life::read(&file[..], None, &self.limits).context("cannot read the server's board")
    }

    fn control(&self, name: &str) -> anyhow::Result<Summary> {
        self.server.json(self.server.post(&format!("/life/{}/{name}", self.summary.game_id)))
    }

    fn update(&mut self, summary: Summary) -> anyhow::Result<()> {
        (self.outcome, self.summary) = (outcome(&summary)?, summary);
        Ok(())
    }
}

fn outcome(summary: &Summary) -> anyhow::Result<Outcome> {
    from_value(summary.result.clone()).context("cannot read the game's result")
}

/// A paused game that is stepped from here, so that every generation is seen, at any pace.
pub struct Stepped<'a, 'b> {
    pub game: &'a mut Game<'b>,
    pub pattern: Pattern,
}

impl Playing for Stepped<'_, '_> {
    fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    fn last_tick(&self) -> (u64, u64) {
        let count = |text: &str| text.parse().unwrap_or_default();
        self.game.outcome.stats.as_ref().map_or((0, 0), |stats| (count(&stats.last_births), count(&stats.last_deaths)))
    }

    fn has_ended(&self) -> bool {
        self.game.is_finished()
    }

    fn step(&mut self) -> anyhow::Result<()> {
        self.game.update(self.game.control("step")?)?;
        self.pattern = self.game.board()?;
        Ok(())
    }
}
