//! Bounds on what a game may store. Together they keep every message within the broker's limits.

use serde_json::Value;
use warren_events::{Problem, Status};

/// RabbitMQ closes a channel that is sent a larger body.
pub const MESSAGE_BYTES: usize = 16 << 20;
/// A state travels in a header, and all headers must fit in one AMQP frame of 128 KiB. Settings and results have the
/// same limit.
pub const JSON_BYTES: usize = 64 << 10;
/// Messages wrap a game's JSON in a few more levels, and readers give up at 128.
const JSON_DEPTH: usize = 32;
/// The largest event is an edit of 20,000 cells with the longest coordinates.
pub const EVENT_BYTES: usize = 2 << 20;
/// A longer reason for a pause or a failure is cut short.
pub const REASON_CHARS: usize = 1_000;
/// The longest `name` of a game.
pub const NAME_CHARS: usize = 200;
/// The last word of the routing key that tells viewers that a game is gone.
pub const DELETED: &str = "deleted";

/// Refuses the name of a game or a service that could not be one word of a routing key.
pub fn check_name(name: &str) -> Result<(), Problem> {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if !(1..=64).contains(&name.len()) || !name.bytes().all(is_allowed) {
        return Err(Problem::bad_input("games and services are named in lower-case letters, digits and hyphens"));
    }
    // A routing key ends in either a service or a status, so the two must not be confused.
    let is_status = Status::AT_REST.iter().chain([&Status::Running]).any(|status| status.as_str() == name);
    if is_status || name == DELETED {
        return Err(Problem::bad_input(format!("`{name}` is a status, and cannot name a game or a service")));
    }
    Ok(())
}

/// Refuses text that cannot be the `name` that a person gives a game.
pub fn check_display_name(text: &str) -> Result<(), Problem> {
    if text.chars().count() > NAME_CHARS {
        return Err(Problem::bad_input(format!("a name is at most {NAME_CHARS} characters")));
    }
    if text.contains(char::is_control) {
        return Err(Problem::bad_input("a name is one line, without control characters"));
    }
    Ok(())
}

/// Refuses a state, settings or result that is too large or too deeply nested.
pub fn check_json(what: &str, value: &Value) -> Result<(), Problem> {
    check_depth(what, value)?;
    if value.to_string().len() > JSON_BYTES {
        return Err(Problem::bad_input(format!("a game's {what} is at most {JSON_BYTES} bytes")));
    }
    Ok(())
}

pub fn check_depth(what: &str, value: &Value) -> Result<(), Problem> {
    if depth(value) > JSON_DEPTH {
        return Err(Problem::bad_input(format!("a game's {what} is nested at most {JSON_DEPTH} deep")));
    }
    Ok(())
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
