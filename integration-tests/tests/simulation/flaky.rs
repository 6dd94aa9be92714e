//! One service's view of a shared bus: unreliable, and gone for good once that service has crashed.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use parking_lot::Mutex;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tokio_util::sync::CancellationToken;
use warren_bus::{Bus, BusError, Delivery, Depth, MemoryBus, Message, Queue, Route, Settle, Subscription};
use warren_events::ledger::{Action, Change};
use warren_service::{Client, Node};

/// The chance of each fault, for each message.
#[derive(Clone, Copy, Default)]
pub struct Weather {
    /// Confirmed, and then lost.
    pub drop: f64,
    pub repeat: f64,
    /// Held back, so that later messages overtake it.
    pub delay: f64,
    /// Acknowledged, and delivered again all the same.
    pub lose_ack: f64,
    /// Every proposal is rewritten to name the present head, as if the ledger did not compare.
    pub defeats_the_comparison: bool,
}

impl Weather {
    pub const STORM: Self =
        Self { drop: 0.03, repeat: 0.1, delay: 0.15, lose_ack: 0.05, defeats_the_comparison: false };
}

const LONGEST_DELAY_MS: u64 = 30;

#[derive(Clone)]
pub struct FlakyBus {
    inner: Arc<MemoryBus>,
    weather: Weather,
    dice: Arc<Mutex<Xoshiro256PlusPlus>>,
    pub crashed: CancellationToken,
}

impl FlakyBus {
    pub fn new(inner: Arc<MemoryBus>, weather: Weather, seed: u64) -> Self {
        let dice = Arc::new(Mutex::new(Xoshiro256PlusPlus::seed_from_u64(seed)));
        Self { inner, weather, dice, crashed: CancellationToken::new() }
    }

    fn happens(&self, chance: f64) -> bool {
        self.dice.lock().random_bool(chance)
    }

    fn alive(&self) -> Result<(), BusError> {
        if self.crashed.is_cancelled() { Err(BusError::Unavailable("crashed".into())) } else { Ok(()) }
    }

    /// When each copy of a message arrives.
    fn arrivals(&self) -> Vec<Duration> {
        let copies = usize::from(!self.happens(self.weather.drop)) + usize::from(self.happens(self.weather.repeat));
        let lateness = |copy| match copy > 0 || self.happens(self.weather.delay) {
            true => Duration::from_millis(self.dice.lock().random_range(1..LONGEST_DELAY_MS)),
            false => Duration::ZERO,
        };
        (0..copies).map(lateness).collect()
    }

    async fn deliver(self, route: Route, mut message: Message, lateness: Duration) {
        if !lateness.is_zero() {
            tokio::time::sleep(lateness).await;
        }
        if self.weather.defeats_the_comparison
            && let Ok(Change { game_id, action: Action::Append(mut proposal) }) = serde_json::from_slice(&message.body)
            && let Ok(record) = Client::new(Node::new(self.inner.clone())).game(game_id).await
        {
            proposal.after = Some(record.head());
            message.body = serde_json::to_vec(&Change { game_id, action: Action::Append(proposal) }).unwrap().into();
        }
        self.inner.publish(&route, message).await.unwrap();
    }
}

struct Doubtful {
    bus: FlakyBus,
    /// Taken by whichever comes first: the acknowledgement, or the crash.
    delivery: Arc<Mutex<Option<Delivery>>>,
    _settled: tokio_util::sync::DropGuard,
}

impl Settle for Doubtful {
    fn ack(self: Box<Self>) -> BoxFuture<'static, ()> {
        let arrives = self.bus.alive().is_ok() && !self.bus.happens(self.bus.weather.lose_ack);
        let delivery = self.delivery.lock().take().filter(|_| arrives);
        Box::pin(async move {
            if let Some(delivery) = delivery {
                delivery.ack().await;
            }
        })
    }

    fn requeue(self: Box<Self>) {
        self.delivery.lock().take();
    }
}

#[async_trait]
impl Bus for FlakyBus {
    async fn declare(&self, queue: &Queue) -> Result<Depth, BusError> {
        self.alive()?;
        self.inner.declare(queue).await
    }

    async fn publish(&self, route: &Route, message: Message) -> Result<(), BusError> {
        self.alive()?;
        for lateness in self.arrivals() {
            tokio::spawn(self.clone().deliver(route.clone(), message.clone(), lateness));
        }
        Ok(())
    }

    fn consume(&self, queue: &Queue, prefetch: u16) -> BoxStream<'static, Delivery> {
        let bus = self.clone();
        let doubt = move |delivery: Delivery| {
            let (message, redelivered) = (delivery.message.clone(), delivery.redelivered);
            let (delivery, settled) = (Arc::new(Mutex::new(Some(delivery))), bus.crashed.child_token());
            let (on_crash, held) = (settled.clone(), delivery.clone());
            tokio::spawn(async move {
                on_crash.cancelled().await;
                held.lock().take();
            });
            Delivery::new(message, redelivered, Doubtful { bus: bus.clone(), delivery, _settled: settled.drop_guard() })
        };
        self.inner.consume(queue, prefetch).take_until(self.crashed.clone().cancelled_owned()).map(doubt).boxed()
    }

    async fn request(&self, queue: &str, message: Message, timeout: Duration) -> Result<Message, BusError> {
        self.alive()?;
        let mut arrivals = self.arrivals().into_iter();
        let Some(first) = arrivals.next() else { return Err(BusError::NoAnswer) };
        for lateness in arrivals {
            tokio::spawn(self.clone().deliver(Route::Queue(queue.into()), message.clone(), lateness));
        }
        if !first.is_zero() {
            tokio::time::sleep(first).await;
        }
        let answer = self.inner.request(queue, message, timeout).await?;
        self.alive()?;
        if self.happens(self.weather.drop) { Err(BusError::NoAnswer) } else { Ok(answer) }
    }

    async fn reply(&self, request: &Message, answer: Message) -> Result<(), BusError> {
        self.alive()?;
        self.inner.reply(request, answer).await
    }

    async fn take(&self, queue: &str) -> Result<Option<Delivery>, BusError> {
        self.inner.take(queue).await
    }

    async fn purge(&self, queue: &str) -> Result<(), BusError> {
        self.inner.purge(queue).await
    }

    fn subscribe(&self) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
        self.inner.subscribe()
    }

    fn outage(&self) -> Option<BusError> {
        self.alive().err()
    }

    fn name(&self) -> &'static str {
        "flaky"
    }

    async fn close(&self) {}
}
