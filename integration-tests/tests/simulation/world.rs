//! Every service in one test, on a fast clock, and a client that keeps trying as a careful user's would.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use parking_lot::Mutex;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tempfile::TempDir;
use tokio_util::task::TaskTracker;
use uuid::Uuid;
use warren_bus::MemoryBus;
use warren_events::ledger::{Action, GamePage, GameQuery, Receipt, Request};
use warren_events::service::{Command, Query, Question};
use warren_events::{Problem, Status, Summary, Verification, time};
use warren_service::worker::WorkerArgs;
use warren_service::{Client, Node, Timing};
use warren_three::Player;

use crate::flaky::{FlakyBus, Weather};

const SERVICES: [&str; 6] = ["ledger", "player1", "player2", "life-worker", "life-worker#2", "alien-sim"];

#[derive(Clone, Parser)]
pub struct Settings {
    #[command(flatten)]
    ledger: warren_ledger::LedgerArgs,
    #[command(flatten)]
    pub worker: WorkerArgs,
    #[command(flatten)]
    life: warren_life_worker::LifeArgs,
    #[command(flatten)]
    aliens: warren_alien_sim::AlienArgs,
}

pub struct World {
    bus: Arc<MemoryBus>,
    weather: Weather,
    timing: Timing,
    pub settings: Settings,
    pub client: Client,
    dice: Mutex<Xoshiro256PlusPlus>,
    running: Mutex<HashMap<&'static str, (Node, FlakyBus)>>,
    pub tasks: TaskTracker,
    _folder: TempDir,
}

impl World {
    pub fn start(seed: u64, weather: Weather) -> Self {
        // Syncing to a real disk would only make it slow.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let database = format!("--database-url=sqlite://{}", folder.path().join("warren.db").display());
        let ms = Duration::from_millis;
        let timing = Timing {
            // With no time at all, turns take the long road.
            short_turn: ms(if seed % 3 == 1 { 0 } else { 1_000 }),
            renewal: ms(40),
            lease: ms(200),
            overdue: ms(50),
            sweep: ms(25),
            ledger_answer: ms(500),
            retry: ms(10),
        };
        let bus = Arc::new(MemoryBus::default());
        let world = Self {
            client: Client::new(Node::new(Arc::new(FlakyBus::new(bus.clone(), weather, seed))).with_timing(timing)),
            bus,
            weather,
            timing,
            settings: Settings::parse_from(["simulation", &database]),
            dice: Mutex::new(Xoshiro256PlusPlus::seed_from_u64(seed)),
            running: Mutex::default(),
            tasks: TaskTracker::new(),
            _folder: folder,
        };
        SERVICES.into_iter().for_each(|service| world.restart(service));
        world
    }

    /// Crashes the service if it is running, and gives the node and bus for its successor.
    pub fn replace(&self, service: &'static str) -> (Node, FlakyBus) {
        let bus = FlakyBus::new(self.bus.clone(), self.weather, self.dice.lock().random());
        let node = Node::new(Arc::new(bus.clone())).with_timing(self.timing);
        if let Some((old_node, old_bus)) = self.running.lock().insert(service, (node.clone(), bus.clone())) {
            // Cut off first, so that nothing that it does on the way out is heard.
            old_bus.crashed.cancel();
            old_node.stop.cancel();
        }
        (node, bus)
    }

    fn restart(&self, service: &'static str) {
        let ((node, _), Settings { ledger, worker, life, aliens }) = (self.replace(service), self.settings.clone());
        self.tasks.spawn(async move {
            match service {
                // Two that create the file at the same moment collide, and a supervisor starts the loser again.
                "ledger" => while warren_ledger::run(node.clone(), &ledger).await.is_err() && node.pause().await {},
                "player1" => warren_player::run(node, Player::One, &worker).await,
                "player2" => warren_player::run(node, Player::Two, &worker).await,
                "alien-sim" => warren_alien_sim::run(node, &aliens, &worker).await,
                _ => warren_life_worker::run(node, &life, &worker).await.unwrap(),
            }
        });
    }

    pub async fn crash_now_and_then(&self, crashes: usize, longest_calm: Duration) {
        for _ in 0..crashes {
            let (calm, victim) = {
                let mut dice = self.dice.lock();
                (longest_calm.mul_f64(dice.random()), SERVICES[dice.random_range(0..SERVICES.len())])
            };
            tokio::time::sleep(calm).await;
            self.restart(victim);
        }
    }

    pub async fn stop(self) {
        self.running.lock().values().for_each(|(node, _)| node.stop.cancel());
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Asks again for as long as the trouble is passing, and does not wait long for an answer that was lost.
    async fn insist<T>(&self, ask: impl AsyncFn() -> Result<T, Problem>) -> Result<T, String> {
        let mut patience = self.timing.ledger_answer;
        loop {
            match tokio::time::timeout(patience, ask()).await {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(problem)) if !problem.is_passing() => return Err(problem.detail),
                Ok(Err(_)) => tokio::time::sleep(self.timing.retry).await,
                Err(_) => patience *= 2,
            }
        }
    }

    async fn send(&self, service: &str, game_id: Uuid, new_game: bool, body: Value) -> Result<Summary, String> {
        let deadline = time::after(time::now(), warren_integration_tests::PATIENCE);
        let command =
            Command { game_id, new_game, receipt: Receipt { id: Uuid::now_v7(), deadline, fingerprint: None }, body };
        self.insist(async || self.client.command(service, &command).await).await
    }

    pub async fn create(&self, service: &str, body: Value) -> Result<Summary, String> {
        self.send(service, Uuid::now_v7(), true, body).await
    }

    pub async fn command(&self, service: &str, game: &Summary, body: Value) -> Result<Summary, String> {
        self.send(service, game.game_id, false, body).await
    }

    pub async fn summary(&self, game: &Summary) -> Result<Summary, String> {
        self.insist(async || Ok(self.client.game(game.game_id).await?.summary)).await
    }

    pub async fn at_rest(&self, game: &Summary) -> Result<Summary, String> {
        loop {
            match self.summary(game).await? {
                Summary { status: Status::Running, .. } => tokio::time::sleep(self.timing.sweep).await,
                at_rest => return Ok(at_rest),
            }
        }
    }

    pub async fn retry(&self, game: &Summary) -> Result<(), String> {
        self.insist(async || self.client.change(game.game_id, Action::Retry).await).await.map(drop)
    }

    /// The game once it has finished and its chain has been verified.
    pub async fn finish(&self, game: Summary) -> Result<Summary, String> {
        let game = self.at_rest(&game).await?;
        let deadline = time::after(time::now(), warren_integration_tests::PATIENCE);
        let query = Query { deadline, question: Question::Verify { game_id: game.game_id } };
        let answer = self
            .insist(async || self.client.unpack(self.client.query(&game.game, &query).await?.content).await)
            .await?;
        match serde_json::from_slice::<Verification>(&answer).unwrap().flaw {
            Some(flaw) => Err(format!("a chain of {} is not valid: {flaw:?}", game.game)),
            None if game.status != Status::Finished => Err(format!("a game did not finish: {game:?}")),
            None => Ok(game),
        }
    }

    pub async fn count_games(&self) -> Result<usize, String> {
        let all = || Request::Games(GameQuery { game: None, status: None, cursor: None, limit: 100 });
        Ok(self.insist(async || self.client.read::<GamePage>(all()).await).await?.games.len())
    }
}
