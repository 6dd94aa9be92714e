//! What the tasks of one worker share.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard, Semaphore};
use tracing::{debug, info};
use warren_events::{Draft, Problem, excerpt};
use warren_game::Context;
use warren_messaging::{Client, LogLimit, ServiceContext};
use warren_protocol::{GameId, GameRecord};

use crate::ledger_archive::LedgerArchive;
use crate::{Handler, Role, WorkerArgs};

const LOG_LINE_CHARS: usize = 300;

pub(crate) struct Worker {
    pub handler: Arc<dyn Handler>,
    pub role: Role,
    pub client: Client,
    pub job_time_limit: Duration,
    /// One permit for each long turn in hand. The queue's prefetch limits them too, but it starts afresh after a
    /// reconnection, while they go on.
    pub long_slots: Semaphore,
    /// One permit, for the turn that is suspected of killing workers. See `turns`.
    pub suspect_slot: Arc<Semaphore>,
    /// Commands for one game wait for each other here, so that they do not keep taking the game from each other.
    game_locks: parking_lot::Mutex<HashMap<GameId, Weak<Mutex<()>>>>,
    archive: Arc<LedgerArchive>,
    log_limit: LogLimit,
}

impl Worker {
    pub fn new(context: ServiceContext, handler: Arc<dyn Handler>, role: Role, args: &WorkerArgs) -> Self {
        let client = Client::new(context);
        Self {
            handler,
            role,
            log_limit: LogLimit::new(role.service, "events"),
            job_time_limit: Duration::from_secs(args.max_job_seconds.into()),
            long_slots: Semaphore::new(args.long_turns.into()),
            suspect_slot: Arc::new(Semaphore::new(1)),
            game_locks: parking_lot::Mutex::default(),
            archive: Arc::new(LedgerArchive::new(client.clone())),
            client,
        }
    }

    pub fn service(&self) -> &ServiceContext {
        self.client.context()
    }

    pub fn game_context(&self, game_id: GameId) -> Context {
        Context::new(game_id, self.service().host.clone(), self.archive.clone())
    }

    /// Tells the game's story, one line for each event. The current span gives the lines their game's id.
    pub fn log_events(&self, events: &[Draft]) {
        for event in events {
            let line = || excerpt(&self.handler.describe(event), LOG_LINE_CHARS);
            if self.handler.progress_event() == Some(&event.kind) {
                debug!("{}", line());
            } else if self.log_limit.allows_line() {
                info!("{}", line());
            }
        }
    }

    /// The game, if there is one. A game of another kind is an error.
    pub async fn find_game(&self, game_id: GameId) -> Result<Option<GameRecord>, Problem> {
        let record = self.client.find_game(game_id).await?;
        let ours = self.handler.game();
        match record.as_ref().map(|record| &record.summary.game) {
            Some(other) if other != ours => {
                Err(Problem::not_found(format!("game {game_id} is a game of {other}, not of {ours}")))
            }
            _ => Ok(record),
        }
    }

    pub async fn lock_game(&self, game_id: GameId) -> OwnedMutexGuard<()> {
        let lock = {
            let mut locks = self.game_locks.lock();
            locks.retain(|_, lock| lock.strong_count() > 0);
            let lock = locks.get(&game_id).and_then(Weak::upgrade).unwrap_or_default();
            locks.insert(game_id, Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }
}
