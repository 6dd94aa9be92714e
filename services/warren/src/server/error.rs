//! Why a request to a gateway failed.

use reqwest::StatusCode;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// The connection could not be made, timed out or broke.
    #[error("{0}")]
    NoAnswer(String),
    /// The server answered with a status other than 2xx.
    #[error("{detail}")]
    Refused { status: StatusCode, detail: String },
}

impl RequestError {
    pub fn is_retryable(&self) -> bool {
        match self {
            Self::NoAnswer(_) => true,
            Self::Refused { status, .. } => matches!(
                *status,
                StatusCode::TOO_MANY_REQUESTS | StatusCode::BAD_GATEWAY | StatusCode::SERVICE_UNAVAILABLE
            ),
        }
    }

    pub fn has_status(&self, wanted: StatusCode) -> bool {
        matches!(self, Self::Refused { status, .. } if *status == wanted)
    }
}
