//! A row as it leaves for another ledger, and as it arrives from one. Tickets, leases and timers stay behind.

use uuid::Uuid;
use warren_events::ledger::NextTurn;
use warren_events::{BlobId, GameEvent, IdempotencyKey, Manifest, Status, time};

use super::{GameRow, Moment, Outstanding};

impl GameRow {
    pub fn manifest(self, blobs: Vec<BlobId>, keys: Vec<IdempotencyKey>) -> Manifest {
        let summary = self.summary();
        let turn = self.outstanding.map(|turn| NextTurn { service: turn.service, long: turn.long, due_at: None });
        Manifest { summary, state: self.state, turn, blobs, keys }
    }

    /// `chain` has been checked against the manifest. A running game's turn is sent.
    pub fn arrive(Manifest { summary, state, turn, .. }: Manifest, chain: &[GameEvent], moment: &mut Moment) -> Self {
        let mut row = Self {
            head: chain[summary.sequence as usize].clone(),
            last_id: chain
                .iter()
                .filter(|event| has_warrens_id(event))
                .map(|event| event.event_id)
                .max()
                .unwrap_or_default(),
            created_at: time::parse(&chain[0].created).unwrap_or(moment.now),
            status: summary.status,
            reason: summary.reason,
            settings: summary.settings,
            result: summary.result,
            state,
            ticket: Uuid::new_v4(),
            attempts: 0,
            attended_at: moment.now,
            outstanding: turn.map(Outstanding::unsent),
        };
        if row.status == Status::Running {
            row.issue(vec![], moment.now, moment);
        }
        row
    }
}

/// Warren's ids begin with their event's time. A client's own id may be anything.
fn has_warrens_id(event: &GameEvent) -> bool {
    time::parse(&event.created) == Some((event.event_id.as_u128() >> 80) as i64)
}
