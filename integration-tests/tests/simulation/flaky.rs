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
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use warren_api::classic;
use warren_bus::{Bus, BusError, Delivery, Depth, MemoryBus, Message, Queue, Route, Settle, Subscription};
use warren_events::Problem;
use warren_messaging::{json_message, topology};
use warren_protocol::{Action, Change, GameRecord, LedgerRequest};

use crate::subscriber::{Connection, Subscriber};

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
    /// The publisher's connection breaks as it sends an event.
    pub break_connection: f64,
    /// Every proposal is rewritten to name the present head, as if the ledger did not compare.
    pub defeats_the_comparison: bool,
}

impl Weather {
    pub const STORM: Self = Self {
        drop: 0.03,
        repeat: 0.1,
        delay: 0.15,
        lose_ack: 0.05,
        break_connection: 0.02,
        defeats_the_comparison: false,
    };
}

const LONGEST_DELAY_MS: u64 = 300;

/// What all services share.
pub struct Network {
    bus: MemoryBus,
    weather: Weather,
    began: Instant,
    /// A line for each message that has been sent.
    pub trace: Mutex<Vec<String>>,
    pub subscriber: Subscriber,
}

impl Network {
    pub fn new(weather: Weather) -> Self {
        Self {
            bus: MemoryBus::default(),
            weather,
            began: Instant::now(),
            trace: Mutex::default(),
            subscriber: Subscriber::default(),
        }
    }

    /// Rewrites a proposal to name its game's present head.
    async fn with_present_head(&self, message: &Message) -> Option<Message> {
        let Change { game_id, action: Action::Append(mut proposal), .. } =
            serde_json::from_slice(&message.body).ok()?
        else {
            return None;
        };
        let request = json_message("request", game_id, &LedgerRequest::Game { game_id });
        let answer = self.bus.request(&topology::ledger_requests().name, request, Duration::from_secs(1)).await.ok()?;
        let record: Result<GameRecord, Problem> = serde_json::from_slice(&answer.body).unwrap();
        proposal.after = Some(record.ok()?.head());
        Some(json_message("change", game_id, &Change::new(game_id, Action::Append(proposal))))
    }
}

#[derive(Clone)]
pub struct FlakyBus {
    sender: &'static str,
    network: Arc<Network>,
    dice: Arc<Mutex<Xoshiro256PlusPlus>>,
    connection: Arc<Connection>,
    pub crashed: CancellationToken,
}

impl FlakyBus {
    pub fn new(sender: &'static str, network: Arc<Network>, seed: u64) -> Self {
        let dice = Arc::new(Mutex::new(Xoshiro256PlusPlus::seed_from_u64(seed)));
        Self { sender, network, dice, connection: Arc::default(), crashed: CancellationToken::new() }
    }

    fn happens(&self, chance: f64) -> bool {
        self.dice.lock().random_bool(chance)
    }

    fn alive(&self) -> Result<(), BusError> {
        if self.crashed.is_cancelled() { Err(BusError::Unavailable("crashed".into())) } else { Ok(()) }
    }

    /// The bus's own ids of messages are left out: they only match replies to requests.
    fn trace(&self, to: &str, message: &Message) {
        let time = self.network.began.elapsed();
        let Message { kind, headers, body, .. } = message;
        let body = String::from_utf8_lossy(body);
        self.network.trace.lock().push(format!("{time:?} {} to {to}: {kind} {headers:?} {body}", self.sender));
    }

    /// When each copy of a message arrives.
    fn arrivals(&self, to: &str) -> Vec<Duration> {
        // The classic queue keeps no receipts and is not swept. It counts on the broker, which does not copy a request
        // unmarked, and neither loses nor reorders what it has confirmed.
        if to == classic::REQUESTS || to == topology::classic_states().name {
            return vec![Duration::ZERO];
        }
        let weather = self.network.weather;
        let copies = usize::from(!self.happens(weather.drop)) + usize::from(self.happens(weather.repeat));
        let lateness = |copy| match copy > 0 || self.happens(weather.delay) {
            true => Duration::from_millis(self.dice.lock().random_range(1..LONGEST_DELAY_MS)),
            false => Duration::ZERO,
        };
        (0..copies).map(lateness).collect()
    }

    /// The same delivery, which goes back to its queue if its acknowledgement is lost or its holder crashes.
    fn doubtful(&self, delivery: Delivery) -> Delivery {
        let message = delivery.message.clone();
        let redelivered = delivery.redelivered;
        let delivery = Arc::new(Mutex::new(Some(delivery)));
        let settled = self.crashed.child_token();
        let (settled_or_crashed, held) = (settled.clone(), delivery.clone());
        tokio::spawn(async move {
            settled_or_crashed.cancelled().await;
            held.lock().take();
        });
        Delivery::new(message, redelivered, Doubtful { bus: self.clone(), delivery, _settled: settled.drop_guard() })
    }

    async fn deliver(self, route: Route, mut message: Message, lateness: Duration) {
        if !lateness.is_zero() {
            tokio::time::sleep(lateness).await;
        }
        if self.network.weather.defeats_the_comparison {
            message = self.network.with_present_head(&message).await.unwrap_or(message);
        }
        self.network.bus.publish(&route, message).await.unwrap();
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
        let arrives = self.bus.alive().is_ok() && !self.bus.happens(self.bus.network.weather.lose_ack);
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
        self.network.bus.declare(queue).await
    }

    async fn publish(&self, route: &Route, message: Message) -> Result<(), BusError> {
        self.alive()?;
        let (Route::Queue(to) | Route::Topic(to)) = route;
        self.trace(to, &message);
        if let Route::Topic(key) = route {
            if self.happens(self.network.weather.break_connection) {
                self.connection.break_now();
            }
            self.connection.send(key, message.clone())?;
        }
        // A worker may get an event that the subscriber does not, as when the broker dies before it has written both.
        for lateness in self.arrivals(to) {
            tokio::spawn(self.clone().deliver(route.clone(), message.clone(), lateness));
        }
        match route {
            Route::Topic(_) => self.connection.confirmation(&self.network.subscriber, &self.crashed).await,
            Route::Queue(_) => Ok(()),
        }
    }

    fn consume(&self, queue: &Queue, prefetch: u16) -> BoxStream<'static, Delivery> {
        let bus = self.clone();
        let doubt = move |delivery| bus.doubtful(delivery);
        self.network.bus.consume(queue, prefetch).take_until(self.crashed.clone().cancelled_owned()).map(doubt).boxed()
    }

    async fn request(&self, queue: &str, message: Message, timeout: Duration) -> Result<Message, BusError> {
        self.alive()?;
        // A name without a dot is a conversation's address. That is a message's id, which the trace leaves out.
        self.trace(if queue.contains('.') { queue } else { "the other side" }, &message);
        let mut arrivals = self.arrivals(queue).into_iter();
        let Some(first) = arrivals.next() else { return Err(BusError::NoAnswer) };
        for lateness in arrivals {
            tokio::spawn(self.clone().deliver(Route::Queue(queue.into()), message.clone(), lateness));
        }
        if !first.is_zero() {
            tokio::time::sleep(first).await;
        }
        let answer = self.network.bus.request(queue, message, timeout).await?;
        self.alive()?;
        if self.happens(self.network.weather.drop) { Err(BusError::NoAnswer) } else { Ok(answer) }
    }

    async fn reply(&self, request: &Message, answer: Message) -> Result<(), BusError> {
        self.alive()?;
        self.trace("the caller", &answer);
        self.network.bus.reply(request, answer).await
    }

    async fn take(&self, queue: &str) -> Result<Option<Delivery>, BusError> {
        self.alive()?;
        Ok(self.network.bus.take(queue).await?.map(|delivery| self.doubtful(delivery)))
    }

    async fn purge(&self, queue: &str) -> Result<(), BusError> {
        self.alive()?;
        self.network.bus.purge(queue).await
    }

    fn subscribe(&self) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
        self.network.bus.subscribe()
    }

    fn outage(&self) -> Option<BusError> {
        self.alive().err()
    }

    fn name(&self) -> &'static str {
        "flaky"
    }

    async fn close(&self) {}
}
