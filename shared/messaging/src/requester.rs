//! Sends a request and waits for its reply, with errors that name the service that is down.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::time::Instant;
use warren_bus::{Bus, BusError, Message, Queue};
use warren_events::Problem;

use crate::message::check_size;
use crate::trace;

/// A queue that had a consumer this recently is taken to have one still, which saves asking the broker each time.
const CONSUMER_CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// A service that disappears with a request in hand has this many checks to come back and answer it.
const CHECKS_BEFORE_GIVING_UP: u32 = 4;

/// Who a request is for.
#[derive(Clone)]
pub(crate) struct Recipient {
    /// As errors name it, such as "the ledger".
    pub name: String,
    pub queue: Queue,
}

#[derive(Clone)]
pub(crate) struct Requester {
    pub bus: Arc<dyn Bus>,
    /// When each queue was last seen to have a consumer.
    consumer_seen_at: Arc<Mutex<HashMap<String, Instant>>>,
}

impl Requester {
    pub fn new(bus: Arc<dyn Bus>) -> Self {
        Self { bus, consumer_seen_at: Arc::default() }
    }

    /// Sends nothing if the recipient is not running, so that this refusal is quick and certain to change nothing.
    pub async fn request(&self, to: &Recipient, message: Message, timeout: Duration) -> Result<Message, Problem> {
        check_size(&message)?;
        if !self.has_consumer(&to.queue).await.map_err(Problem::unavailable)? {
            return Err(Problem::unavailable(format!("{} is not running", to.name)));
        }
        let message = trace::with_header(message, trace::current());
        self.request_at(to, &to.queue.name, message, timeout).await
    }

    /// `address` is the recipient's queue, or the `reply_to` of a message that it has sent.
    pub async fn request_at(
        &self,
        to: &Recipient,
        address: &str,
        message: Message,
        timeout: Duration,
    ) -> Result<Message, Problem> {
        let name = &to.name;
        let uncertain = |cause: String| Problem::unavailable(format!("{cause}; the request may still take effect"));
        let reply = tokio::select! {
            biased;
            reply = self.bus.request(address, message, timeout) => reply,
            () = self.until_no_consumer(&to.queue) => return Err(uncertain(format!("{name} stopped before it answered"))),
        };
        reply.map_err(|error| match error {
            BusError::NoAnswer => uncertain(format!("{name} did not answer in time")),
            BusError::Full => Problem::overloaded(format!("{name} has too much to do")),
            BusError::WrongType { .. } => Problem::unavailable(error),
            BusError::Unavailable(_) => uncertain(error.to_string()),
        })
    }

    async fn has_consumer(&self, queue: &Queue) -> Result<bool, BusError> {
        let seen_at = self.consumer_seen_at.lock().get(&queue.name).copied();
        if seen_at.is_some_and(|time| time.elapsed() < CONSUMER_CHECK_INTERVAL) && self.bus.outage().is_none() {
            return Ok(true);
        }
        let has_consumer = self.bus.declare(queue).await?.consumers > 0;
        if has_consumer {
            self.consumer_seen_at.lock().insert(queue.name.clone(), Instant::now());
        }
        Ok(has_consumer)
    }

    async fn until_no_consumer(&self, queue: &Queue) {
        let mut misses = 0;
        while misses < CHECKS_BEFORE_GIVING_UP {
            tokio::time::sleep(CONSUMER_CHECK_INTERVAL).await;
            misses = if self.has_consumer(queue).await == Ok(false) { misses + 1 } else { 0 };
        }
    }
}

/// A reply holds either the answer or a problem.
pub(crate) fn read_reply<Reply: DeserializeOwned>(from: &Recipient, reply: &Message) -> Result<Reply, Problem> {
    serde_json::from_slice(&reply.body)
        .map_err(|error| Problem::internal(format!("{} gave an answer that cannot be read: {error}", from.name)))?
}
