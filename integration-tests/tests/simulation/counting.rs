//! A fourth game, which only counts. Each step of a job takes a simulated millisecond, so a job can be as long as a
//! test needs and cost nothing. A real engine's work takes no simulated time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use warren_api::{FORMAT, GameApi, GameInfo};
use warren_events::{Problem, Status};
use warren_game::{
    Answer, Context, Decision, Depth, Game, GameError, Job, Model, Pace, Replay, Rules, Slice, TurnPlan, TurnStart,
};
use warren_protocol::Progress;

pub const SERVICE: &str = "counter";
pub const INTERVAL: Duration = Duration::from_millis(100);
pub const ENDLESS: u64 = 1 << 40;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Plan {
    /// This many steps, one in each [`INTERVAL`].
    Paced(u64),
    /// This many steps as one job.
    Jump(u64),
    /// A job that never gets as far as a checkpoint.
    StuckJump,
    Panic,
    KillWorker,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    plan: Plan,
}

#[derive(Serialize, Deserialize)]
pub struct Count {
    count: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum CountingEvent {
    StartGame { format: u32, plan: Plan },
    Step,
    EndGame,
}

/// What the workers have done, whether or not the ledger accepted it. It outlives their crashes.
#[derive(Default)]
pub struct Observer {
    pub jump_steps: AtomicU64,
    pub paced_steps: Mutex<Vec<Instant>>,
    pub poisonings: AtomicU64,
    /// Makes poisonous turns harmless, as a new release might.
    pub is_cured: AtomicBool,
}

pub struct Counting {
    pub observer: Arc<Observer>,
    /// Crashes this worker.
    pub crash: CancellationToken,
}

impl GameApi for Counting {
    const INFO: GameInfo = GameInfo { name: "counting", services: &[SERVICE], has_long_turns: true, is_study: false };
    type Command = Plan;
    type Query = ();
    type Event = CountingEvent;
    type Settings = Settings;
    type Result = Count;
}

impl Model for Counting {
    type Api = Self;
    type State = Settings;
    type Checkpoint = u64;

    fn begin(first: &CountingEvent) -> Result<(Settings, Status), Problem> {
        match *first {
            CountingEvent::StartGame { plan, .. } => Ok((Settings { plan }, Status::Running)),
            _ => Err(Problem::bad_input("it is not the start of a game")),
        }
    }

    fn evolve(_: &mut Settings, status: Status, event: &CountingEvent) -> Status {
        if matches!(event, CountingEvent::EndGame) { Status::Finished } else { status }
    }

    fn settings(settings: &Settings, _: &u64) -> Settings {
        settings.clone()
    }

    fn result(_: &Settings, &count: &u64) -> Count {
        Count { count }
    }

    fn next_turn(settings: &Settings, _: &u64) -> TurnPlan {
        let interval_ms = matches!(settings.plan, Plan::Paced(_)).then_some(INTERVAL.as_millis() as u32);
        TurnPlan { pace: interval_ms.map_or(Pace::AtOnce, Pace::Every), ..TurnPlan::of(SERVICE) }
    }

    fn progress(settings: &Settings, count: &u64) -> Option<Progress> {
        let Plan::Jump(goal) = settings.plan else { return None };
        Some(Progress::new(count, goal, "steps"))
    }
}

#[async_trait]
impl Rules for Counting {
    type Job = Jump;
    type Replay = StepCount;

    async fn decide(
        &self,
        plan: Plan,
        _: Option<&Game<Self>>,
        _: &Context,
    ) -> Result<Option<Decision<Self>>, GameError> {
        Ok(Some(Decision { events: vec![CountingEvent::StartGame { format: FORMAT, plan }], checkpoint: 0 }))
    }

    async fn start_turn(&self, game: &Game<Self>, _: &Context) -> Result<TurnStart<Self, Jump>, GameError> {
        let count = game.checkpoint;
        let jump = |goal| TurnStart::Job(Jump { count, goal, observer: self.observer.clone() });
        Ok(match game.state.plan {
            Plan::Jump(goal) => jump(Some(goal)),
            Plan::StuckJump => jump(None),
            Plan::Paced(goal) if count < goal => {
                self.observer.paced_steps.lock().push(Instant::now());
                TurnStart::Done(Decision { events: vec![CountingEvent::Step], checkpoint: count + 1 })
            }
            poison @ (Plan::Panic | Plan::KillWorker) if !self.observer.is_cured.load(Ordering::Relaxed) => {
                self.observer.poisonings.fetch_add(1, Ordering::Relaxed);
                assert!(poison == Plan::KillWorker, "hemlock");
                self.crash.cancel();
                std::future::pending().await
            }
            _ => TurnStart::Done(Decision { events: vec![CountingEvent::EndGame], checkpoint: count }),
        })
    }

    async fn answer(&self, (): (), _: Option<&Game<Self>>, _: &Context) -> Result<Answer, GameError> {
        Err(Problem::bad_input("this game takes no queries").into())
    }

    async fn start_replay(
        &self,
        _: &CountingEvent,
        _: Option<&Game<Self>>,
        _: Depth,
        _: &Context,
    ) -> Result<StepCount, GameError> {
        Ok(StepCount(0))
    }
}

pub struct Jump {
    count: u64,
    /// Absent if the jump is stuck.
    goal: Option<u64>,
    observer: Arc<Observer>,
}

#[async_trait]
impl Job<Counting> for Jump {
    async fn advance(&mut self, _: &Game<Counting>, effort: u64, _: &Context) -> Result<Slice, GameError> {
        let steps = self.goal.map_or(effort, |goal| effort.min(goal - self.count));
        tokio::time::sleep(Duration::from_millis(steps)).await;
        self.observer.jump_steps.fetch_add(steps, Ordering::Relaxed);
        let Some(goal) = self.goal else { return Ok(Slice::NothingToSave) };
        self.count += steps;
        Ok(if self.count == goal { Slice::Finished } else { Slice::Advanced })
    }

    fn report(&mut self, _: &Game<Counting>) -> Option<Decision<Counting>> {
        None
    }

    async fn checkpoint(&mut self, _: &Game<Counting>, _: &Context) -> Result<Decision<Counting>, GameError> {
        let events = if self.goal == Some(self.count) { vec![CountingEvent::EndGame] } else { Vec::new() };
        Ok(Decision { events, checkpoint: self.count })
    }

    fn has_time_limit(&self) -> bool {
        true
    }

    fn is_worth_keeping(&self) -> bool {
        true
    }
}

pub struct StepCount(u64);

#[async_trait]
impl Replay<Counting> for StepCount {
    fn check_event(&mut self, event: &CountingEvent) -> Result<(), GameError> {
        self.0 += u64::from(matches!(event, CountingEvent::Step));
        Ok(())
    }

    async fn check_checkpoint(&mut self, stored: &Game<Counting>, _: &Context) -> Result<(), GameError> {
        let expected = if let Plan::Jump(goal) = stored.state.plan { goal } else { self.0 };
        if stored.checkpoint != expected {
            return Err(Problem::bad_input(format!("the count is {}, not {expected}", stored.checkpoint)).into());
        }
        Ok(())
    }
}
