//! Where a game's one outstanding turn is. It is kept on the game's row, and so is the outbox, the timer and the lease.
//!
//! ```text
//!           queue                claim, hold, renew
//!   Idle ──────────► Queued ─────────────────────────► Leased
//!    ▲                ▲  ▲       give_back, resend       │ │
//!    │          retry │  └───────────────────────────────┘ │
//!    │              Failed ◄───────── give_back ───────────┤
//!    └──────────────────────── stop ───────────────────────┘
//! ```
//!
//! A short turn is played straight from `Queued`, which saves a round trip, so `Queued` also leads to `Idle` and to
//! `Failed`. This module knows nothing of events.
//!
//! A game is `running` while its turn is `Queued` or `Leased`, and `failed` while it is `Failed`. When it is `Idle`,
//! the game is `paused`, `waiting` or `finished`. A *claim* is a worker's request for a lease, and a *hold* is a lease
//! that a command takes from whoever has the game.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use warren_events::time::{self, Millis};
use warren_messaging::topology;
use warren_protocol::{Due, GiveBackReason, NextTurn, Ticket};

use crate::effects::Inputs;

/// A turn fails its game when this many workers have taken it and died or crashed, with no progress in between.
pub const MAX_ATTEMPTS: usize = 5;
/// The wait before a turn is sent again doubles this many times at most.
const MOST_BACKOFF_DOUBLINGS: u32 = 2;
/// A paced game that has fallen further behind than this does not rush to make up for it.
const MOST_CATCHING_UP: Millis = 250;
/// Two ledgers' clocks may differ by this much. A timer that was set further in the future than that shows that the
/// clock has been set back.
pub const CLOCK_TOLERANCE: Millis = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Schedule {
    /// Whoever has this may change the game next.
    pub ticket: Ticket,
    /// How often the holder of the ticket has recorded progress.
    pub reports: u64,
    /// The tickets under which the turn crashed, or was taken and not given back, since the game last made progress.
    pub attempts: Vec<Ticket>,
    pub state: TurnState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TurnState {
    /// The game is paused, finished, or waiting for a person.
    Idle,
    /// The turn is in its queue, or will be sent there when it is due.
    Queued { turn: NextTurn, due_at: Millis, timer: Timer, resends: u32, waiting_for: Option<String> },
    /// A worker or a command has the game, for as long as it keeps renewing its lease.
    Leased { turn: NextTurn, due_at: Millis, timer: Timer },
    /// The turn is kept for a retry.
    Failed { turn: NextTurn },
}

/// Tells the sweep when to give up on hearing from whoever has the turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timer {
    pub set_at: Millis,
    pub overdue_at: Millis,
}

/// The ticket is no longer the game's.
#[derive(Debug, PartialEq)]
pub struct Stale;

#[derive(Debug, PartialEq)]
pub enum ClaimError {
    Stale,
    TooManyAttempts,
}

#[derive(Debug, PartialEq)]
pub enum GivenBack {
    /// There was no turn: a command had held a game that is not running.
    Idle,
    Queued,
    /// The caller must fail the game, for this reason.
    Hopeless(String),
}

impl Timer {
    pub fn is_overdue(self, now: Millis) -> bool {
        self.overdue_at <= now || self.set_at > now + CLOCK_TOLERANCE
    }
}

impl Schedule {
    pub fn idle(inputs: &Inputs) -> Self {
        Self { ticket: inputs.new_ticket(), reports: 0, attempts: Vec::new(), state: TurnState::Idle }
    }

    /// The game has made progress, and this turn is next.
    pub fn queue(&mut self, turn: NextTurn, inputs: &Inputs) {
        let due_at = self.due_time(turn.due, inputs.now);
        self.attempts.clear();
        self.queue_at(turn, due_at, None, inputs);
    }

    /// The game has made progress, and is no longer running.
    pub fn stop(&mut self, inputs: &Inputs) {
        *self = Self::idle(inputs);
    }

    /// The holder of the ticket has made progress, and keeps the turn.
    pub fn report(&mut self, inputs: &Inputs) {
        self.attempts.clear();
        self.reports += 1;
        self.extend_lease(inputs);
    }

    pub fn claim(&mut self, ticket: Ticket, lease: Ticket, inputs: &Inputs) -> Result<(), ClaimError> {
        match self.state {
            // The claimant missed our answer, and asks again.
            TurnState::Queued { .. } | TurnState::Leased { .. } if self.ticket == lease => {}
            TurnState::Queued { .. } if self.ticket == ticket => {
                if self.attempts.len() >= MAX_ATTEMPTS {
                    return Err(ClaimError::TooManyAttempts);
                }
                self.attempts.push(lease);
                self.replace_ticket(lease);
            }
            _ => return Err(ClaimError::Stale),
        }
        self.extend_lease(inputs);
        Ok(())
    }

    /// Gives the game to a command, whoever had it. That is no attempt at the turn.
    pub fn hold(&mut self, lease: Ticket, inputs: &Inputs) {
        self.replace_ticket(lease);
        self.extend_lease(inputs);
    }

    /// Extends a lease. It also leases a `Queued` turn to the holder of its ticket: a short turn that was not claimed,
    /// or one whose lease ran out, if nobody has claimed the copy that the sweep sent.
    pub fn renew(&mut self, lease: Ticket, inputs: &Inputs) -> Result<(), Stale> {
        self.check_ticket(lease)?;
        if matches!(self.state, TurnState::Queued { .. }) {
            self.count_attempt(lease);
        }
        self.extend_lease(inputs);
        Ok(())
    }

    pub fn give_back(&mut self, ticket: Ticket, reason: GiveBackReason, inputs: &Inputs) -> Result<GivenBack, Stale> {
        let forgets_attempt = match reason {
            GiveBackReason::Crashed { .. } => false,
            // A worker with no slot for a suspect gives it back unclaimed, so the turn is still `Queued`, under the
            // ticket of the worker that died. That worker's attempt must go on counting.
            GiveBackReason::Busy { .. } => self.ticket != ticket || matches!(self.state, TurnState::Leased { .. }),
            _ => true,
        };
        if forgets_attempt {
            // The worker is alive, so its attempt does not count, even if it has lost its lease since.
            self.attempts.retain(|&attempt| attempt != ticket);
        }
        self.check_ticket(ticket)?;
        let (TurnState::Queued { turn, due_at, .. } | TurnState::Leased { turn, due_at, .. }) = self.state.clone()
        else {
            return Ok(GivenBack::Idle);
        };
        let after_retries = |count: u32| time::after(inputs.now, inputs.timing.retry * count);
        match reason {
            GiveBackReason::NotPlayed => {
                let due_at = due_at.min(self.latest_due_time(&turn, inputs.now));
                self.queue_at(turn, due_at, None, inputs);
            }
            GiveBackReason::TooSlow => self.queue_at(NextTurn { long: true, ..turn }, inputs.now, None, inputs),
            GiveBackReason::Busy { waiting_for } => self.queue_at(turn, after_retries(2), Some(waiting_for), inputs),
            GiveBackReason::Impossible { message } => return Ok(GivenBack::Hopeless(message)),
            GiveBackReason::Crashed { message } => {
                self.count_attempt(ticket);
                if self.attempts.len() >= MAX_ATTEMPTS {
                    return Ok(GivenBack::Hopeless(message));
                }
                self.queue_at(turn, after_retries(self.attempts.len() as u32), None, inputs);
            }
        }
        Ok(GivenBack::Queued)
    }

    /// Queues an overdue turn again. It keeps its ticket, so that the first copy is still good if it was only slow.
    pub fn resend(&mut self, inputs: &Inputs) -> Result<(), Stale> {
        let (turn, timer, resends) = match self.state.clone() {
            TurnState::Queued { turn, timer, resends, .. } => (turn, timer, resends + 1),
            TurnState::Leased { turn, timer, .. } => (turn, timer, 1),
            TurnState::Idle | TurnState::Failed { .. } => return Err(Stale),
        };
        if !timer.is_overdue(inputs.now) {
            return Err(Stale);
        }
        let wait = inputs.timing.overdue * (1 << resends.min(MOST_BACKOFF_DOUBLINGS));
        let timer = Timer { set_at: inputs.now, overdue_at: time::after(inputs.now, wait) };
        self.state = TurnState::Queued { turn, due_at: inputs.now, timer, resends, waiting_for: None };
        Ok(())
    }

    pub fn fail(&mut self, inputs: &Inputs) {
        if let Some(turn) = self.turn().cloned() {
            self.state = TurnState::Failed { turn };
        }
        self.replace_ticket(inputs.new_ticket());
    }

    /// Queues a failed turn with a clean record, and gives its job the whole of its time limit again.
    pub fn retry(&mut self, inputs: &Inputs) {
        if let TurnState::Failed { turn } = self.state.clone() {
            self.queue(NextTurn { due: None, job_ms: 0, ..turn }, inputs);
        }
    }

    pub fn check_ticket(&self, ticket: Ticket) -> Result<(), Stale> {
        if self.ticket == ticket { Ok(()) } else { Err(Stale) }
    }

    pub fn turn(&self) -> Option<&NextTurn> {
        match &self.state {
            TurnState::Idle => None,
            TurnState::Queued { turn, .. } | TurnState::Leased { turn, .. } | TurnState::Failed { turn } => Some(turn),
        }
    }

    pub fn timer(&self) -> Option<Timer> {
        match self.state {
            TurnState::Queued { timer, .. } | TurnState::Leased { timer, .. } => Some(timer),
            TurnState::Idle | TurnState::Failed { .. } => None,
        }
    }

    /// For a queued turn: its queue, and when it was or will be sent there.
    pub fn place_in_queue(&self) -> Option<(String, Millis)> {
        let TurnState::Queued { turn, due_at, timer, .. } = &self.state else { return None };
        Some((topology::turns(&turn.service, turn.long).name, timer.set_at.max(*due_at)))
    }

    /// Why a running game is not moving, if there is more to say than that its turn is on its way.
    pub fn waiting_for(&self, now: Millis) -> Option<String> {
        match &self.state {
            TurnState::Queued { waiting_for: Some(what), .. } => Some(what.clone()),
            TurnState::Queued { turn, .. } if turn.long => Some(format!("a free slot in {}.long", turn.service)),
            TurnState::Queued { turn, timer, .. } | TurnState::Leased { turn, timer, .. } if timer.is_overdue(now) => {
                Some(format!("{} to take its turn", turn.service))
            }
            _ => None,
        }
    }

    fn queue_at(&mut self, turn: NextTurn, due_at: Millis, waiting_for: Option<String>, inputs: &Inputs) {
        let overdue_at = time::after(due_at.max(inputs.now), inputs.timing.overdue);
        let timer = Timer { set_at: inputs.now, overdue_at };
        self.state = TurnState::Queued { turn, due_at, timer, resends: 0, waiting_for };
        self.replace_ticket(inputs.new_ticket());
    }

    fn extend_lease(&mut self, inputs: &Inputs) {
        if let TurnState::Queued { turn, due_at, .. } | TurnState::Leased { turn, due_at, .. } = self.state.clone() {
            let timer = Timer { set_at: inputs.now, overdue_at: time::after(inputs.now, inputs.timing.lease) };
            self.state = TurnState::Leased { turn, due_at, timer };
        }
    }

    fn replace_ticket(&mut self, ticket: Ticket) {
        self.ticket = ticket;
        self.reports = 0;
    }

    fn count_attempt(&mut self, ticket: Ticket) {
        if !self.attempts.contains(&ticket) {
            self.attempts.push(ticket);
        }
    }

    /// When a turn is due. That is never later than `now` plus its own delay, even if the clock has been set back.
    fn due_time(&self, due: Option<Due>, now: Millis) -> Millis {
        let previous = match self.state {
            TurnState::Queued { due_at, .. } | TurnState::Leased { due_at, .. } => due_at,
            TurnState::Idle | TurnState::Failed { .. } => now,
        };
        let after = |start, ms: u32| time::after(start, Duration::from_millis(ms.into()));
        match due {
            None => now,
            Some(Due::In(ms)) => after(now, ms),
            Some(Due::AfterPrevious(ms)) => after(previous.min(now), ms).max(now - MOST_CATCHING_UP),
            Some(Due::AsBeforeWithin(ms)) => previous.clamp(now, after(now, ms)),
        }
    }

    /// `now` plus the turn's own delay. A later due time is from before the clock was set back.
    fn latest_due_time(&self, turn: &NextTurn, now: Millis) -> Millis {
        let delay = turn.due.map(|(Due::In(ms) | Due::AfterPrevious(ms) | Due::AsBeforeWithin(ms))| Due::In(ms));
        self.due_time(delay, now)
    }
}

#[cfg(test)]
mod tests;
