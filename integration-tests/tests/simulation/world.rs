//! Every service on one thread and one simulated clock. A service that crashes is started again.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use clap::Parser;
use futures::future::try_join_all;
use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;
use warren_events::time::Millis;
use warren_host::{Clock, Host, MIB, Random, Simulation};
use warren_messaging::{Client, ServiceContext};
use warren_three::Player;
use warren_worker::WorkerArgs;

use crate::counting::{self, Counting, Observer};
use crate::flaky::{FlakyBus, Network, Weather};
use crate::subscriber::Subscriber;
use crate::summing::{self, Summing};
use crate::user::User;

/// 2030-01-01. Far from the real time, so that code which reads the system's clock shows up.
const START_TIME: Millis = 1_893_456_000_000;
/// In simulated time.
const TIME_LIMIT: Duration = Duration::from_secs(900);
const RESTART_TIME: Duration = Duration::from_millis(100);

/// The database driver's tasks need a real clock.
static DATABASE_RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap());

#[derive(Clone, Parser)]
struct Args {
    #[command(flatten)]
    ledger: warren_ledger::LedgerArgs,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    life: warren_life_worker::LifeArgs,
    #[command(flatten)]
    aliens: warren_alien_sim::AlienArgs,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub seed: u64,
    pub weather: Weather,
    /// A second replica of a service has `#2` after its name.
    pub services: &'static [&'static str],
    pub computation_time: Duration,
    /// How many shards a worker plays at once.
    pub threads: u16,
}

pub struct World {
    setup: Setup,
    args: Args,
    network: Arc<Network>,
    random: Random,
    pub clock: Clock,
    pub observer: Arc<Observer>,
    /// Cancelling one of these crashes that service.
    crash_signals: Mutex<BTreeMap<&'static str, CancellationToken>>,
    stop: CancellationToken,
}

pub struct Run<T> {
    pub outcome: Result<T, String>,
    /// Every message, with its time.
    pub trace: Vec<String>,
}

impl Setup {
    /// With a bus that has no faults.
    pub fn calm(services: &'static [&'static str]) -> Self {
        Self { seed: 1, weather: Weather::default(), services, computation_time: Duration::from_millis(1), threads: 1 }
    }

    /// Starts the services, plays the story, and stops them.
    pub fn run<T>(self, story: impl AsyncFnOnce(&World, &User) -> Result<T, String>) -> Run<T> {
        // Syncing to a real disk would only make it slow.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let database = format!("--database-url=sqlite://{}", folder.path().join("warren.db").display());
        let threads = format!("--threads={}", self.threads);
        let args = Args::parse_from(["simulation", &database, &threads, "--default-interval-ms=100"]);
        let runtime = Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        runtime.block_on(async {
            let world = Arc::new(World::new(self, args));
            let services = self.services.iter();
            let supervisors: Vec<_> = services.map(|service| tokio::spawn(world.clone().supervise(service))).collect();
            let user = User::new(Client::new(world.new_context("user").0));
            let outcome = tokio::time::timeout(TIME_LIMIT, story(&world, &user)).await;
            world.stop.cancel();
            tokio::time::timeout(TIME_LIMIT, try_join_all(supervisors)).await.expect("a service did not stop").unwrap();
            let trace = std::mem::take(&mut *world.network.trace.lock());
            Run { outcome: outcome.unwrap_or_else(|_| Err("a game is stuck".into())), trace }
        })
    }

    /// Like [`run`](Self::run), for a story that makes its own assertions.
    pub fn check(self, story: impl AsyncFnOnce(&World, &User) -> Result<(), String>) {
        if let Err(reason) = self.run(story).outcome {
            panic!("seed {}: {reason}", self.seed);
        }
    }
}

impl World {
    fn new(setup: Setup, args: Args) -> Self {
        Self {
            setup,
            args,
            network: Arc::new(Network::new(setup.weather)),
            random: Random::seeded(setup.seed),
            clock: Clock::simulated(START_TIME),
            observer: Arc::default(),
            crash_signals: Mutex::default(),
            stop: CancellationToken::new(),
        }
    }

    pub fn subscriber(&self) -> &Subscriber {
        &self.network.subscriber
    }

    /// The service is cut off from the bus at once, so nothing that it does on the way out is heard.
    pub fn crash(&self, service: &str) {
        self.crash_signals.lock()[service].cancel();
    }

    pub async fn crash_now_and_then(&self, victims: &[&str], crashes: usize, longest_calm: Duration) {
        for _ in 0..crashes {
            tokio::time::sleep(longest_calm.mul_f64(self.random.value())).await;
            self.crash(victims[self.random.below(victims.len() as u32) as usize]);
        }
    }

    /// For a new process. Beside it is the signal that cuts the process off.
    fn new_context(&self, name: &'static str) -> (ServiceContext, CancellationToken) {
        let bus = FlakyBus::new(name, self.network.clone(), self.random.value());
        let crashed = bus.crashed.clone();
        let host = Host::simulated(Simulation {
            seed: self.random.value(),
            clock: self.clock.clone(),
            memory_bytes: 4_096 * MIB,
            computation_time: self.setup.computation_time,
            database_runtime: DATABASE_RUNTIME.handle().clone(),
        });
        (ServiceContext::on_host(Arc::new(bus), host), crashed)
    }

    async fn supervise(self: Arc<Self>, service: &'static str) {
        let mut processes = Vec::new();
        while !self.stop.is_cancelled() {
            let (context, crashed) = self.new_context(service);
            self.crash_signals.lock().insert(service, crashed.clone());
            let stop_process = context.stop.clone();
            processes.push(tokio::spawn(self.clone().serve(service, context, crashed.clone())));
            self.stop.run_until_cancelled(crashed.cancelled()).await;
            stop_process.cancel();
            tokio::time::sleep(RESTART_TIME).await;
        }
        try_join_all(processes).await.unwrap();
    }

    async fn serve(self: Arc<Self>, service: &'static str, context: ServiceContext, crash: CancellationToken) {
        let Args { ledger, worker, life, aliens } = &self.args;
        match service.trim_end_matches("#2") {
            "ledger" => warren_ledger::run(context, ledger).await.unwrap(),
            "player1" => warren_player::run(context, Player::One, worker).await,
            "player2" => warren_player::run(context, Player::Two, worker).await,
            "life-worker" => warren_life_worker::run(context, life, worker).await.unwrap(),
            "alien-sim" => warren_alien_sim::run(context, aliens, worker).await,
            counting::SERVICE => {
                let rules = Counting { observer: self.observer.clone(), crash };
                warren_worker::run(context, rules, counting::SERVICE, worker).await;
            }
            summing::SERVICE => {
                warren_worker::run_study(context, Summing { observer: self.observer.clone(), crash }, worker).await;
            }
            other => panic!("there is no service {other}"),
        }
    }
}
