//! Answers a message that has a `reply_to`, in the JSON that HTTP would answer with.

use warren_bus::{Bus, BusError, CLUSTER_PROBE_QUEUE, FEED_QUEUE_PREFIX, Message};
use warren_events::{Problem, excerpt};
use warren_messaging::{json_message, trace};
use warren_protocol::GameSummary;

use crate::failure::Failure;
use crate::system;

/// The bus's own queues, which are in no list: the gateways' feeds, and the probe of a cluster.
const BUS_QUEUE_PREFIXES: [&str; 2] = [FEED_QUEUE_PREFIX, CLUSTER_PROBE_QUEUE];

/// An answer in one of Warren's own queues would be taken for a request, or push out what belongs there.
pub fn check_address(reply_to: &str) -> Result<(), Problem> {
    let is_own = system::catalog().iter().any(|role| role.queue.name == reply_to)
        || BUS_QUEUE_PREFIXES.iter().any(|prefix| reply_to.starts_with(prefix));
    if is_own {
        let name = excerpt(reply_to, 60);
        return Err(Problem::bad_input(format!(
            "`reply_to` is `{name}`, one of Warren's queues: name one of your own"
        )));
    }
    Ok(())
}

pub async fn send(bus: &dyn Bus, request: &Message, outcome: Result<GameSummary, Problem>) -> Result<(), BusError> {
    let answer = match outcome {
        Ok(summary) => json_message("summary", "", &summary),
        Err(problem) => json_message("problem", "", &Failure::from(problem)),
    };
    // The bus gives a reply its request's `id` as the correlation id. Other programs expect their own one back.
    let echoed_id = if request.correlation_id.is_empty() { &request.id } else { &request.correlation_id };
    let request = Message { id: echoed_id.clone(), reply_to: request.reply_to.clone(), ..Message::default() };
    bus.reply(&request, trace::with_header(answer, trace::current())).await
}
