//! Carries a trace from one service to the next, as a W3C `traceparent`.
//!
//! The spans are those of the `tracing` crate, which the process exports to OpenTelemetry if it has been told where.
//! Until then these functions do nothing, and no message gets a header.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{Status, TraceContextExt};
use opentelemetry::{Context, TraceId, Value};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tracing::Span;
use tracing::field::display;
use tracing_opentelemetry::OpenTelemetrySpanExt;
use warren_bus::Message;
use warren_events::Problem;
use warren_protocol::TraceParent;

/// The same in HTTP and in AMQP.
pub const HEADER: &str = "traceparent";

static IS_ON: AtomicBool = AtomicBool::new(false);

/// The process calls this once it exports spans.
pub fn turn_on() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

/// Makes `span` a child of `parent`, or without one the start of a trace. Call it before the span is first entered.
///
/// If the span has declared `trace_id = Empty`, this fills that field in, so that its log lines show the id.
pub fn begin(span: &Span, parent: Option<&TraceParent>) {
    if !is_on() {
        return;
    }
    if let Some(parent) = parent {
        // This fails only for a span that is not exported.
        span.set_parent(extract(parent)).ok();
    }
    if let Some(trace_id) = trace_id(span) {
        span.record("trace_id", display(trace_id));
    }
}

/// Notes that `span` does work for `other` among several, as a group commit does.
pub fn link(span: &Span, other: &TraceParent) {
    span.add_link(extract(other).span().span_context().clone());
}

/// Gives a span that has begun a more telling name in the trace than it has in the log.
pub fn rename(span: &Span, name: impl FnOnce() -> String) {
    if is_on() {
        span.context().span().update_name(name());
    }
}

/// Adds something that the trace shows and the log does not.
pub fn set_attribute(span: &Span, name: &'static str, value: impl Into<Value>) {
    span.set_attribute(name, value);
}

pub fn set_failed(span: &Span, reason: String) {
    span.set_status(Status::error(reason));
}

/// Marks the span as failed if `outcome` is a problem.
pub fn note_outcome<T>(span: &Span, outcome: &Result<T, Problem>) {
    if is_on()
        && let Err(problem) = outcome
    {
        set_failed(span, problem.to_string());
    }
}

/// What to send along with work that `span` causes.
pub fn of(span: &Span) -> Option<TraceParent> {
    if !is_on() {
        return None;
    }
    let mut headers = HashMap::new();
    TraceContextPropagator::new().inject_context(&span.context(), &mut headers);
    headers.remove(HEADER)?.try_into().ok()
}

/// What to send along with work that the current span causes.
pub fn current() -> Option<TraceParent> {
    of(&Span::current())
}

/// The id under which a viewer such as Jaeger shows the trace of `span`.
pub fn trace_id(span: &Span) -> Option<TraceId> {
    if !is_on() {
        return None;
    }
    let span_context = span.context().span().span_context().clone();
    span_context.is_valid().then(|| span_context.trace_id())
}

pub fn from_header(message: &Message) -> Option<TraceParent> {
    message.headers.get(HEADER)?.clone().try_into().ok()
}

pub fn with_header(message: Message, traceparent: Option<TraceParent>) -> Message {
    match traceparent {
        Some(traceparent) => message.with_header(HEADER, traceparent.as_str()),
        None => message,
    }
}

fn extract(traceparent: &TraceParent) -> Context {
    let headers = HashMap::from([(HEADER.to_owned(), traceparent.as_str().to_owned())]);
    TraceContextPropagator::new().extract_with_context(&Context::new(), &headers)
}
