//! For `#[serde(deserialize_with)]`: the share of a soup that is alive.

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// Reads a number, or one in a string, which is how events give a density.
pub fn optional<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let number = match Value::deserialize(deserializer)? {
        Value::Null => return Ok(None),
        // JSON would pass "NaN" and "inf" on to the service as null, which is the default density.
        Value::String(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        other => other.as_f64(),
    };
    number.map(Some).ok_or_else(|| de::Error::custom("expected a number from 0 to 1"))
}
