//! Putting game states in the classic queue.

use bytes::Bytes;
use serde_json::json;
use warren_api::classic::DEFAULT_GAME;
use warren_bus::{BusError, Delivery, Message};
use warren_events::{Problem, excerpt};
use warren_life::GameState;
use warren_messaging::{ServiceContext, topology};

use super::cursor::Tag;

/// A state is one message, and RabbitMQ takes none above 16 MiB.
const LARGEST_STATE_BYTES: usize = 15 << 20;
const TAG_HEADER: &str = "default-game";

pub fn check_size(body: &[u8]) -> Result<(), Problem> {
    if body.len() > LARGEST_STATE_BYTES {
        return Err(Problem::past_limit(format!("a game state is at most {} MiB", LARGEST_STATE_BYTES >> 20)));
    }
    Ok(())
}

/// The state as it was given, in UTF-8, if it is one.
pub fn checked_state(body: &[u8]) -> Result<Bytes, Problem> {
    let not_a_state = |cause: &str| Problem::bad_input(format!("not a game state: {}", excerpt(cause, 200)));
    let text = warren_text::decode_strictly(body).ok_or_else(|| not_a_state("it is not UTF-8 or UTF-16 text"))?;
    check_size(text.as_bytes())?;
    serde_json::from_str::<GameState>(&text).map_err(|error| not_a_state(&error.to_string()))?;
    Ok(Bytes::copy_from_slice(text.trim_ascii().as_bytes()))
}

/// Fails as overloaded if the queue is full.
pub async fn put(context: &ServiceContext, state: Bytes, tag: Option<Tag>) -> Result<(), Problem> {
    let queue = topology::classic_states();
    // A message for a queue that someone has deleted would be confirmed and dropped.
    context.bus.declare(&queue).await.map_err(Problem::unavailable)?;
    let message = match tag {
        Some(tag) => Message::new("GAME_STATE", DEFAULT_GAME, state).with_header(TAG_HEADER, json!(tag).to_string()),
        None => Message::new("GAME_STATE", "", state),
    };
    context.bus.publish(&queue.route(), message).await.map_err(|error| match error {
        BusError::Full => Problem::overloaded("the queue is full (10,000 states or 256 MiB): take some out"),
        other => Problem::unavailable(other),
    })
}

pub async fn clear(context: &ServiceContext) -> Result<(), Problem> {
    let queue = topology::classic_states();
    context.bus.declare(&queue).await.map_err(Problem::unavailable)?;
    context.bus.purge(&queue.name).await.map_err(Problem::unavailable)
}

/// A state that someone posted has none.
pub fn tag_of(delivery: &Delivery) -> Option<Tag> {
    serde_json::from_str(delivery.message.headers.get(TAG_HEADER)?).ok()
}
