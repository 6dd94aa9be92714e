//! Runs and jumps that are computed on a server.
//!
//! Pattern files are read and written in this process, so that every flag means what it does without a server.
//! Boards travel in the macrocell format, which holds any pattern exactly.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use warren_api::Decimal;
use warren_api::life::LifeSetup;
use warren_life::{Export, Format, Limits, Outcome, PatternFile, ReadOptions, Universe, WriteOptions};

use super::first_board::RandomSettings;
use super::source::{Frame, LifeSource, ProgressUpdate, SteppedSource};
use crate::server::{RemoteGame, Server};

/// Creates a game that starts from `pattern`. If `random` says how the pattern was made, that is sent in its place, so
/// that the game's events record the seed.
pub fn create_game<'a>(
    server: &'a Server,
    pattern: &PatternFile,
    random: Option<RandomSettings>,
    mut settings: LifeSetup,
    limits: Limits,
) -> anyhow::Result<RemoteGame<'a>> {
    let request = match random {
        Some(RandomSettings { size, density, seed }) => {
            settings.rule = Some(pattern.universe.rule.definition());
            settings.random = Some(size.to_string());
            settings.density = Some(density);
            settings.seed = Some(Decimal(seed));
            server.post("/life").json(&settings)
        }
        None => server.post("/life?body=file").query(&settings).body(as_upload(pattern, limits)?),
    };
    RemoteGame::create(server, request)
}

pub fn as_upload(pattern: &PatternFile, limits: Limits) -> anyhow::Result<Vec<u8>> {
    let mut export = Export::new(Format::Macrocell, WriteOptions { limits, ..WriteOptions::default() });
    export.notes = pattern.notes.clone();
    let mut file = Vec::new();
    export.write(&pattern.universe, &mut file)?;
    // The server may not have the rule's file.
    file.extend(pattern.universe.rule.file().unwrap_or_default().bytes());
    Ok(file)
}

pub struct RemoteLife<'a> {
    game: RemoteGame<'a>,
    /// The result in `game`'s summary.
    outcome: Outcome,
    /// The first board, or the one after the latest `step`.
    stepped_board: Universe,
    limits: Limits,
    cancel: &'a AtomicBool,
}

impl<'a> RemoteLife<'a> {
    /// A game that is to be stepped must have been created paused, so that no generation is missed.
    pub fn new(
        game: RemoteGame<'a>,
        first_board: Universe,
        limits: Limits,
        cancel: &'a AtomicBool,
    ) -> anyhow::Result<Self> {
        let outcome = read_result(&game)?;
        Ok(Self { game, outcome, stepped_board: first_board, limits, cancel })
    }
}

impl LifeSource for RemoteLife<'_> {
    fn play_to_end(&mut self, on_progress: Option<&dyn Fn(ProgressUpdate)>) -> anyhow::Result<()> {
        let is_cancelled = || self.cancel.load(Ordering::Relaxed);
        if let Some(on_progress) = on_progress {
            on_progress(ProgressUpdate::WaitingForServer);
        }
        self.game.wait_while_running(|game| {
            if is_cancelled() {
                send_command(game, "stop")?;
                return Ok(ControlFlow::Break(()));
            }
            // A failure here only means that one progress update is missed.
            if let Some(on_progress) = on_progress
                && let Ok(latest) = game.fetch_latest()
                && let Ok(Outcome { generation, population, .. }) = read_result(&latest)
            {
                on_progress(ProgressUpdate::Reached { generation, population });
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.outcome = read_result(&self.game)?;
        ensure!(self.game.is_finished() || is_cancelled(), "the game was paused on the server");
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.game.is_finished()
    }

    fn outcome(&self) -> Outcome {
        self.outcome.clone()
    }

    fn board(&self) -> anyhow::Result<Universe> {
        let server = self.game.server;
        let mut file = Vec::new();
        server.copy(server.get(&format!("/life/{}/board?format=macrocell", self.game.id())), &mut file)?;
        let mut options = ReadOptions::new(self.limits);
        options.rule = Some(self.stepped_board.rule.clone());
        Ok(PatternFile::read(&file[..], &options).context("cannot read the server's board")?.universe)
    }
}

impl SteppedSource for RemoteLife<'_> {
    fn step(&mut self) -> anyhow::Result<()> {
        send_command(&mut self.game, "step")?;
        self.outcome = read_result(&self.game)?;
        self.stepped_board = self.board()?;
        Ok(())
    }

    fn frame(&self) -> Frame<'_> {
        let mut frame = Frame { pattern: &self.stepped_board, births: "0".into(), deaths: "0".into() };
        if let Some(stats) = &self.outcome.stats {
            frame.births = stats.last_births.clone();
            frame.deaths = stats.last_deaths.clone();
        }
        frame
    }
}

fn send_command(game: &mut RemoteGame, name: &str) -> anyhow::Result<()> {
    let request = game.server.post(&format!("/life/{}/{name}", game.id()));
    game.send_command(request)
}

fn read_result(game: &RemoteGame) -> anyhow::Result<Outcome> {
    game.result().context("cannot read the game's result")
}
