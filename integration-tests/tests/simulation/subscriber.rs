//! A durable subscriber to every event, and a publisher's connection to it.
//!
//! Unlike the rest of the simulated bus, this is as good as RabbitMQ, and no better: it keeps what it has confirmed,
//! and the order of one connection. What is on its way when the connection breaks or its process crashes is lost.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;
use warren_bus::{BusError, Message};
use warren_events::{GameEvent, Status};
use warren_messaging::topology;
use warren_protocol::limits::DELETED;
use warren_protocol::{GameId, GameSummary};

/// To the broker, and again for the confirmation to come back.
const LATENCY: Duration = Duration::from_millis(10);
/// For this long, a broken connection takes messages as if nothing had happened.
const TIME_TO_NOTICE: Duration = Duration::from_millis(30);
const TIME_TO_RECONNECT: Duration = Duration::from_millis(130);
/// In simulated time.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Subscriber {
    /// With their routing keys.
    arrived: Mutex<Vec<(String, Message)>>,
}

/// What the subscriber has had of one game.
#[derive(Debug, Default)]
struct Heard {
    events: u64,
    /// Of the last event's routing key.
    last_word: String,
    is_deleted: bool,
}

impl Subscriber {
    pub fn count(&self) -> usize {
        self.arrived.lock().len()
    }

    /// Waits for every event of `games`, and for the notices of `deleted`, which are as they were last seen.
    pub async fn until_told_of(&self, games: &[GameSummary], deleted: &[GameSummary]) -> Result<(), String> {
        let began = Instant::now();
        loop {
            let heard = self.first_arrivals()?;
            let is_whole = |game: &&GameSummary| {
                let ends_well =
                    |heard: &Heard| heard.events == game.sequence + 1 && heard.last_word == game.status.as_str();
                heard.get(&game.game_id).is_some_and(ends_well)
            };
            let is_gone = |game: &&GameSummary| {
                heard.get(&game.game_id).is_some_and(|heard| heard.is_deleted && heard.events > game.sequence)
            };
            let lacking = games.iter().find(|game| !is_whole(game)).or(deleted.iter().find(|game| !is_gone(game)));
            let Some(game) = lacking else { return Ok(()) };
            if began.elapsed() > PATIENCE {
                let heard = heard.get(&game.game_id);
                return Err(format!(
                    "of a game that reached event {}, the subscriber has had {heard:?}",
                    game.sequence
                ));
            }
            sleep(Duration::from_millis(500)).await;
        }
    }

    /// Fails if anything came for the first time out of order.
    fn first_arrivals(&self) -> Result<BTreeMap<GameId, Heard>, String> {
        let mut games = BTreeMap::<GameId, Heard>::new();
        for (key, message) in self.arrived.lock().iter() {
            let heard = games.entry(message.correlation_id.parse().unwrap()).or_default();
            let last_word = key.rsplit('.').next().unwrap();
            if last_word == DELETED {
                heard.is_deleted = true;
                continue;
            }
            let is_status = serde_json::from_value::<Status>(last_word.into()).is_ok();
            if is_status == message.headers.contains_key(topology::TURN_HEADER) {
                return Err(format!("{key} must have a turn if, and only if, it goes to a worker"));
            }
            let GameEvent { sequence, .. } = serde_json::from_slice(&message.body).unwrap();
            if sequence > heard.events || (sequence == heard.events && heard.is_deleted) {
                return Err(format!("event {sequence} came out of order, when the subscriber had had {heard:?}"));
            }
            if sequence == heard.events {
                heard.events += 1;
                heard.last_word = last_word.into();
            }
        }
        Ok(games)
    }
}

#[derive(Default)]
pub struct Connection(Mutex<Wire>);

#[derive(Default)]
struct Wire {
    on_the_way: VecDeque<(String, Message)>,
    broken_at: Option<Instant>,
}

impl Connection {
    pub fn break_now(&self) {
        self.0.lock().broken_at.get_or_insert_with(Instant::now);
    }

    /// Fails while the connection is known to be broken.
    pub fn send(&self, key: &str, message: Message) -> Result<(), BusError> {
        let mut wire = self.0.lock();
        match wire.broken_at.map(|broken_at| broken_at.elapsed()) {
            Some(time) if time >= TIME_TO_RECONNECT => *wire = Wire::default(),
            Some(time) if time >= TIME_TO_NOTICE => return Err(lost()),
            _ => {}
        }
        wire.on_the_way.push_back((key.into(), message));
        Ok(())
    }

    /// Call it once after each message that was sent.
    pub async fn confirmation(&self, subscriber: &Subscriber, crashed: &CancellationToken) -> Result<(), BusError> {
        self.travel(crashed).await?;
        // Every message takes equally long, so the oldest is due.
        subscriber.arrived.lock().extend(self.0.lock().on_the_way.pop_front());
        self.travel(crashed).await
    }

    async fn travel(&self, crashed: &CancellationToken) -> Result<(), BusError> {
        sleep(LATENCY).await;
        let broken_at = self.0.lock().broken_at;
        if let Some(broken_at) = broken_at {
            sleep_until(broken_at + TIME_TO_NOTICE).await;
        }
        if broken_at.is_some() || crashed.is_cancelled() { Err(lost()) } else { Ok(()) }
    }
}

fn lost() -> BusError {
    BusError::Unavailable("the connection was lost".into())
}
