//! What a running service is handed, and how it takes messages from a queue.

use std::sync::{Arc, LazyLock};

use futures::StreamExt;
use parking_lot::Mutex;
use prometheus::IntCounterVec;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::warn;
use warren_bus::{Bus, Delivery, Message, Queue};
use warren_events::{Problem, excerpt};

use crate::{Profile, Timing, admin, topology};

static DEAD_LETTERS: LazyLock<IntCounterVec> =
    LazyLock::new(|| admin::counter("warren_dead_letters_total", "Messages set aside as malformed", &["queue"]));
static REDELIVERIES: LazyLock<IntCounterVec> =
    LazyLock::new(|| admin::counter("warren_redeliveries_total", "Messages that someone had held before", &["queue"]));

#[derive(Clone)]
pub struct Node {
    pub bus: Arc<dyn Bus>,
    /// Once cancelled, a service takes no more work, finishes what is in hand, and returns.
    pub stop: CancellationToken,
    pub timing: Timing,
    pub profile: Profile,
    /// Why the service is not ready although the bus is. Shared with the admin listener.
    trouble: Arc<Mutex<Option<String>>>,
}

pub fn json_message(kind: &str, correlation_id: impl ToString, body: &impl Serialize) -> Message {
    Message::new(kind, correlation_id, serde_json::to_vec(body).expect("a message is JSON"))
}

impl Node {
    pub fn new(bus: Arc<dyn Bus>) -> Self {
        Self {
            bus,
            stop: CancellationToken::new(),
            timing: Timing::default(),
            profile: Profile::default(),
            trouble: Arc::default(),
        }
    }

    pub fn with_timing(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    /// The same bus, for a service that is stopped separately.
    pub fn with_own_stop(&self) -> Self {
        Self { stop: CancellationToken::new(), trouble: Arc::default(), ..self.clone() }
    }

    pub fn trouble(&self) -> Option<String> {
        self.bus.outage().map(|outage| outage.to_string()).or_else(|| self.trouble.lock().clone())
    }

    /// Returns whether this is news, so that an outage is logged once.
    pub fn set_trouble(&self, trouble: Option<String>) -> bool {
        let mut current = self.trouble.lock();
        std::mem::replace(&mut *current, trouble) != *current
    }

    /// Waits before another try. False if the service is stopping instead.
    pub async fn pause(&self) -> bool {
        self.stop.run_until_cancelled(tokio::time::sleep(self.timing.retry)).await.is_some()
    }

    /// The queue's messages, until the service stops.
    pub fn deliveries(&self, queue: &Queue, prefetch: u16) -> impl futures::Stream<Item = Delivery> + use<> {
        let redeliveries = REDELIVERIES.with_label_values(&[&queue.name]);
        self.bus
            .consume(queue, prefetch)
            .take_until(self.stop.clone().cancelled_owned())
            .inspect(move |delivery| redeliveries.inc_by(delivery.redelivered.into()))
    }

    /// Gives each message a task of its own, `prefetch` at a time, and on stopping waits for them.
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

    /// Serves a queue of requests. `answer` is also told whether the request has been delivered before.
    pub async fn answer_requests<Request, Reply, Answering>(
        &self,
        queue: &Queue,
        prefetch: u16,
        answer: impl Fn(Request, bool) -> Answering + Clone + Send + 'static,
    ) where
        Request: DeserializeOwned + Send,
        Reply: Serialize + Send,
        Answering: Future<Output = Result<Reply, Problem>> + Send,
    {
        self.serve(queue, prefetch, |delivery| {
            let (node, queue, answer) = (self.clone(), queue.name.clone(), answer.clone());
            async move {
                match serde_json::from_slice(&delivery.message.body) {
                    Ok(request) => {
                        let reply = answer(request, delivery.redelivered).await;
                        node.settle(delivery, reply).await;
                    }
                    Err(error) => node.dead_letter(&queue, delivery, &error.to_string()).await,
                }
            }
        })
        .await;
    }

    /// Replies, if a reply was asked for, and acknowledges. A lost reply is the asker's timeout.
    pub async fn settle(&self, delivery: Delivery, reply: Result<impl Serialize, Problem>) {
        if delivery.message.reply_to.is_some() {
            self.bus.reply(&delivery.message, json_message("reply", "", &reply)).await.ok();
        }
        delivery.ack().await;
    }

    /// Sets a malformed message aside, with where it came from and what is wrong with it.
    pub async fn dead_letter(&self, queue: &str, delivery: Delivery, reason: &str) {
        let reason = excerpt(reason, 400);
        let letter = Message { reply_to: None, ..delivery.message.clone() };
        let letter = letter.with_header("queue", queue).with_header("reason", &reason);
        let dead_letters = topology::dead_letters();
        if self.bus.declare(&dead_letters).await.is_err()
            || self.bus.publish(&dead_letters.route(), letter).await.is_err()
        {
            self.pause().await;
            return;
        }
        warn!(queue, reason, "moved a malformed message to dead-letters");
        DEAD_LETTERS.with_label_values(&[queue]).inc();
        self.settle(delivery, Err::<(), _>(Problem::internal(format!("{queue} got a malformed message: {reason}"))))
            .await;
    }
}
