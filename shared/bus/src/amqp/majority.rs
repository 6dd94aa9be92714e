//! Noticing that our node has been cut off from the rest of its cluster. It then keeps its clients and answers their
//! heartbeats, but confirms and delivers nothing, and a service that only consumes would wait for ever.

use std::time::Duration;

use tokio::time::Instant;

use super::session::Session;
use crate::{Bound, CLUSTER_PROBE_QUEUE, Message, Queue, WhenFull};

const PROBE_INTERVAL: Duration = Duration::from_secs(2);
/// Longer than an election takes, so that the loss of another node does not drive us from a sound one.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

/// Returns once the node has for some time failed to confirm a message to a quorum queue, which takes a majority.
pub async fn until_lost(session: &Session) {
    let bound = Bound { messages: 1, bytes: 1, when_full: WhenFull::DropOldest };
    let queue = Queue { bound: Some(bound), ..Queue::named(CLUSTER_PROBE_QUEUE) };
    let probe = async || {
        session.declare(&queue).await?;
        session.publish(&queue.route(), &Message::new("probe", "", "")).await
    };
    let mut answered = Instant::now();
    while answered.elapsed() < PROBE_TIMEOUT {
        tokio::time::sleep(PROBE_INTERVAL).await;
        // An alarm is no reason to leave: it blocks every node alike, and our consumers must stay to clear it.
        if tokio::time::timeout_at(answered + PROBE_TIMEOUT, probe()).await == Ok(Ok(())) || session.is_blocked() {
            answered = Instant::now();
        }
    }
}
