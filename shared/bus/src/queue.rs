//! Descriptions of queues, and of where a message goes.

use std::fmt;

/// The topic exchange behind [`Route::Topic`].
pub const EXCHANGE: &str = "warren.events";
/// How the names of the bus's own queues start: those behind its feeds, and the one that tests a cluster's node.
pub const FEED_QUEUE_PREFIX: &str = "feed.";
pub const CLUSTER_PROBE_QUEUE: &str = "cluster-probe";

/// A durable queue. Declaring it again with the same description does no harm.
#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub name: String,
    /// A topic pattern whose messages it gets: `*` is one word, `#` any number.
    pub topic: Option<String>,
    pub bound: Option<Bound>,
}

impl Queue {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), topic: None, bound: None }
    }

    pub fn route(&self) -> Route {
        Route::Queue(self.name.clone())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub messages: u32,
    pub bytes: u32,
    pub when_full: WhenFull,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WhenFull {
    DropOldest,
    Refuse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Depth {
    /// Messages that no consumer holds.
    pub waiting: u32,
    pub consumers: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Queue(String),
    Topic(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QueueType {
    /// Kept on one node.
    Classic,
    /// Kept on three nodes of a cluster, and usable while two of them are.
    Quorum,
}

/// As RabbitMQ spells it.
impl fmt::Display for QueueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Classic => "classic",
            Self::Quorum => "quorum",
        })
    }
}
