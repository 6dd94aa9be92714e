//! Rows and messages as release 0.1.0 wrote them. A row is stored in today's form when its game next changes.

use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;
use warren_events::time::Millis;
use warren_events::{GameEvent, Status};
use warren_protocol::{Change, NextTurn, Ticket};

use crate::game_row::GameRow;
use crate::schedule::{MAX_ATTEMPTS, Schedule, Timer, TurnState};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    head: GameEvent,
    last_id: Uuid,
    created_at: Millis,
    status: Status,
    reason: Option<String>,
    settings: Value,
    result: Value,
    state: Value,
    ticket: Ticket,
    attempts: usize,
    attended_at: Millis,
    outstanding: Option<Outstanding>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outstanding {
    service: String,
    long: bool,
    leased: bool,
    sent_at: Millis,
    sweep_at: Millis,
    resends: u32,
}

pub fn read_row(data: &[u8]) -> Option<GameRow> {
    let old: Row = serde_json::from_slice(data).ok()?;
    let set_at = warren_events::time::parse(&old.head.created)?;
    let state = match old.outstanding {
        None => TurnState::Idle,
        Some(Outstanding { service, long, leased, sent_at: due_at, sweep_at, resends }) => {
            let turn = NextTurn { long, ..NextTurn::of(&service) };
            let timer = Timer { set_at, overdue_at: sweep_at };
            match (old.status, leased) {
                (Status::Failed, _) => TurnState::Failed { turn },
                (_, true) => TurnState::Leased { turn, due_at, timer },
                (_, false) => TurnState::Queued { turn, due_at, timer, resends, waiting_for: None },
            }
        }
    };
    let attempts = vec![Ticket::default(); old.attempts.min(MAX_ATTEMPTS)];
    Some(GameRow {
        head: old.head,
        last_id: old.last_id,
        created_at: old.created_at,
        name: None,
        status: old.status,
        reason: old.reason,
        settings: old.settings,
        result: old.result,
        state: old.state,
        progress: None,
        watched_at: old.attended_at,
        schedule: Schedule { ticket: old.ticket, reports: 0, attempts, state },
        trace: None,
        chain_id: Default::default(),
        pinned: false,
        announced: 0,
    })
}

/// The body of a message in `ledger.append`: one change, or an array of them.
#[allow(deprecated)]
pub fn read_changes(body: &[u8]) -> Option<Vec<Change>> {
    let changes: Vec<warren_events::ledger::Change> =
        serde_json::from_slice(body).or_else(|_| serde_json::from_slice(body).map(|change| vec![change])).ok()?;
    Some(changes.into_iter().map(Change::from).collect())
}
