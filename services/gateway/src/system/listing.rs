//! The queues that exist, as the broker or the embedded bus reports them.

use std::collections::BTreeMap;

use warren_bus::Depth;

#[derive(Clone, Default)]
pub struct Listing {
    /// By name.
    pub queues: BTreeMap<String, ListedQueue>,
    /// How many more there are than one answer of the broker holds.
    pub left_out: usize,
}

#[derive(Clone)]
pub struct ListedQueue {
    pub depth: Depth,
    /// Messages that a consumer has and has not acknowledged. Only RabbitMQ's management API tells.
    pub held: Option<u32>,
    /// The patterns that bind it to the exchange of events.
    pub bindings: Vec<String>,
    pub rates: Rates,
}

/// In messages a second. A rate that was not measured is absent, never zero.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub publish: Option<f64>,
    pub delivery: Option<f64>,
}
