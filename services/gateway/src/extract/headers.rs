//! The request headers that routes read.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;
use utoipa::IntoParams;
use warren_events::Problem;

use crate::failure::Failure;

const LONGEST_KEY_BYTES: usize = 255;

#[derive(IntoParams)]
#[into_params(names("Idempotency-Key"), parameter_in = Header)]
pub struct IdempotencyKey(
    /// Makes the request safe to repeat: a repeat answers with the game that the first one made.
    #[param(value_type = Option<String>, nullable = false, min_length = 1, max_length = 255)]
    pub Option<Vec<u8>>,
);

impl<State: Send + Sync> FromRequestParts<State> for IdempotencyKey {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Failure> {
        let key = parts.headers.get("idempotency-key").map(|key| key.as_bytes().to_vec());
        if key.as_ref().is_some_and(|key| !(1..=LONGEST_KEY_BYTES).contains(&key.len())) {
            return Err(Problem::bad_input(format!("an Idempotency-Key is 1 to {LONGEST_KEY_BYTES} bytes")).into());
        }
        Ok(Self(key))
    }
}

/// Every `Accept` header, joined.
pub struct Accept(String);

impl Accept {
    /// Whether the client lists this very type. Wildcards and weights are ignored.
    pub fn names(&self, media_type: &str) -> bool {
        self.0.contains(media_type)
    }
}

impl<State: Send + Sync> FromRequestParts<State> for Accept {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Infallible> {
        let values = parts.headers.get_all(header::ACCEPT).iter().filter_map(|value| value.to_str().ok());
        Ok(Self(values.collect::<Vec<_>>().join(",")))
    }
}

/// The sequence of the last event that a viewer got before it was cut off.
pub struct LastEventId(pub Option<u64>);

impl<State: Send + Sync> FromRequestParts<State> for LastEventId {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Failure> {
        let Some(value) = parts.headers.get("last-event-id").filter(|value| !value.is_empty()) else {
            return Ok(Self(None));
        };
        match value.to_str().ok().and_then(|text| text.trim().parse().ok()) {
            Some(sequence) => Ok(Self(Some(sequence))),
            None => Err(Problem::bad_input("Last-Event-ID is the sequence of an event").into()),
        }
    }
}
