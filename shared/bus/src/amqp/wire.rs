//! Between the bus's own types and AMQP's.

use std::time::SystemTime;

use futures::future::BoxFuture;
use lapin::options::{BasicAckOptions, BasicNackOptions};
use lapin::types::{AMQPValue, FieldTable, ShortString};
use lapin::{Acker, BasicProperties, Channel};

use crate::{Delivery, Message, Queue, QueueType, Settle, WhenFull};

pub const PERSISTENT: u8 = 2;

/// `ShortString::from` panics above 255 bytes.
pub fn short(text: &str) -> ShortString {
    text[..text.floor_char_boundary(255)].into()
}

pub fn properties(message: &Message) -> BasicProperties {
    let mut headers = FieldTable::default();
    for (name, value) in &message.headers {
        headers.insert(short(name), AMQPValue::LongString(value.as_str().into()));
    }
    BasicProperties::default()
        .with_message_id(short(&message.id))
        .with_correlation_id(short(&message.correlation_id))
        .with_type(short(&message.kind))
        .with_content_type("application/json".into())
        .with_timestamp(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs())
        .with_headers(headers)
}

pub fn message(properties: &BasicProperties, body: Vec<u8>) -> Message {
    let text = |field: &Option<ShortString>| field.as_ref().map(ShortString::to_string);
    let headers = properties.headers().iter().flatten().filter_map(|(name, value)| {
        Some((name.to_string(), String::from_utf8_lossy(value.as_long_string()?.as_bytes()).into_owned()))
    });
    Message {
        id: text(properties.message_id()).unwrap_or_default(),
        correlation_id: text(properties.correlation_id()).unwrap_or_default(),
        kind: text(properties.kind()).unwrap_or_default(),
        headers: headers.collect(),
        body: body.into(),
        reply_to: text(properties.reply_to()),
    }
}

/// Names the type even if it is classic, since a broker can be set to make quorum queues by default.
pub fn of_type(queue_type: QueueType) -> FieldTable {
    let mut arguments = FieldTable::default();
    arguments.insert("x-queue-type".into(), AMQPValue::LongString(queue_type.to_string().into()));
    arguments
}

pub fn arguments(queue: &Queue, queue_type: QueueType) -> FieldTable {
    let mut arguments = of_type(queue_type);
    if queue_type == QueueType::Quorum {
        // By default the 21st delivery drops a message. With no limit at all, one that is put back loses its place.
        arguments.insert("x-delivery-limit".into(), AMQPValue::LongLongInt(i32::MAX.into()));
    }
    if let Some(bound) = queue.bound {
        let overflow = match bound.when_full {
            WhenFull::DropOldest => "drop-head",
            WhenFull::Refuse => "reject-publish",
        };
        arguments.insert("x-max-length".into(), AMQPValue::LongLongInt(bound.messages.into()));
        arguments.insert("x-max-length-bytes".into(), AMQPValue::LongLongInt(bound.bytes.into()));
        arguments.insert("x-overflow".into(), AMQPValue::LongString(overflow.into()));
    }
    arguments
}

pub fn delivery(delivery: lapin::message::Delivery, channel: &Channel) -> Delivery {
    let unsettled = Unsettled { acker: delivery.acker, channel: channel.clone() };
    Delivery::new(message(&delivery.properties, delivery.data), delivery.redelivered, unsettled)
}

struct Unsettled {
    acker: Acker,
    /// lapin closes a channel when its last handle is dropped.
    channel: Channel,
}

impl Settle for Unsettled {
    fn ack(self: Box<Self>) -> BoxFuture<'static, ()> {
        Box::pin(async move { drop(self.acker.ack(BasicAckOptions::default()).await) })
    }

    fn requeue(self: Box<Self>) {
        // Without a runtime the process is ending, and the broker requeues when the connection closes.
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let requeue = BasicNackOptions { requeue: true, multiple: false };
            runtime.spawn(async move { drop(self.acker.nack(requeue).await) });
        }
    }

    fn is_lost(&self) -> bool {
        !self.channel.status().connected()
    }
}
