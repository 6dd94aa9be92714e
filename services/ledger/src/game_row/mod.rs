//! One game in the ledger, and every rule by which it changes. Pure: the time comes in, and effects go out as values.
//!
//! A game has at most one turn outstanding, so [`Outstanding`] is its outbox, its timer and its lease all in one.

mod moving;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;
use warren_events::ledger::{Decision, Head, Next, NextTurn, Record, Ticket, Turn};
use warren_events::time::{self, Millis};
use warren_events::{Draft, FAIL, GameEvent, Problem, RETRY, Status, Summary};
use warren_service::{Timing, topology};

/// A turn that has been tried this often without coming back fails its game.
const MAX_ATTEMPTS: u32 = 5;
const MOST_BACKOFF_DOUBLINGS: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameRow {
    pub head: GameEvent,
    /// The last event id that Warren made. The head's may be a client's own.
    last_id: Uuid,
    pub created_at: Millis,
    pub status: Status,
    reason: Option<String>,
    settings: Value,
    result: Value,
    state: Value,
    ticket: Ticket,
    attempts: u32,
    attended_at: Millis,
    /// A failed game keeps it, for a retry.
    outstanding: Option<Outstanding>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outstanding {
    service: String,
    long: bool,
    /// A worker or a command holds it, so it is in no queue.
    pub leased: bool,
    /// When it was sent, or is due to be.
    pub sent_at: Millis,
    /// When the sweep should take an interest.
    pub sweep_at: Millis,
    resends: u32,
}

impl Outstanding {
    fn unsent(NextTurn { service, long, .. }: NextTurn) -> Self {
        Self { service, long, leased: false, sent_at: 0, sweep_at: 0, resends: 0 }
    }

    pub fn queue(&self) -> String {
        topology::turns(&self.service, self.long).name
    }
}

/// The moment of a change, and where its effects are collected.
pub struct Moment<'a> {
    pub now: Millis,
    pub timing: &'a Timing,
    pub sealed: Vec<GameEvent>,
    pub announcements: Vec<Announcement>,
}

/// A message to publish once the change is committed.
pub enum Announcement {
    /// `next` ends the routing key. With a turn, it names the queue that the event lands in.
    Event {
        event: GameEvent,
        next: String,
        turn: Option<Turn>,
    },
    /// A turn on its own: due later, or sent again.
    Turn {
        head: GameEvent,
        queue: String,
        turn: Turn,
        at: Millis,
    },
    Deleted {
        game: String,
        game_id: Uuid,
    },
}

/// The game has moved on since whoever asks last saw it.
#[derive(Debug, PartialEq)]
pub struct Stale;

impl GameRow {
    /// `None` if the decision has no event to open the chain with.
    pub fn open(game: &str, game_id: Uuid, mut decision: Decision, moment: &mut Moment) -> Option<Self> {
        let mut last_id = Uuid::nil();
        let first = (!decision.events.is_empty()).then(|| decision.events.remove(0))?;
        let head = first.seal((game, game_id), None, &mut last_id, moment.now);
        let mut row = Self {
            head: head.clone(),
            last_id,
            created_at: moment.now,
            status: Status::Paused,
            reason: None,
            settings: json!({}),
            result: json!({}),
            state: Value::Null,
            ticket: Uuid::nil(),
            attempts: 0,
            attended_at: moment.now,
            outstanding: None,
        };
        row.decide(vec![head], decision, moment);
        Some(row)
    }

    /// The compare-and-append that everything rests on.
    pub fn append(&mut self, after: Head, decision: Decision, moment: &mut Moment) -> Result<(), Stale> {
        let continues_nothing = decision.next == Next::Continue && self.turn().is_none();
        if after != (Head { sequence: self.head.sequence, ticket: self.ticket }) || continues_nothing {
            return Err(Stale);
        }
        self.decide(vec![], decision, moment);
        Ok(())
    }

    fn decide(&mut self, mut sealed: Vec<GameEvent>, decision: Decision, moment: &mut Moment) {
        sealed.extend(decision.events.into_iter().map(|draft| self.seal(draft, moment.now)));
        (self.state, self.status, self.reason, self.attempts) = (decision.state, decision.next.status(), None, 0);
        self.settings = decision.settings.unwrap_or_else(|| self.settings.take());
        self.result = decision.result.unwrap_or_else(|| self.result.take());
        match decision.next {
            Next::Turn(turn) => {
                let due_at = turn.due_at.unwrap_or(moment.now);
                self.outstanding = Some(Outstanding::unsent(turn));
                return self.issue(sealed, due_at, moment);
            }
            Next::Continue => self.lease(self.ticket, moment),
            Next::Pause { reason } => (self.outstanding, self.ticket, self.reason) = (None, Uuid::new_v4(), reason),
            Next::Wait | Next::Finish => (self.outstanding, self.ticket) = (None, Uuid::new_v4()),
        }
        announce(sealed, self.status.as_str().into(), None, moment);
    }

    pub fn claim(&mut self, ticket: Ticket, lease: Ticket, moment: &mut Moment) -> Result<(), Stale> {
        let turn = self.turn().ok_or(Stale)?;
        if self.ticket == lease {
            // The claimant missed our answer and asks again.
            return self.renew(lease, moment);
        }
        if self.ticket != ticket || turn.leased {
            return Err(Stale);
        }
        if self.attempts >= MAX_ATTEMPTS {
            self.fail(format!("its turn was tried {MAX_ATTEMPTS} times, and each time the worker died"), moment);
            return Err(Stale);
        }
        self.attempts += 1;
        self.lease(lease, moment);
        Ok(())
    }

    /// Gives the game to the holder of `lease`, which voids any copy of its turn.
    pub fn lease(&mut self, lease: Ticket, moment: &Moment) {
        self.ticket = lease;
        if let Some(turn) = &mut self.outstanding {
            (turn.leased, turn.sweep_at) = (true, time::after(moment.now, moment.timing.lease));
        }
    }

    /// Works after a lapse too, as long as nobody has claimed the copy that the sweep sent.
    pub fn renew(&mut self, lease: Ticket, moment: &Moment) -> Result<(), Stale> {
        self.expect(lease)?;
        self.lease(lease, moment);
        Ok(())
    }

    pub fn release(&mut self, lease: Ticket, moment: &mut Moment) -> Result<(), Stale> {
        // Even a worker that has lost its lease has shown that the turn did not kill it.
        self.attempts = self.attempts.saturating_sub(1);
        self.expect(lease)?;
        let due_at = self.turn().ok_or(Stale)?.sent_at;
        self.issue(vec![], due_at, moment);
        Ok(())
    }

    pub fn promote(&mut self, ticket: Ticket, moment: &mut Moment) -> Result<(), Stale> {
        self.expect(ticket)?;
        self.outstanding.as_mut().ok_or(Stale)?.long = true;
        self.release(ticket, moment)
    }

    pub fn fault(&mut self, ticket: Ticket, reason: String, fatal: bool, moment: &mut Moment) -> Result<(), Stale> {
        self.expect(ticket)?;
        // A claim has been counted already.
        self.attempts += u32::from(!self.turn().ok_or(Stale)?.leased);
        if fatal || self.attempts >= MAX_ATTEMPTS {
            self.fail(reason, moment);
        } else {
            self.issue(vec![], time::after(moment.now, moment.timing.retry * self.attempts), moment);
        }
        Ok(())
    }

    /// Keeps the ticket, so that the first copy is still good if it was only slow.
    pub fn resend(&mut self, ticket: Ticket, moment: &mut Moment) -> Result<(), Stale> {
        self.expect(ticket)?;
        self.turn().filter(|turn| turn.sweep_at <= moment.now).ok_or(Stale)?;
        if let Some(turn) = &mut self.outstanding {
            turn.resends += 1;
        }
        self.send(vec![], moment.now, moment);
        Ok(())
    }

    pub fn retry(&mut self, moment: &mut Moment) -> Result<(), Problem> {
        if self.status != Status::Failed {
            let (game_id, status) = (self.head.game_id, self.status.as_str());
            return Err(Problem::conflict(format!("game {game_id} is {status}; only a failed game can be retried")));
        }
        let event = self.seal(Draft::of(&json!({"type": RETRY})), moment.now);
        (self.status, self.reason, self.attempts) = (Status::Running, None, 0);
        self.issue(vec![event], moment.now, moment);
        Ok(())
    }

    pub fn attend(&mut self, now: Millis) {
        self.attended_at = now;
    }

    fn fail(&mut self, reason: String, moment: &mut Moment) {
        let event = self.seal(Draft::of(&json!({"type": FAIL, "reason": reason})), moment.now);
        (self.status, self.reason, self.ticket) = (Status::Failed, Some(reason), Uuid::new_v4());
        announce(vec![event], self.status.as_str().into(), None, moment);
    }

    fn issue(&mut self, sealed: Vec<GameEvent>, due_at: Millis, moment: &mut Moment) {
        self.ticket = Uuid::new_v4();
        self.send(sealed, due_at, moment);
    }

    /// A turn that is due now rides on the last event. Otherwise it goes by itself.
    fn send(&mut self, sealed: Vec<GameEvent>, due_at: Millis, moment: &mut Moment) {
        let turn = self.as_turn();
        let Some(outstanding) = &mut self.outstanding else { return };
        let at = due_at.max(moment.now);
        let patience = moment.timing.overdue * (1 << outstanding.resends.min(MOST_BACKOFF_DOUBLINGS));
        (outstanding.leased, outstanding.sent_at, outstanding.sweep_at) = (false, at, time::after(at, patience));
        let queue = outstanding.queue();
        if at == moment.now && !sealed.is_empty() {
            announce(sealed, queue, Some(turn), moment);
        } else {
            announce(sealed, Status::Running.as_str().into(), None, moment);
            moment.announcements.push(Announcement::Turn { head: self.head.clone(), queue, turn, at });
        }
    }

    fn seal(&mut self, draft: Draft, now: Millis) -> GameEvent {
        self.head = draft.seal((&self.head.game, self.head.game_id), Some(&self.head), &mut self.last_id, now);
        self.head.clone()
    }

    fn expect(&self, ticket: Ticket) -> Result<(), Stale> {
        (self.ticket == ticket).then_some(()).ok_or(Stale)
    }

    /// The turn that the game is waiting on, if it is running.
    pub fn turn(&self) -> Option<&Outstanding> {
        self.outstanding.as_ref().filter(|_| self.status == Status::Running)
    }

    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    fn as_turn(&self) -> Turn {
        Turn { ticket: self.ticket, attempts: self.attempts, attended_at: self.attended_at, state: self.state.clone() }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            game_id: self.head.game_id,
            game: self.head.game.clone(),
            status: self.status,
            reason: self.reason.clone(),
            sequence: self.head.sequence,
            hash: self.head.hash.clone(),
            created: time::format(self.created_at),
            updated: self.head.created.clone(),
            settings: self.settings.clone(),
            result: self.result.clone(),
        }
    }

    pub fn record(&self) -> Record {
        Record { summary: self.summary(), turn: self.as_turn() }
    }
}

/// Only the last of several events says what comes next.
fn announce(mut sealed: Vec<GameEvent>, next: String, turn: Option<Turn>, moment: &mut Moment) {
    moment.sealed.extend(sealed.iter().cloned());
    let last = sealed.pop().map(|event| Announcement::Event { event, next, turn });
    let in_passing = |event| Announcement::Event { event, next: Status::Running.as_str().into(), turn: None };
    moment.announcements.extend(sealed.into_iter().map(in_passing).chain(last));
}

#[cfg(test)]
mod tests;
