//! Making messages, within the broker's limit on their size.

use serde::Serialize;
use warren_bus::Message;
use warren_events::Problem;
use warren_protocol::limits::MESSAGE_BYTES;

pub fn json_message(kind: &str, correlation_id: impl ToString, body: &impl Serialize) -> Message {
    Message::new(kind, correlation_id, serde_json::to_vec(body).expect("a message is JSON"))
}

/// A larger message would make RabbitMQ close the channel, and so fail every other request on it too.
pub(crate) fn check_size(message: &Message) -> Result<(), Problem> {
    if message.body.len() > MESSAGE_BYTES {
        let limit = MESSAGE_BYTES >> 20;
        return Err(Problem::past_limit(format!("the {} is larger than the limit of {limit} MiB", message.kind)));
    }
    Ok(())
}

/// A reply that is too large is replaced by the refusal that says so.
pub(crate) fn reply_message(reply: &Result<impl Serialize, Problem>) -> Message {
    let message = json_message("reply", "", reply);
    match check_size(&message) {
        Ok(()) => message,
        Err(too_large) => json_message("reply", "", &Err::<(), _>(too_large)),
    }
}
