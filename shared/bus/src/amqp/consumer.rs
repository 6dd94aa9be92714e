//! Consumers that outlive their channels: each starts again after a lost connection or a deleted queue.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use lapin::Channel;
use lapin::options::{BasicCancelOptions, BasicConsumeOptions, BasicQosOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tracing::warn;

use super::session::{self, Session};
use super::supervisor::Supervisor;
use super::wire;
use crate::{BusError, Delivery, EXCHANGE, FEED_CAPACITY, FEED_QUEUE_PREFIX, Message, Queue, QueueType, Subscription};

const RESTART_PAUSE: Duration = Duration::from_millis(500);

/// Runs `attempt` in one session after another, for as long as someone reads the stream.
fn restart_in_each_session<T, Attempt>(
    supervisor: Arc<Supervisor>,
    name: String,
    capacity: usize,
    attempt: impl Fn(Arc<Session>, mpsc::Sender<T>) -> Attempt + Send + 'static,
) -> BoxStream<'static, T>
where
    T: Send + 'static,
    Attempt: Future<Output = Result<(), BusError>> + Send,
{
    let (sender, mut receiver) = mpsc::channel(capacity);
    tokio::spawn(async move {
        while let Some(session) = supervisor.live_session().await
            && !sender.is_closed()
        {
            let outcome = session.while_alive(attempt(session.clone(), sender.clone())).await;
            if let Ok(Err(error)) = outcome {
                tokio::time::sleep(RESTART_PAUSE).await;
                if !session.ended.is_cancelled() {
                    warn!(queue = name, "cannot consume. {error}");
                }
            }
        }
    });
    stream::poll_fn(move |context| receiver.poll_recv(context)).boxed()
}

pub fn consume(supervisor: Arc<Supervisor>, queue: Queue, prefetch: u16) -> BoxStream<'static, Delivery> {
    restart_in_each_session(supervisor, queue.name.clone(), prefetch.into(), move |session, sender| {
        let queue = queue.clone();
        async move {
            session.declare(&queue).await?;
            let channel = session.consuming.create_channel().await?;
            channel.basic_qos(prefetch, BasicQosOptions::default()).await?;
            let name = wire::short(&queue.name);
            // A tag need be unique only on its channel, and each consumer has its own.
            let tag = wire::short(&session.names.replica);
            let options = BasicConsumeOptions::default();
            let consumer = channel.basic_consume(name, tag.clone(), options, FieldTable::default()).await?;
            let mut deliveries = std::pin::pin!(consumer.take_until(sender.closed()));
            while let Some(delivery) = deliveries.next().await {
                sender.send(wire::delivery(delivery?, &channel)).await.ok();
            }
            // The channel stays open for as long as a delivery that came through it is unsettled.
            channel.basic_cancel(tag, BasicCancelOptions::default()).await.ok();
            Ok(())
        }
    })
}

#[derive(Default)]
struct Feed {
    patterns: Mutex<HashSet<String>>,
    /// The queue of the present session. Locked while binding, so that bindings change in the order asked.
    queue: tokio::sync::Mutex<Option<(Arc<Session>, Channel, String)>>,
}

pub fn subscribe(
    supervisor: Arc<Supervisor>,
    purpose: &'static str,
) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
    let feed = Arc::new(Feed::default());
    let subscription = Box::new(feed.clone());
    let messages = restart_in_each_session(supervisor, "feed".into(), FEED_CAPACITY, move |session, sender| {
        let feed = feed.clone();
        async move {
            let mut messages = std::pin::pin!(feed.open(session, purpose).await?.take_until(sender.closed()));
            while let Some(delivery) = messages.next().await {
                let delivery = delivery?;
                sender.try_send(wire::message(&delivery.properties, delivery.data)).ok();
            }
            Ok(())
        }
    });
    (subscription, messages)
}

impl Feed {
    async fn open(&self, session: Arc<Session>, purpose: &str) -> lapin::Result<lapin::Consumer> {
        let mut current = self.queue.lock().await;
        let channel = session.consuming.create_channel().await?;
        // The broker may still hold the queue of our last session, so each gets a random ending.
        let (ending, ..) = uuid::Uuid::new_v4().as_fields();
        let name = format!("{FEED_QUEUE_PREFIX}{purpose}.{}.{ending:08x}", session.names.replica);
        let private = QueueDeclareOptions { exclusive: true, auto_delete: true, ..Default::default() };
        let mut arguments = wire::of_type(QueueType::Classic);
        arguments.insert("x-max-length".into(), AMQPValue::LongLongInt(FEED_CAPACITY as i64));
        channel.queue_declare(wire::short(&name), private, arguments).await?;
        let patterns = self.patterns.lock().clone();
        for pattern in &patterns {
            session::bind(&channel, &name, pattern).await?;
        }
        let no_ack = BasicConsumeOptions { no_ack: true, ..Default::default() };
        let tag = wire::short(&session.names.replica);
        let consumer = channel.basic_consume(wire::short(&name), tag, no_ack, FieldTable::default()).await?;
        *current = Some((session, channel, name));
        Ok(consumer)
    }
}

/// A failure here means that the channel is gone, and the next one is bound from `patterns`.
#[async_trait]
impl Subscription for Arc<Feed> {
    async fn bind(&self, pattern: &str) {
        self.patterns.lock().insert(pattern.into());
        if let Some((session, channel, name)) = &*self.queue.lock().await {
            session.with_timeout(session::bind(channel, name, pattern)).await.ok();
        }
    }

    async fn unbind(&self, pattern: &str) {
        self.patterns.lock().remove(pattern);
        if let Some((session, channel, name)) = &*self.queue.lock().await {
            let (name, pattern) = (wire::short(name), wire::short(pattern));
            session
                .with_timeout(channel.queue_unbind(name, EXCHANGE.into(), pattern, FieldTable::default()))
                .await
                .ok();
        }
    }
}
