//! A session: the connections and channels to one broker node, from opening them until any of them fails.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use lapin::options::{
    BasicConsumeOptions, BasicPublishOptions, ConfirmSelectOptions, ExchangeDeclareOptions, QueueBindOptions,
    QueueDeclareOptions,
};
use lapin::types::FieldTable;
use lapin::uri::AMQPUri;
use lapin::{BasicProperties, Channel, Connection, ConnectionProperties, ExchangeKind};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::settings::Names;
use super::wire;
use crate::{BusError, Depth, EXCHANGE, Message, Queue, QueueType, Route};

/// RabbitMQ's direct reply-to, which needs no queue.
pub const REPLY_TO: &str = "amq.rabbitmq.reply-to";
/// A broker under a memory or disk alarm neither refuses nor answers.
const OPERATION_TIMEOUT: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);
const HEALTH_CHECK_INTERVAL: Duration = Duration::from_millis(200);

pub struct Session {
    /// An alarm blocks a connection that publishes. Consumers have their own, so that queues can still drain.
    publishing: Connection,
    pub consuming: Connection,
    confirmed: Channel,
    /// Carries requests and replies.
    unconfirmed: Channel,
    /// For operations that can close their channel, such as declaring a queue that exists as another kind.
    admin_channel: tokio::sync::Mutex<Channel>,
    /// Those who wait for a reply, by the id of their request.
    pub pending_replies: Arc<Mutex<HashMap<String, oneshot::Sender<Message>>>>,
    queue_type: QueueType,
    pub names: Names,
    pub ended: CancellationToken,
}

impl From<lapin::Error> for BusError {
    fn from(error: lapin::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl Session {
    pub async fn open(node: &AMQPUri, queue_type: QueueType, names: Names) -> Result<Arc<Self>, BusError> {
        let name = &names.replica;
        let connect = |purpose| {
            let properties = ConnectionProperties::default().with_connection_name(format!("{name} {purpose}").into());
            Connection::connect_uri(node.clone(), properties)
        };
        let publishing = connect("(publishing)").await?;
        let consuming = connect("(consuming)").await?;

        let admin_channel = consuming.create_channel().await?;
        let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
        admin_channel.exchange_declare(EXCHANGE.into(), ExchangeKind::Topic, durable, FieldTable::default()).await?;
        let confirmed = publishing.create_channel().await?;
        confirmed.confirm_select(ConfirmSelectOptions::default()).await?;
        let unconfirmed = publishing.create_channel().await?;
        let no_ack = BasicConsumeOptions { no_ack: true, ..Default::default() };
        let mut replies =
            unconfirmed.basic_consume(REPLY_TO.into(), wire::short(name), no_ack, FieldTable::default()).await?;

        let session = Arc::new(Self {
            publishing,
            consuming,
            confirmed,
            unconfirmed,
            admin_channel: admin_channel.into(),
            pending_replies: Arc::default(),
            queue_type,
            names,
            ended: CancellationToken::new(),
        });
        let pending_replies = session.pending_replies.clone();
        tokio::spawn(session.ended.clone().run_until_cancelled_owned(async move {
            while let Some(Ok(reply)) = replies.next().await {
                let reply = wire::message(&reply.properties, reply.data);
                if let Some(requester) = pending_replies.lock().remove(&reply.correlation_id) {
                    requester.send(reply).ok();
                }
            }
        }));
        Ok(session)
    }

    pub fn lost() -> BusError {
        BusError::Unavailable("the connection was lost".into())
    }

    pub async fn until_broken(&self) {
        while self.consuming.status().connected()
            && self.confirmed.status().connected()
            && self.unconfirmed.status().connected()
        {
            tokio::time::sleep(HEALTH_CHECK_INTERVAL).await;
        }
    }

    /// Whether a memory or disk alarm is holding up what we publish.
    pub fn is_blocked(&self) -> bool {
        self.publishing.status().blocked()
    }

    pub async fn close(&self) {
        self.ended.cancel();
        let goodbyes = [&self.publishing, &self.consuming].map(|connection| connection.close(200, "goodbye".into()));
        tokio::time::timeout(CLOSE_TIMEOUT, futures::future::join_all(goodbyes)).await.ok();
    }

    pub async fn while_alive<T>(&self, work: impl Future<Output = T>) -> Result<T, BusError> {
        self.ended.run_until_cancelled(work).await.ok_or_else(Self::lost)
    }

    pub async fn with_timeout<T>(&self, operation: impl Future<Output = lapin::Result<T>>) -> Result<T, BusError> {
        match self.while_alive(tokio::time::timeout(OPERATION_TIMEOUT, operation)).await? {
            Ok(result) => Ok(result?),
            Err(_) => Err(BusError::Unavailable("it does not answer; is it short of memory or disk?".into())),
        }
    }

    pub async fn admin_channel(&self) -> Result<Channel, BusError> {
        let mut channel = self.admin_channel.lock().await;
        if !channel.status().connected() {
            *channel = self.with_timeout(self.consuming.create_channel()).await?;
        }
        Ok(channel.clone())
    }

    pub async fn declare(&self, queue: &Queue) -> Result<Depth, BusError> {
        let channel = self.admin_channel().await?;
        let declaring = self.with_timeout(async {
            let durable = QueueDeclareOptions { durable: true, ..Default::default() };
            let arguments = wire::arguments(queue, self.queue_type);
            let declared = channel.queue_declare(wire::short(&queue.name), durable, arguments).await?;
            if let Some(topic) = &queue.topic {
                bind(&channel, &queue.name, topic).await?;
            }
            Ok(Depth { waiting: declared.message_count(), consumers: declared.consumer_count() })
        });
        match declaring.await {
            // AMQP has one code for every mismatch, and only the text tells which.
            Err(BusError::Unavailable(text)) if text.contains("inequivalent arg 'x-queue-type'") => {
                // The next session fails to open for the same reason, which is how it comes to be reported.
                self.ended.cancel();
                Err(BusError::WrongType { queue: queue.name.clone(), wanted: self.queue_type })
            }
            outcome => outcome,
        }
    }

    pub fn properties(&self, message: &Message) -> BasicProperties {
        wire::properties(message).with_app_id(wire::short(&self.names.app_id))
    }

    pub async fn publish(&self, route: &Route, message: &Message) -> Result<(), BusError> {
        let (exchange, key) = match route {
            Route::Queue(name) => ("", name),
            Route::Topic(key) => (EXCHANGE, key),
        };
        let properties = self.properties(message).with_delivery_mode(wire::PERSISTENT);
        let options = BasicPublishOptions::default();
        let sent = self.confirmed.basic_publish(exchange.into(), wire::short(key), options, &message.body, properties);
        let confirmation = self.with_timeout(async { sent.await?.await }).await?;
        if confirmation.is_ack() { Ok(()) } else { Err(BusError::Full) }
    }

    pub async fn send_unconfirmed(
        &self,
        queue: &str,
        body: &[u8],
        properties: BasicProperties,
    ) -> Result<(), BusError> {
        let options = BasicPublishOptions::default();
        let sent = self.unconfirmed.basic_publish("".into(), wire::short(queue), options, body, properties);
        self.with_timeout(sent).await.map(drop)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.ended.cancel();
    }
}

pub async fn bind(channel: &Channel, queue: &str, topic: &str) -> lapin::Result<()> {
    let options = QueueBindOptions::default();
    channel.queue_bind(wire::short(queue), EXCHANGE.into(), wire::short(topic), options, FieldTable::default()).await
}
