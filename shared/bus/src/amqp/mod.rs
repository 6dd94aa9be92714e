//! The bus on RabbitMQ.
//!
//! lapin's own recovery gives up after a while and leaves closed channels closed, so [`link`] supervises the
//! connections instead: any failure ends the whole [`session`], and a new one is opened, without end.

mod consumer;
mod link;
mod majority;
mod session;
mod wire;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::stream::BoxStream;
use lapin::options::{BasicGetOptions, QueueDeleteOptions, QueuePurgeOptions};
use tokio::sync::oneshot;

use self::link::Link;
use crate::{Bus, BusError, Delivery, Depth, Message, Queue, Route, Subscription};

#[derive(Clone)]
pub struct AmqpSettings {
    /// `amqp://` or `amqps://` URLs of the nodes of one broker, tried in turn.
    pub urls: Vec<String>,
    /// Shown beside the connections in the RabbitMQ UI.
    pub client_name: String,
    pub queue_type: QueueType,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QueueType {
    /// Kept on one node.
    Classic,
    /// Kept on three nodes of a cluster, and usable while two of them are.
    Quorum,
}

/// As RabbitMQ spells it.
impl fmt::Display for QueueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Classic => "classic",
            Self::Quorum => "quorum",
        })
    }
}

pub struct AmqpBus {
    link: Arc<Link>,
}

impl AmqpBus {
    /// Returns at once, and connects in the background.
    pub fn start(settings: AmqpSettings) -> Result<Self, String> {
        Ok(Self { link: Link::start(settings)? })
    }

    /// Removes a queue with all that is in it. Drop its consumers first, or they will declare it again.
    pub async fn delete(&self, queue: &str) -> Result<(), BusError> {
        self.link.forget(queue);
        let session = self.link.session()?;
        let channel = session.chores().await?;
        session.bounded(channel.queue_delete(wire::short(queue), QueueDeleteOptions::default())).await.map(drop)
    }
}

impl Drop for AmqpBus {
    fn drop(&mut self) {
        self.link.closing.cancel();
    }
}

#[async_trait]
impl Bus for AmqpBus {
    async fn declare(&self, queue: &Queue) -> Result<Depth, BusError> {
        self.link.remember(queue);
        self.link.session()?.declare(queue).await
    }

    async fn publish(&self, route: &Route, message: Message) -> Result<(), BusError> {
        self.link.session()?.publish(route, &message).await
    }

    fn consume(&self, queue: &Queue, prefetch: u16) -> BoxStream<'static, Delivery> {
        self.link.remember(queue);
        consumer::consume(self.link.clone(), queue.clone(), prefetch)
    }

    async fn request(&self, queue: &str, message: Message, timeout: Duration) -> Result<Message, BusError> {
        let session = self.link.session()?;
        let (sender, answer) = oneshot::channel();
        session.askers.lock().insert(message.id.clone(), sender);
        let _forget = scopeguard::guard((), |()| drop(session.askers.lock().remove(&message.id)));
        let properties = wire::properties(&message)
            .with_reply_to(session::REPLY_TO.into())
            .with_expiration(timeout.as_millis().to_string().into());
        session.send_unconfirmed(queue, &message.body, properties).await?;
        let answer = session.while_alive(tokio::time::timeout(timeout, answer)).await?;
        answer.ok().and_then(Result::ok).ok_or(BusError::NoAnswer)
    }

    async fn reply(&self, request: &Message, answer: Message) -> Result<(), BusError> {
        let Some(asker) = &request.reply_to else { return Ok(()) };
        let answer = Message { correlation_id: request.id.clone(), ..answer };
        self.link.session()?.send_unconfirmed(asker, &answer.body, wire::properties(&answer)).await
    }

    async fn take(&self, queue: &str) -> Result<Option<Delivery>, BusError> {
        let session = self.link.session()?;
        let channel = session.chores().await?;
        let taken = session.bounded(channel.basic_get(wire::short(queue), BasicGetOptions::default())).await?;
        Ok(taken.map(|taken| wire::delivery(taken.delivery, &channel)))
    }

    async fn purge(&self, queue: &str) -> Result<(), BusError> {
        let session = self.link.session()?;
        let channel = session.chores().await?;
        session.bounded(channel.queue_purge(wire::short(queue), QueuePurgeOptions::default())).await.map(drop)
    }

    fn subscribe(&self) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
        consumer::subscribe(self.link.clone())
    }

    fn outage(&self) -> Option<BusError> {
        self.link.session().err()
    }

    fn name(&self) -> &'static str {
        "rabbitmq"
    }

    async fn close(&self) {
        self.link.close().await;
    }
}
