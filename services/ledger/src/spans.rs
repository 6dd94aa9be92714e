//! The ledger's spans. Only work that comes with a `traceparent` gets one.

use tracing::field::Empty;
use tracing::{Span, info_span};
use warren_messaging::trace;
use warren_protocol::{Action, Change, LedgerRequest, TraceParent};

/// Gives a traced change its span, and makes that the change's `traceparent`, for the messages that it causes.
pub fn begin_change(change: &mut Change) -> Option<Span> {
    let parent = change.traceparent.take().filter(|_| trace::is_on())?;
    let span = info_span!(parent: None, "change", service = "ledger", game_id = %change.game_id, trace_id = Empty);
    trace::begin(&span, Some(&parent));
    trace::rename(&span, || format!("ledger {}", action_name(&change.action)));
    change.traceparent = trace::of(&span);
    Some(span)
}

/// A commit works for many traces at once, so it is in none of them, and links to each.
pub fn begin_commit<'a>(changes: impl ExactSizeIterator<Item = &'a Change>) -> Option<Span> {
    let count = changes.len();
    let mut members = changes.filter_map(|change| change.traceparent.as_ref()).peekable();
    members.peek()?;
    let span = info_span!(parent: None, "commit", service = "ledger", changes = count);
    for member in members {
        trace::link(&span, member);
    }
    trace::begin(&span, None);
    Some(span)
}

pub fn begin_request(request: &LedgerRequest, parent: Option<TraceParent>) -> Span {
    let Some(parent) = parent.filter(|_| trace::is_on()) else { return Span::none() };
    let span = info_span!(parent: None, "request", service = "ledger", trace_id = Empty);
    trace::begin(&span, Some(&parent));
    trace::rename(&span, || format!("ledger {}", request_name(request)));
    span
}

fn action_name(action: &Action) -> &'static str {
    match action {
        Action::Append(_) => "append",
        Action::Claim { .. } => "claim",
        Action::Hold { .. } => "hold",
        Action::Renew { .. } => "renew",
        Action::GiveBack { .. } => "give back",
        Action::Retry => "retry",
        Action::Watch => "watch",
        Action::Rename { .. } => "rename",
        Action::Delete => "delete",
    }
}

fn request_name(request: &LedgerRequest) -> &'static str {
    match request {
        LedgerRequest::Ping => "ping",
        LedgerRequest::Game { .. } => "read game",
        LedgerRequest::Applied { .. } => "read receipt",
        LedgerRequest::Events(_) => "read events",
        LedgerRequest::Games(_) => "list games",
        LedgerRequest::Export { .. } => "export",
        LedgerRequest::UrgentChange(_) => "urgent change",
        LedgerRequest::OfferBlob { .. } => "offer blob",
        LedgerRequest::PutChunk { .. } => "write chunk",
        LedgerRequest::GetChunk { .. } => "read chunk",
        LedgerRequest::CopyChunk { .. } => "copy chunk",
        LedgerRequest::PutEvents { .. } => "write events",
        LedgerRequest::FinishImport { .. } => "finish import",
        LedgerRequest::GetCursor { .. } => "read cursor",
        LedgerRequest::PutCursor { .. } => "write cursor",
    }
}
