//! Changes as release 0.1.0 wrote them. They may be left in a queue, or come from a program written against it.
#![allow(deprecated)]

use warren_events::{ledger as old, time};

use crate::{Action, Change, CommandId, Due, GameId, GiveBackReason, Head, Next, NextTurn, Proposal, Receipt};
use crate::{Ticket, Update};

impl From<old::Change> for Change {
    fn from(change: old::Change) -> Self {
        let give_back = |ticket, reason| Action::GiveBack { ticket: Ticket(ticket), reason };
        let action = match change.action {
            old::Action::Append(proposal) => Action::Append(Box::new((*proposal).into())),
            old::Action::Claim { ticket, lease } => Action::Claim { ticket: Ticket(ticket), lease: Ticket(lease) },
            old::Action::Hold { lease } => Action::Hold { lease: Ticket(lease) },
            old::Action::Renew { lease } => Action::Renew { lease: Ticket(lease) },
            old::Action::Release { lease: ticket } | old::Action::Resend { ticket } => {
                give_back(ticket, GiveBackReason::NotPlayed)
            }
            old::Action::Promote { ticket } => give_back(ticket, GiveBackReason::TooSlow),
            old::Action::Fault { ticket, reason, fatal: true } => {
                give_back(ticket, GiveBackReason::Impossible { message: reason })
            }
            old::Action::Fault { ticket, reason, fatal: false } => {
                give_back(ticket, GiveBackReason::Crashed { message: reason })
            }
            old::Action::Retry => Action::Retry,
            old::Action::Watch => Action::Watch,
            old::Action::Delete => Action::Delete,
        };
        Self::new(GameId(change.game_id), action)
    }
}

impl From<old::Proposal> for Proposal {
    fn from(old::Proposal { game, after, command, decision }: old::Proposal) -> Self {
        let after = after.map(|head| Head { sequence: head.sequence, ticket: Ticket(head.ticket), reports: None });
        let command = command.map(|old::Receipt { id, deadline, fingerprint }| Receipt {
            id: CommandId(id),
            deadline,
            fingerprint,
        });
        Self { game, after, command, update: decision.into(), pin: false }
    }
}

impl From<old::Decision> for Update {
    fn from(old::Decision { events, state, settings, result, next, keep, release }: old::Decision) -> Self {
        let next = match next {
            old::Next::Turn(old::NextTurn { service, long, due_at }) => {
                let delay_ms = due_at.map(|due_at| time::until(due_at).as_millis().try_into().unwrap_or(u32::MAX));
                Next::Turn(NextTurn { service, long, due: delay_ms.map(Due::In), job_ms: 0 })
            }
            old::Next::Continue => Next::Continue,
            old::Next::Pause { reason } => Next::Pause { reason },
            old::Next::Wait => Next::Wait,
            old::Next::Finish => Next::Finish,
        };
        Self { events, name: None, state, settings, result, progress: None, next, keep, release }
    }
}
