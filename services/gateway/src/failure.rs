//! Every error that leaves the gateway, as an RFC 9457 problem document.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use warren_events::{Problem, ProblemKind, excerpt};

pub const MEDIA_TYPE: &str = "application/problem+json";
const RETRY_AFTER_SECONDS: &str = "1";

/// An RFC 9457 problem document.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Problem)]
pub struct Failure {
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    status: u16,
    /// The cause, with line and column for a file.
    detail: String,
    /// With 504: the game, which goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    game_id: Option<Uuid>,
}

impl Failure {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { kind: "about:blank", title, status: status.as_u16(), detail: detail.into(), game_id: None }
    }

    pub fn wrong_method(method: &Method, uri: &Uri) -> Self {
        let path = excerpt(uri.path(), 100);
        Self::new(StatusCode::METHOD_NOT_ALLOWED, format!("{path} does not take {method}; see /docs"))
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        let status = match problem.kind {
            ProblemKind::BadInput => StatusCode::BAD_REQUEST,
            ProblemKind::NotFound => StatusCode::NOT_FOUND,
            ProblemKind::Conflict => StatusCode::CONFLICT,
            ProblemKind::PastLimit => StatusCode::PAYLOAD_TOO_LARGE,
            ProblemKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            ProblemKind::Overloaded => StatusCode::TOO_MANY_REQUESTS,
            ProblemKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            ProblemKind::Interrupted => StatusCode::GATEWAY_TIMEOUT,
        };
        if problem.kind == ProblemKind::Internal {
            tracing::error!("{problem}");
        }
        Self { game_id: problem.game_id, ..Self::new(status, problem.detail) }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let advice = match status {
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(header::RETRY_AFTER, RETRY_AFTER_SECONDS)])
            }
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::UNSUPPORTED_MEDIA_TYPE => Some([(header::ACCEPT_ENCODING, "gzip")]),
            _ => None,
        };
        (status, advice, [(header::CONTENT_TYPE, MEDIA_TYPE)], axum::Json(self)).into_response()
    }
}
