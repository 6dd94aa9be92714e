//! A game of any kind that this command has created on a server.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::bail;
use reqwest::blocking::RequestBuilder;
use serde::de::DeserializeOwned;
use warren_events::{Status, from_value};
use warren_protocol::{GameId, GameSummary, Progress};

use super::client::Server;
use super::retry::with_retries;
use crate::terminal::{self, DIM, printable};

/// The length of one long poll. The gateway counts a client that waits this long as watching the game, and so does
/// not pause a long run for being unwatched.
const LONG_POLL_SECONDS: u32 = 30;
/// How often a waiting caller gets to update its progress line and to check for Ctrl-C.
const TICK_INTERVAL: Duration = Duration::from_millis(250);

pub struct RemoteGame<'a> {
    pub server: &'a Server,
    /// From the server's latest answer to a command or a wait.
    summary: GameSummary,
}

impl<'a> RemoteGame<'a> {
    /// Sends a request that creates a game.
    pub fn create(server: &'a Server, request: RequestBuilder) -> anyhow::Result<Self> {
        Ok(Self { server, summary: server.json(request)? })
    }

    /// Tells the user where to find the game, which goes on if this command is interrupted.
    pub fn print_location(&self) {
        terminal::note(format_args!("{DIM}Game {} on {}.{DIM:#}", self.id(), self.server.address));
    }

    pub fn id(&self) -> GameId {
        self.summary.game_id
    }

    pub fn is_finished(&self) -> bool {
        self.summary.status == Status::Finished
    }

    /// Asks the server how far the game has got, without a study's whole result.
    pub fn fetch_progress(&self) -> anyhow::Result<Option<Progress>> {
        let summary: GameSummary = self.server.json(self.server.get(&format!("/games/{}?brief=true", self.id())))?;
        Ok(summary.progress)
    }

    pub fn settings<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        Ok(from_value(self.summary.settings.clone())?)
    }

    pub fn result<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        Ok(from_value(self.summary.result.clone())?)
    }

    /// Asks the server how the game stands now. `self` is left as it is.
    pub fn fetch_latest(&self) -> anyhow::Result<Self> {
        Ok(Self { server: self.server, summary: self.server.summary(self.id())? })
    }

    pub fn cancel(&mut self) -> anyhow::Result<()> {
        self.summary = self.server.cancel(&self.summary)?;
        Ok(())
    }

    /// Sends a request that is answered with this game's new summary.
    pub fn send_command(&mut self, request: RequestBuilder) -> anyhow::Result<()> {
        self.summary = self.server.json(request)?;
        Ok(())
    }

    /// Waits until the game is no longer running. A game that has failed is an error.
    ///
    /// `on_tick` is called a few times a second, and may end the wait early.
    pub fn wait_while_running(
        &mut self,
        mut on_tick: impl FnMut(&mut Self) -> anyhow::Result<ControlFlow<()>>,
    ) -> anyhow::Result<()> {
        // A long poll blocks, so it gets a thread of its own. Nobody receives its answer if the wait has ended early.
        let (sender, receiver) = mpsc::channel();
        let server = self.server.clone();
        let summary = self.summary.clone();
        thread::spawn(move || sender.send(long_poll_while_running(&server, summary)).ok());
        loop {
            match receiver.recv_timeout(TICK_INTERVAL) {
                Ok(answer) => {
                    self.summary = answer?;
                    break;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(error.into()),
            }
            if on_tick(self)?.is_break() {
                break;
            }
        }
        if self.summary.status == Status::Failed {
            let reason = printable(self.summary.reason.as_deref().unwrap_or_default());
            bail!("the game failed: {reason}; `warren games retry {}` tries it again", self.id());
        }
        Ok(())
    }
}

fn long_poll_while_running(server: &Server, mut summary: GameSummary) -> anyhow::Result<GameSummary> {
    let path = format!("/games/{}?wait={LONG_POLL_SECONDS}", summary.game_id);
    while summary.status == Status::Running {
        summary = with_retries(|| server.json(server.get(&path)))?;
    }
    Ok(summary)
}
