//! Gives each request its span, its line in the log and its place in the metrics.

use std::sync::LazyLock;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use prometheus::HistogramVec;
use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, Span, debug, info, info_span};
use warren_events::excerpt;
use warren_messaging::{LogLimit, metrics, trace};
use warren_protocol::{GameId, TraceParent};

/// While tracing is on, every answer has the id of its trace in this header.
pub const TRACE_ID_HEADER: HeaderName = HeaderName::from_static("trace-id");

const LOGGED_PATH_CHARS: usize = 200;

/// Routes that machines and open pages call all the time. They are logged at the level `debug`, and start no trace.
const ROUTINE_ROUTES: [&str; 5] = ["/healthz", "/readyz", "/metrics", "/api/v1/system", "/api/v1/life/{id}/viewport"];

static REQUEST_SECONDS: LazyLock<HistogramVec> = LazyLock::new(|| {
    metrics::seconds("warren_http_seconds", "Requests, and the time to their first byte", &["route", "status"])
});

pub fn limit() -> LogLimit {
    LogLimit::new("gateway", "requests")
}

/// Puts a game's id in the log line of the request in hand, for a request whose path does not hold it.
pub fn note_game(game_id: GameId) {
    Span::current().record("game_id", tracing::field::display(game_id));
}

pub async fn record(State(limit): State<LogLimit>, request: Request, next: Next) -> Response {
    let began = Instant::now();
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    let method = request.method().clone();
    // The query is left out, since it may hold a token or a whole pattern.
    let path = excerpt(request.uri().path(), LOGGED_PATH_CHARS);
    let is_routine = ROUTINE_ROUTES.contains(&route) || path.starts_with("/web/") || path.starts_with("/docs/");

    let span = if is_routine { Span::none() } else { request_span(&request, route) };
    let mut response = next.run(request).instrument(span.clone()).await;
    let status = response.status();
    let elapsed = began.elapsed();
    REQUEST_SECONDS.with_label_values(&[route, status.as_str()]).observe(elapsed.as_secs_f64());
    if let Some(trace_id) = trace::trace_id(&span) {
        describe_exchange(&span, &method, route, status);
        if let Ok(value) = HeaderValue::try_from(trace_id.to_string()) {
            response.headers_mut().insert(TRACE_ID_HEADER, value);
        }
    }

    let status = status.as_u16();
    let milliseconds = elapsed.as_millis();
    if is_routine {
        debug!("{method} {path} {status} in {milliseconds} ms");
    } else if limit.allows_line() {
        info!(parent: &span, "{method} {path} {status} in {milliseconds} ms");
    }
    response
}

fn request_span(request: &Request, route: &str) -> Span {
    let span = info_span!("request", service = "gateway", game_id = Empty, trace_id = Empty);
    let header = request.headers().get(trace::HEADER).and_then(|value| value.to_str().ok());
    let parent = header.and_then(|text| TraceParent::try_from(text.to_owned()).ok());
    trace::begin(&span, parent.as_ref());
    trace::rename(&span, || format!("{} {route}", request.method()));
    span
}

/// The attributes have the names of OpenTelemetry's conventions for HTTP.
fn describe_exchange(span: &Span, method: &Method, route: &str, status: StatusCode) {
    trace::set_attribute(span, "http.request.method", method.to_string());
    trace::set_attribute(span, "http.route", route.to_owned());
    trace::set_attribute(span, "http.response.status_code", i64::from(status.as_u16()));
    if status.is_server_error() {
        trace::set_failed(span, status.to_string());
    }
}
