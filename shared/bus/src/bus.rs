//! The interface that both buses have.

use std::time::Duration;

use async_trait::async_trait;
use futures::stream::BoxStream;

use crate::{Delivery, Depth, Message, Queue, QueueType, Route};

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
    ///
    /// `queue` may also be the `reply_to` of a request, with that request's id as the message's `correlation_id`. The
    /// message is then a reply that asks for a reply of its own.
    async fn request(&self, queue: &str, message: Message, timeout: Duration) -> Result<Message, BusError>;

    /// Answers `request`, if it asked for an answer.
    async fn reply(&self, request: &Message, answer: Message) -> Result<(), BusError>;

    /// Takes the oldest message of a declared queue.
    async fn take(&self, queue: &str) -> Result<Option<Delivery>, BusError>;

    async fn purge(&self, queue: &str) -> Result<(), BusError>;

    /// A private, lossy feed of the topics that are later bound to it.
    fn subscribe(&self) -> (Box<dyn Subscription>, BoxStream<'static, Message>);

    /// Like [`subscribe`](Self::subscribe). `purpose` goes in the name of the feed's queue, if it has one.
    fn subscribe_for(&self, _purpose: &'static str) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
        self.subscribe()
    }

    /// Why the bus cannot be used just now, if it cannot.
    fn outage(&self) -> Option<BusError>;

    /// For people to read.
    fn name(&self) -> &'static str;

    /// The broker's virtual host, if there is a broker.
    fn virtual_host(&self) -> Option<String> {
        None
    }

    /// Every queue that exists, without declaring any. Empty if the bus cannot list them, as AMQP cannot.
    fn list_queues(&self) -> Vec<(Queue, Depth)> {
        Vec::new()
    }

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
pub(crate) const FEED_CAPACITY: usize = 4096;
