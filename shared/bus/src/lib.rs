//! Queues, topics and request/reply behind one interface, over RabbitMQ ([`AmqpBus`]) or in process ([`MemoryBus`]).
//! Delivery is at least once. The bus knows nothing of games, and its users cannot tell which one they have.

mod amqp;
mod memory;
mod message;

use std::time::Duration;

use async_trait::async_trait;
use futures::stream::BoxStream;

pub use amqp::{AmqpBus, AmqpSettings, QueueType};
pub use memory::MemoryBus;
pub use message::{Delivery, Message, Settle};

/// The topic exchange behind [`Route::Topic`].
pub const EXCHANGE: &str = "warren.events";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BusError {
    #[error("RabbitMQ is unavailable: {0}")]
    Unavailable(String),
    #[error(
        "the queue `{queue}` exists, but not as a {wanted} queue: set WARREN_QUEUE_TYPE to match it, or stop every \
         service and delete Warren's queues in RabbitMQ"
    )]
    WrongType { queue: String, wanted: QueueType },
    #[error("the queue is full")]
    Full,
    #[error("no answer came in time")]
    NoAnswer,
}

/// A durable queue. Declaring it again with the same description does no harm.
#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub name: String,
    /// A topic pattern whose messages it gets: `*` is one word, `#` any number.
    pub topic: Option<String>,
    pub bound: Option<Bound>,
}

impl Queue {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), topic: None, bound: None }
    }

    pub fn route(&self) -> Route {
        Route::Queue(self.name.clone())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub messages: u32,
    pub bytes: u32,
    pub when_full: WhenFull,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WhenFull {
    DropOldest,
    Refuse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Depth {
    /// Messages that no consumer holds.
    pub waiting: u32,
    pub consumers: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Queue(String),
    Topic(String),
}

#[async_trait]
pub trait Bus: Send + Sync + 'static {
    /// Makes sure that the queue exists, now and after every reconnection.
    async fn declare(&self, queue: &Queue) -> Result<Depth, BusError>;

    /// Returns once the broker has confirmed. Messages go out in the order in which their futures are first polled.
    async fn publish(&self, route: &Route, message: Message) -> Result<(), BusError>;

    /// Declares and consumes the queue until the stream is dropped, through any outage, with at most `prefetch`
    /// messages unsettled.
    fn consume(&self, queue: &Queue, prefetch: u16) -> BoxStream<'static, Delivery>;

    /// Sends a message that expires with `timeout`, and waits for the reply. Either may be lost.
    async fn request(&self, queue: &str, message: Message, timeout: Duration) -> Result<Message, BusError>;

    /// Answers `request`, if it asked for an answer.
    async fn reply(&self, request: &Message, answer: Message) -> Result<(), BusError>;

    /// Takes the oldest message of a declared queue.
    async fn take(&self, queue: &str) -> Result<Option<Delivery>, BusError>;

    async fn purge(&self, queue: &str) -> Result<(), BusError>;

    /// A private, lossy feed of the topics that are later bound to it.
    fn subscribe(&self) -> (Box<dyn Subscription>, BoxStream<'static, Message>);

    /// Why the bus cannot be used just now, if it cannot.
    fn outage(&self) -> Option<BusError>;

    /// For people to read.
    fn name(&self) -> &'static str;

    /// Says goodbye to the broker. What is unsettled goes back to its queue.
    async fn close(&self);
}

/// The topics of a feed. They hold across reconnections; what was sent in between is lost.
#[async_trait]
pub trait Subscription: Send + Sync {
    async fn bind(&self, pattern: &str);
    async fn unbind(&self, pattern: &str);
}

/// Messages that a feed holds for a slow reader before it loses some.
const FEED_CAPACITY: usize = 4096;
