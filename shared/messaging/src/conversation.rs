//! The caller's side of a request to a game's service. [`Caller`](crate::Caller) is the service's side.
//!
//! Before its reply, the service may send any number of messages that each ask "do you still want this?":
//!
//! - `working`, a few times a second while it computes, so that work stops when the client has left;
//! - `chunk`, with the next part of a large answer, so that nothing has to be stored and nobody is flooded.
//!
//! The caller answers each with `go-on` or `stop`. All of it travels by direct reply-to, and needs no queue.

use std::time::Duration;

use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{StreamExt, stream};
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use warren_bus::Message;
use warren_events::{Payload, Problem};
use warren_host::{Memory, Purpose};
use warren_protocol::Document;

use crate::blobs::{Blobs, with_reservation};
use crate::requester::{Recipient, Requester, read_reply};
use crate::trace;

/// A request has this header if its sender can take part in a conversation. Those of release 0.1.0 cannot.
pub(crate) const CONVERSATION_HEADER: &str = "conversation";
pub(crate) const WORKING: &str = "working";
pub(crate) const CHUNK: &str = "chunk";
pub(crate) const CHUNK_INDEX_HEADER: &str = "index";
pub(crate) const MEDIA_TYPE_HEADER: &str = "media-type";
pub(crate) const GO_ON: &str = "go-on";
const STOP: &str = "stop";

/// The service has its next chunk ready, so it sends it at once unless something is down.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(10);

/// A request that has been sent. Dropping this tells the service to stop working on it.
pub struct Conversation {
    recipient: Recipient,
    blobs: Blobs,
    parts: mpsc::Receiver<Part>,
}

enum Part {
    Chunk(Message),
    /// The sender is used to say that the reply has been received.
    Reply(Message, oneshot::Sender<()>),
    Failed(Problem),
}

/// A part of a document.
struct Piece {
    media_type: String,
    content: Payload,
    is_last: bool,
}

impl Conversation {
    pub(crate) fn start(
        requester: Requester,
        blobs: Blobs,
        to: Recipient,
        request: Message,
        timeout: Duration,
    ) -> Self {
        let (sender, parts) = mpsc::channel(1);
        let request = request.with_header(CONVERSATION_HEADER, "true");
        // The task below is outside the caller's span, so the trace is added here.
        let request = trace::with_header(request, trace::current());
        let recipient = to.clone();
        // The task outlives a dropped `Conversation`, to give the service its `stop`.
        tokio::spawn(async move {
            if let Err(problem) = converse(&requester, &to, request, timeout, &sender).await {
                sender.send(Part::Failed(problem)).await.ok();
            }
        });
        Self { recipient, blobs, parts }
    }

    /// For a request whose answer is one small value.
    pub async fn reply<Reply: DeserializeOwned>(mut self) -> Result<Reply, Problem> {
        let message = self.next_message().await?;
        read_reply(&self.recipient, &message)
    }

    /// The media type of a document, and its bytes as they arrive.
    pub async fn stream(mut self) -> Result<(String, BoxStream<'static, Result<Bytes, Problem>>), Problem> {
        let first = self.next_piece().await?;
        let first_bytes = self.blobs.stream(first.content).await?;
        if first.is_last {
            return Ok((first.media_type, first_bytes));
        }
        let rest = stream::try_unfold(Some(self), async |conversation| {
            let Some(mut conversation) = conversation else { return Ok(None) };
            let piece = conversation.next_piece().await?;
            let bytes = conversation.blobs.unpack(piece.content, Purpose::Request).await?;
            Ok(Some((bytes, if piece.is_last { None } else { Some(conversation) })))
        });
        Ok((first.media_type, first_bytes.chain(rest).boxed()))
    }

    /// The media type of a document, and all its bytes. The service learns that they arrived only if this succeeds.
    pub async fn collect(mut self, memory: &Memory) -> Result<(String, Bytes), Problem> {
        let mut reservation = memory.empty_reservation(Purpose::Request);
        let mut pieces = Vec::new();
        loop {
            let piece = self.next_piece().await?;
            let bytes = self.blobs.unpack(piece.content, Purpose::Request).await?;
            if piece.is_last && pieces.is_empty() {
                return Ok((piece.media_type, bytes));
            }
            let length = bytes.len() as u64;
            pieces.push(bytes);
            if piece.is_last {
                return Ok((piece.media_type, with_reservation(pieces.concat().into(), reservation)));
            }
            // Once for the piece, and once for its copy in the whole.
            reservation.grow(2 * length).await?;
        }
    }

    async fn next_piece(&mut self) -> Result<Piece, Problem> {
        let mut message = self.next_message().await?;
        if message.kind == CHUNK {
            let media_type = message.headers.remove(MEDIA_TYPE_HEADER).unwrap_or_default();
            let content = Payload::Inline(warren_events::Binary(message.body));
            return Ok(Piece { media_type, content, is_last: false });
        }
        let Document { media_type, content } = read_reply(&self.recipient, &message)?;
        Ok(Piece { media_type, content, is_last: true })
    }

    async fn next_message(&mut self) -> Result<Message, Problem> {
        match self.parts.recv().await {
            Some(Part::Chunk(message)) => Ok(message),
            Some(Part::Reply(message, received)) => {
                received.send(()).ok();
                Ok(message)
            }
            Some(Part::Failed(problem)) => Err(problem),
            None => Err(Problem::unavailable("this service is shutting down")),
        }
    }
}

async fn converse(
    requester: &Requester,
    to: &Recipient,
    request: Message,
    timeout: Duration,
    parts: &mpsc::Sender<Part>,
) -> Result<(), Problem> {
    let deadline = Instant::now() + timeout;
    let request_id = request.id.clone();
    let mut received = requester.request(to, request, timeout).await?;
    let mut chunks = 0u64;
    loop {
        let (is_wanted, timeout) = match received.kind.as_str() {
            WORKING => (!parts.is_closed(), deadline.saturating_duration_since(Instant::now())),
            CHUNK => {
                if received.headers.get(CHUNK_INDEX_HEADER) != Some(&chunks.to_string()) {
                    return Err(Problem::unavailable(format!("{} was restarted while it answered", to.name)));
                }
                chunks += 1;
                (parts.send(Part::Chunk(received.clone())).await.is_ok(), CHUNK_TIMEOUT)
            }
            _ => {
                let (confirm, confirmed) = oneshot::channel();
                parts.send(Part::Reply(received.clone(), confirm)).await.ok();
                let kind = if confirmed.await.is_ok() { GO_ON } else { STOP };
                // This sends nothing unless the service has asked whether its reply arrived.
                requester.bus.reply(&received, Message::new(kind, "", "")).await.ok();
                return Ok(());
            }
        };
        if !is_wanted {
            requester.bus.reply(&received, Message::new(STOP, "", "")).await.ok();
            return Ok(());
        }
        // With the first request's id, we also hear from a replica that takes that request over after a crash.
        let go_on = Message { id: request_id.clone(), ..Message::new(GO_ON, &received.id, "") };
        let address = received.reply_to.unwrap_or_default();
        received = requester.request_at(to, &address, go_on, timeout).await?;
    }
}
