//! A message, and one delivery of it.

use std::collections::BTreeMap;

use bytes::Bytes;
use futures::future::BoxFuture;

/// JSON with a label. Ids and kinds are Warren's own words: users' text goes only in the body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    pub id: String,
    /// The game that it is about, or in a reply the request's id.
    pub correlation_id: String,
    pub kind: String,
    pub headers: BTreeMap<String, String>,
    pub body: Bytes,
    /// Set by the bus on a request.
    pub reply_to: Option<String>,
}

impl Message {
    pub fn new(kind: &str, correlation_id: impl ToString, body: impl Into<Bytes>) -> Self {
        Self {
            id: uuid::Uuid::now_v7().to_string(),
            correlation_id: correlation_id.to_string(),
            kind: kind.into(),
            body: body.into(),
            ..Self::default()
        }
    }

    pub fn with_header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }
}

/// How a bus learns the fate of a delivery.
pub trait Settle: Send + Sync {
    fn ack(self: Box<Self>) -> BoxFuture<'static, ()>;
    fn requeue(self: Box<Self>);

    /// See [`Delivery::is_lost`].
    fn is_lost(&self) -> bool {
        false
    }
}

/// Goes back to its queue if dropped without [`ack`](Self::ack), so that no early return or panic loses it.
pub struct Delivery {
    pub message: Message,
    /// Someone has held it before, and may have acted on it.
    pub redelivered: bool,
    settle: Option<Box<dyn Settle>>,
}

impl Delivery {
    pub fn new(message: Message, redelivered: bool, settle: impl Settle + 'static) -> Self {
        Self { message, redelivered, settle: Some(Box::new(settle)) }
    }

    /// Whether its channel has closed, so that the broker has put it back in its queue.
    pub fn is_lost(&self) -> bool {
        self.settle.as_ref().is_some_and(|settle| settle.is_lost())
    }

    /// Reports no failure: a lost acknowledgement is a redelivery, which every consumer expects.
    pub async fn ack(mut self) {
        if let Some(settle) = self.settle.take() {
            settle.ack().await;
        }
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        if let Some(settle) = self.settle.take() {
            settle.requeue();
        }
    }
}
