//! The place in a trace from which work goes on in another service.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Version 00 of the header has 55 characters. This leaves room for later ones.
const MOST_BYTES: usize = 128;

/// The value of a W3C `traceparent` header. It never enters an event or its hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub struct TraceParent(String);

impl TraceParent {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Checks only that the text is safe to store and to pass on. OpenTelemetry ignores one that it cannot read.
impl TryFrom<String> for TraceParent {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.len() > MOST_BYTES || !text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-') {
            return Err("a traceparent is hex digits and dashes, as W3C Trace Context defines it");
        }
        Ok(Self(text))
    }
}
