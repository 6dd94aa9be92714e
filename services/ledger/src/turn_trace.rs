//! The trace context that is stored with a game's pending turn, so that a turn which is sent again stays in its trace.

use serde::{Deserialize, Serialize};
use warren_protocol::{Action, TraceParent};

/// A game may run for ever, and a trace must end. The worker starts a new one for a turn that has none.
pub const MOST_STEPS: u32 = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TurnTrace {
    pub traceparent: TraceParent,
    /// How many changes the workers have made in this trace since the last command.
    steps: u32,
}

/// What a change means for the trace.
#[derive(Clone, Copy)]
pub enum Cause {
    Command,
    /// A worker has played the turn, or some of it.
    Play,
    /// The turn has been claimed, renewed or given back, but not played.
    Scheduling,
}

impl Cause {
    pub fn of(action: &Action) -> Self {
        match action {
            Action::Append(proposal) if proposal.command.is_none() => Self::Play,
            Action::Append(_) | Action::Retry | Action::Delete => Self::Command,
            _ => Self::Scheduling,
        }
    }
}

impl TurnTrace {
    /// The trace after a change that was made in `traceparent`.
    pub fn after(before: Option<Self>, cause: Cause, traceparent: Option<TraceParent>) -> Option<Self> {
        let steps = before.as_ref().map_or(0, |before| before.steps).saturating_add(1);
        match (cause, traceparent) {
            (Cause::Command, Some(traceparent)) => Some(Self { traceparent, steps: 0 }),
            (Cause::Play | Cause::Scheduling, Some(traceparent)) => Some(Self { traceparent, steps }),
            (Cause::Scheduling, None) => before,
            (Cause::Command | Cause::Play, None) => None,
        }
    }

    pub fn has_lapsed(&self) -> bool {
        self.steps >= MOST_STEPS
    }
}
