//! The bus on RabbitMQ.
//!
//! lapin's own recovery gives up after a while and leaves closed channels closed, so [`supervisor`] supervises the
//! connections instead: any failure ends the whole [`session`], and a new one is opened, without end.

mod consumer;
mod majority;
mod session;
mod settings;
mod supervisor;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::stream::BoxStream;
use lapin::options::{BasicGetOptions, QueueDeleteOptions, QueuePurgeOptions};
use tokio::sync::oneshot;

pub use self::settings::{AmqpOptions, AmqpSettings};
use self::supervisor::Supervisor;
use crate::{Bus, BusError, Delivery, Depth, Message, Queue, Route, Subscription};

pub struct AmqpBus {
    supervisor: Arc<Supervisor>,
}

impl AmqpBus {
    /// Returns at once, and connects in the background.
    pub fn start(settings: AmqpSettings) -> Result<Self, String> {
        Self::start_with_options(settings, &AmqpOptions::default())
    }

    pub fn start_with_options(settings: AmqpSettings, options: &AmqpOptions) -> Result<Self, String> {
        Ok(Self { supervisor: Supervisor::start(settings, options)? })
    }

    /// Removes a queue with all that is in it. Drop its consumers first, or they will declare it again.
    pub async fn delete(&self, queue: &str) -> Result<(), BusError> {
        self.supervisor.forget(queue);
        let session = self.supervisor.session()?;
        let channel = session.admin_channel().await?;
        session.with_timeout(channel.queue_delete(wire::short(queue), QueueDeleteOptions::default())).await.map(drop)
    }
}

impl Drop for AmqpBus {
    fn drop(&mut self) {
        self.supervisor.closing.cancel();
    }
}

#[async_trait]
impl Bus for AmqpBus {
    async fn declare(&self, queue: &Queue) -> Result<Depth, BusError> {
        self.supervisor.remember(queue);
        self.supervisor.session()?.declare(queue).await
    }

    async fn publish(&self, route: &Route, message: Message) -> Result<(), BusError> {
        self.supervisor.session()?.publish(route, &message).await
    }

    fn consume(&self, queue: &Queue, prefetch: u16) -> BoxStream<'static, Delivery> {
        self.supervisor.remember(queue);
        consumer::consume(self.supervisor.clone(), queue.clone(), prefetch)
    }

    async fn request(&self, queue: &str, message: Message, timeout: Duration) -> Result<Message, BusError> {
        let session = self.supervisor.session()?;
        let (sender, answer) = oneshot::channel();
        session.pending_replies.lock().insert(message.id.clone(), sender);
        let _forget = scopeguard::guard((), |()| drop(session.pending_replies.lock().remove(&message.id)));
        let properties = session
            .properties(&message)
            .with_reply_to(session::REPLY_TO.into())
            .with_expiration(timeout.as_millis().to_string().into());
        session.send_unconfirmed(queue, &message.body, properties).await?;
        let answer = session.while_alive(tokio::time::timeout(timeout, answer)).await?;
        answer.ok().and_then(Result::ok).ok_or(BusError::NoAnswer)
    }

    async fn reply(&self, request: &Message, answer: Message) -> Result<(), BusError> {
        let Some(requester) = &request.reply_to else { return Ok(()) };
        let answer = Message { correlation_id: request.id.clone(), ..answer };
        let session = self.supervisor.session()?;
        session.send_unconfirmed(requester, &answer.body, session.properties(&answer)).await
    }

    async fn take(&self, queue: &str) -> Result<Option<Delivery>, BusError> {
        let session = self.supervisor.session()?;
        let channel = session.admin_channel().await?;
        let taken = session.with_timeout(channel.basic_get(wire::short(queue), BasicGetOptions::default())).await?;
        Ok(taken.map(|taken| wire::delivery(taken.delivery, &channel)))
    }

    async fn purge(&self, queue: &str) -> Result<(), BusError> {
        let session = self.supervisor.session()?;
        let channel = session.admin_channel().await?;
        session.with_timeout(channel.queue_purge(wire::short(queue), QueuePurgeOptions::default())).await.map(drop)
    }

    fn subscribe(&self) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
        self.subscribe_for("events")
    }

    fn subscribe_for(&self, purpose: &'static str) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
        consumer::subscribe(self.supervisor.clone(), purpose)
    }

    fn outage(&self) -> Option<BusError> {
        self.supervisor.session().err()
    }

    fn name(&self) -> &'static str {
        "rabbitmq"
    }

    fn virtual_host(&self) -> Option<String> {
        self.supervisor.virtual_host.clone()
    }

    async fn close(&self) {
        self.supervisor.close().await;
    }
}
