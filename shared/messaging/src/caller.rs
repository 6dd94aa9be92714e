//! The service's side of a request. [`conversation`](crate::conversation) describes the messages.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use serde::Serialize;
use warren_bus::{Bus, Delivery, Message};
use warren_events::{Binary, Payload, Problem};
use warren_host::{Cancel, CancelReason};
use warren_protocol::{Document, TraceParent};

use crate::blobs::CHUNK_BYTES;
use crate::conversation::{CHUNK, CHUNK_INDEX_HEADER, CONVERSATION_HEADER, GO_ON, MEDIA_TYPE_HEADER, WORKING};
use crate::message::reply_message;
use crate::{Client, trace};

const WORKING_INTERVAL: Duration = Duration::from_millis(250);
/// A caller that is alive answers at once, so this only has to outlast a busy moment.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// A caller asks for the next chunk when its own client has read the last one, which may be on a slow line.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(60);

/// Whoever sent a request. Dropping it unanswered puts the request back in its queue.
pub struct Caller {
    bus: Arc<dyn Bus>,
    /// Absent once it has been acknowledged.
    delivery: Option<Delivery>,
    /// The caller's latest message, which our next one answers.
    latest: Message,
    can_converse: bool,
}

/// The caller no longer wants the answer, or cannot be reached.
#[derive(Debug)]
pub struct CallerGone;

impl Caller {
    pub(crate) fn new(bus: Arc<dyn Bus>, delivery: Delivery) -> Self {
        let latest = Message { body: Bytes::new(), ..delivery.message.clone() };
        let can_converse = latest.reply_to.is_some() && latest.headers.contains_key(CONVERSATION_HEADER);
        Self { bus, delivery: Some(delivery), latest, can_converse }
    }

    /// Whether another consumer has had the request, and may have acted on it.
    pub fn is_redelivered(&self) -> bool {
        self.delivery.as_ref().is_some_and(|delivery| delivery.redelivered)
    }

    /// The trace that the request belongs to. Ask before conversing, since later messages do not repeat it.
    pub fn traceparent(&self) -> Option<TraceParent> {
        trace::from_header(&self.latest)
    }

    /// Awaits `work`, which runs in a task of its own, and cancels it if the caller leaves.
    pub async fn cancel_if_gone<T>(&mut self, cancel: &Cancel, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        while self.can_converse {
            if let Ok(outcome) = tokio::time::timeout(WORKING_INTERVAL, &mut work).await {
                return outcome;
            }
            if self.ask(Message::new(WORKING, "", ""), ANSWER_TIMEOUT).await.is_err() {
                cancel.cancel(CancelReason::CallerLeft);
                break;
            }
        }
        work.await
    }

    /// Sends the reply and acknowledges the request. If the reply is lost, the caller times out.
    pub async fn reply(mut self, reply: Result<impl Serialize, Problem>) {
        if self.latest.reply_to.is_some() {
            let message = reply_message(&reply);
            self.bus.reply(&self.latest, message).await.ok();
        }
        self.acknowledge().await;
    }

    /// Sends a document of any size.
    pub async fn reply_with_document(mut self, client: &Client, media_type: &str, bytes: Vec<Bytes>) {
        if let Ok(document) = self.send_all_but_the_end(client, media_type, bytes).await {
            self.reply(document).await;
        }
    }

    /// Sends a document, and succeeds only if the caller has confirmed that all of it arrived.
    pub async fn hand_over(mut self, client: &Client, media_type: &str, bytes: Vec<Bytes>) -> Result<(), CallerGone> {
        let document = self.send_all_but_the_end(client, media_type, bytes).await?;
        if self.can_converse {
            self.acknowledge().await;
            return self.ask(reply_message(&document), ANSWER_TIMEOUT).await;
        }
        let outcome = if document.is_ok() { Ok(()) } else { Err(CallerGone) };
        self.reply(document).await;
        outcome
    }

    /// Gives the reply that completes the document.
    async fn send_all_but_the_end(
        &mut self,
        client: &Client,
        media_type: &str,
        bytes: Vec<Bytes>,
    ) -> Result<Result<Document, Problem>, CallerGone> {
        let document = |content| Document { media_type: media_type.into(), content };
        if !self.can_converse {
            // A caller of release 0.1.0 takes a large answer only as a blob.
            return Ok(client.blobs().pack(bytes.concat().into()).await.map(document));
        }
        let mut chunks: Vec<Bytes> = bytes.into_iter().flat_map(split_into_chunks).collect();
        let end = chunks.pop().unwrap_or_default();
        for (index, chunk) in chunks.into_iter().enumerate() {
            // A slow reader must not keep other requests in the queue.
            self.acknowledge().await;
            let message = Message::new(CHUNK, "", chunk)
                .with_header(CHUNK_INDEX_HEADER, index.to_string())
                .with_header(MEDIA_TYPE_HEADER, media_type);
            self.ask(message, CHUNK_TIMEOUT).await?;
        }
        Ok(Ok(document(Payload::Inline(Binary(end)))))
    }

    /// Sends a message, and waits for the caller to say `go-on`.
    async fn ask(&mut self, message: Message, timeout: Duration) -> Result<(), CallerGone> {
        let address = self.latest.reply_to.as_deref().ok_or(CallerGone)?;
        let message = Message { correlation_id: self.latest.id.clone(), ..message };
        self.latest = self.bus.request(address, message, timeout).await.map_err(|_| CallerGone)?;
        if self.latest.kind == GO_ON { Ok(()) } else { Err(CallerGone) }
    }

    async fn acknowledge(&mut self) {
        if let Some(delivery) = self.delivery.take() {
            delivery.ack().await;
        }
    }
}

fn split_into_chunks(bytes: Bytes) -> impl Iterator<Item = Bytes> {
    (0..bytes.len()).step_by(CHUNK_BYTES).map(move |start| bytes.slice(start..bytes.len().min(start + CHUNK_BYTES)))
}
