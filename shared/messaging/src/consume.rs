//! Taking messages from a queue, and settling them.

use std::sync::LazyLock;

use futures::{Stream, StreamExt};
use prometheus::IntCounterVec;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::task::TaskTracker;
use tracing::warn;
use warren_bus::{Delivery, Message, Queue};
use warren_events::{Problem, excerpt};

use crate::message::reply_message;
use crate::{Caller, ServiceContext, metrics, topology};

/// A dead letter gets two more headers, and all of them must still fit in one AMQP frame of 128 KiB.
const DEAD_LETTER_HEADER_BYTES: usize = 100 << 10;
/// What AMQP adds to each header's name and value.
const HEADER_OVERHEAD_BYTES: usize = 6;

static DEAD_LETTERS: LazyLock<IntCounterVec> =
    LazyLock::new(|| metrics::counter("warren_dead_letters_total", "Messages set aside as malformed", &["queue"]));
static DELIVERIES: LazyLock<IntCounterVec> =
    LazyLock::new(|| metrics::counter("warren_deliveries_total", "Messages taken from a queue", &["queue"]));
static REDELIVERIES: LazyLock<IntCounterVec> = LazyLock::new(|| {
    metrics::counter("warren_redeliveries_total", "Messages that someone had held before", &["queue"])
});

impl ServiceContext {
    /// The queue's messages, until the service stops.
    pub fn deliveries(&self, queue: &Queue, prefetch: u16) -> impl Stream<Item = Delivery> + use<> {
        let deliveries = DELIVERIES.with_label_values(&[&queue.name]);
        let redeliveries = REDELIVERIES.with_label_values(&[&queue.name]);
        let count = move |delivery: &Delivery| {
            deliveries.inc();
            redeliveries.inc_by(delivery.redelivered.into());
        };
        self.bus.consume(queue, prefetch).take_until(self.stop.clone().cancelled_owned()).inspect(count)
    }

    /// Gives each message a task of its own, `prefetch` at a time. When the service stops, it waits for those tasks.
    pub async fn serve<Handling>(&self, queue: &Queue, prefetch: u16, handle: impl Fn(Delivery) -> Handling)
    where
        Handling: Future<Output = ()> + Send + 'static,
    {
        let tasks = TaskTracker::new();
        let mut deliveries = Box::pin(self.deliveries(queue, prefetch));
        while let Some(delivery) = deliveries.next().await {
            tasks.spawn(handle(delivery));
        }
        drop(deliveries);
        tasks.close();
        tasks.wait().await;
    }

    /// Serves a queue of requests. `handle` gets each request, and the [`Caller`] that it must answer.
    pub async fn serve_requests<Request, Handling>(
        &self,
        queue: &Queue,
        prefetch: u16,
        handle: impl Fn(Request, Caller) -> Handling + Clone + Send + 'static,
    ) where
        Request: DeserializeOwned + Send,
        Handling: Future<Output = ()> + Send,
    {
        self.serve(queue, prefetch, |delivery| {
            let context = self.clone();
            let queue = queue.name.clone();
            let handle = handle.clone();
            async move {
                match serde_json::from_slice(&delivery.message.body) {
                    Ok(request) => handle(request, Caller::new(context.bus, delivery)).await,
                    Err(error) => context.dead_letter(&queue, delivery, &error.to_string()).await,
                }
            }
        })
        .await;
    }

    /// Replies, if a reply was asked for, and acknowledges. If the reply is lost, the caller times out.
    pub async fn settle(&self, delivery: Delivery, reply: Result<impl Serialize, Problem>) {
        if delivery.message.reply_to.is_some() {
            self.bus.reply(&delivery.message, reply_message(&reply)).await.ok();
        }
        delivery.ack().await;
    }

    /// Moves a malformed message to `dead-letters`, with where it came from and what is wrong with it.
    pub async fn dead_letter(&self, queue: &str, delivery: Delivery, reason: &str) {
        let reason = excerpt(reason, topology::DEAD_LETTER_REASON_CHARS);
        let mut letter = Message { reply_to: None, ..delivery.message.clone() };
        let header_bytes = letter.headers.iter().map(|(name, value)| name.len() + value.len() + HEADER_OVERHEAD_BYTES);
        if header_bytes.sum::<usize>() > DEAD_LETTER_HEADER_BYTES {
            letter.headers.clear();
        }
        let letter = letter.with_header("queue", queue).with_header("reason", &reason);
        let dead_letters = topology::dead_letters();
        if self.bus.declare(&dead_letters).await.is_err()
            || self.bus.publish(&dead_letters.route(), letter).await.is_err()
        {
            // Dropping the delivery puts it back in its queue.
            self.wait_to_retry().await;
            return;
        }
        if self.dead_letter_log.allows_line() {
            warn!(queue, reason, "moved a message to dead-letters");
        }
        DEAD_LETTERS.with_label_values(&[queue]).inc();
        let refusal = Problem::internal(format!("{queue} got a malformed message: {reason}"));
        self.settle(delivery, Err::<(), _>(refusal)).await;
    }
}
