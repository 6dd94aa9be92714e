//! Holding an answer until a game is no longer running, and telling the ledger meanwhile that it is being watched.

use std::time::Duration;

use tokio::time::Instant;
use warren_events::{Problem, ProblemKind, Status};
use warren_messaging::Client;
use warren_protocol::{Action, GameId, GameSummary};

use crate::feed::{Listener, POLL_INTERVAL};
use crate::gateway::Gateway;

const WATCH_INTERVAL: Duration = Duration::from_secs(3);

/// Make this before the game is read or changed, so that an ending just afterwards is not missed.
pub struct Waiter<'a> {
    gateway: &'a Gateway,
    listener: Listener,
    wait: Duration,
}

impl<'a> Waiter<'a> {
    pub async fn new(gateway: &'a Gateway, game_id: GameId, wait: Duration) -> Self {
        Self { gateway, listener: gateway.stopped_games.listen(game_id).await, wait }
    }

    /// The game's summary when it is no longer running, or when the wait is over.
    pub async fn until_stopped(mut self, mut summary: GameSummary) -> Result<GameSummary, Problem> {
        let client = &self.gateway.client;
        let stop = &client.context().stop;
        let give_up_at = Instant::now() + self.wait;
        let mut watch = WatchReporter::new(summary.game_id);
        while summary.status == Status::Running && Instant::now() < give_up_at && !stop.is_cancelled() {
            let poll_at = give_up_at.min(Instant::now() + POLL_INTERVAL);
            stop.run_until_cancelled(tokio::time::timeout_at(poll_at, self.listener.next())).await;
            watch.report_if_due(client).await;
            match client.game(summary.game_id).await {
                Ok(record) => summary = record.summary,
                Err(problem) if problem.kind == ProblemKind::NotFound => return Err(problem),
                // The game is recorded and goes on, so an outage must not cost the caller its id.
                Err(_) => {}
            }
        }
        if summary.status == Status::Running && !self.wait.is_zero() {
            // Someone who asks again and again with a short wait is watching too.
            watch.report(client).await;
        }
        Ok(summary)
    }
}

/// Tells the ledger that someone is watching a game, which would otherwise pause after a while.
pub struct WatchReporter {
    game_id: GameId,
    reported_at: Instant,
}

impl WatchReporter {
    pub fn new(game_id: GameId) -> Self {
        Self { game_id, reported_at: Instant::now() }
    }

    pub async fn report_if_due(&mut self, client: &Client) {
        if self.reported_at.elapsed() > WATCH_INTERVAL {
            self.report(client).await;
        }
    }

    /// A report that is lost is made up for by the next.
    async fn report(&mut self, client: &Client) {
        self.reported_at = Instant::now();
        client.post(self.game_id, Action::Watch).await.ok();
    }
}
