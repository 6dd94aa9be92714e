//! A game on a server: starting it, waiting for it, and following its events.

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use reqwest::blocking::RequestBuilder;
use reqwest::{StatusCode, header};
use uuid::Uuid;
use warren_events::{GameEvent, Status, Summary};

use super::{Server, Trouble};
use crate::terminal::{self, DIM, printable};

/// Long enough for the gateway to count us as someone watching, so that a long run is not paused.
const WAIT_SECONDS: u32 = 30;
const GLANCE: Duration = Duration::from_millis(250);
/// A game outlives a restart of its server, so whoever waits for it bears with an outage for this long.
const PATIENCE: Duration = Duration::from_secs(30);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

impl Server {
    /// Says which game was made, since it goes on if this command is interrupted.
    pub fn create(&self, request: RequestBuilder) -> anyhow::Result<Summary> {
        let summary: Summary = self.json(request)?;
        terminal::note(format_args!("{DIM}Game {} on {}.{DIM:#}", summary.game_id, self.address));
        Ok(summary)
    }

    pub fn summary(&self, id: Uuid) -> anyhow::Result<Summary> {
        self.json(self.get(&format!("/games/{id}")))
    }

    /// Waits until the game is no longer running. `glance` is called a few times a second, and may end the wait with
    /// a summary of its own. A game that has failed is an error.
    pub fn until_at_rest(
        &self,
        summary: Summary,
        mut glance: impl FnMut() -> anyhow::Result<ControlFlow<Summary>>,
    ) -> anyhow::Result<Summary> {
        let (server, (sender, rested)) = (self.clone(), mpsc::channel());
        thread::spawn(move || sender.send(server.wait(summary)).ok());
        let summary = loop {
            match rested.recv_timeout(GLANCE) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                answer => break answer??,
            }
            if let ControlFlow::Break(summary) = glance()? {
                break summary;
            }
        };
        if summary.status == Status::Failed {
            let (id, reason) = (summary.game_id, printable(summary.reason.unwrap_or_default()));
            bail!("the game failed: {reason}; `warren games retry {id}` tries it again");
        }
        Ok(summary)
    }

    fn wait(&self, mut summary: Summary) -> anyhow::Result<Summary> {
        let path = format!("/games/{}?wait={WAIT_SECONDS}", summary.game_id);
        while summary.status == Status::Running {
            summary = patiently(|| self.json(self.get(&path)))?;
        }
        Ok(summary)
    }

    /// Hands over a game's events from the first, each once, until the game has ended.
    pub fn follow(&self, id: Uuid, mut on_event: impl FnMut(GameEvent) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let open = |after: Option<u64>| {
            let request = self.get(&format!("/games/{id}/events")).query(&[("after", after)]);
            Ok(self.send(request.header(header::ACCEPT, "text/event-stream"))?)
        };
        let (mut stream, mut last) = (open(None)?, None);
        while stream.status() != StatusCode::NO_CONTENT {
            let before = last;
            for line in BufReader::new(stream).lines().map_while(Result::ok) {
                if let Some(data) = line.strip_prefix("data:") {
                    let event: GameEvent = serde_json::from_str(data).context("the server sent a malformed event")?;
                    last = Some(event.sequence);
                    on_event(event)?;
                }
            }
            if last == before {
                thread::sleep(RETRY_PAUSE);
            }
            stream = patiently(|| open(last))?;
        }
        Ok(())
    }
}

fn patiently<T>(attempt: impl Fn() -> anyhow::Result<T>) -> anyhow::Result<T> {
    let mut down_since = None;
    loop {
        match attempt() {
            Err(error)
                if error.downcast_ref().is_some_and(Trouble::is_passing)
                    && down_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE =>
            {
                thread::sleep(RETRY_PAUSE);
            }
            outcome => return outcome,
        }
    }
}
