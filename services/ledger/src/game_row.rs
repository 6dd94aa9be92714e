//! One game in the ledger: the end of its chain, what its summary shows, and its schedule.
//! Each method makes one change, and notes the events to store and the messages to send.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;
use warren_events::time::{self, Millis};
use warren_events::{BlobId, Draft, GameEvent, IdempotencyKey, LedgerEvent, Status, excerpt};
use warren_protocol::limits::REASON_CHARS;
use warren_protocol::{
    ChainId, GameId, GameManifest, GameRecord, GameSummary, GiveBackReason, Head, Next, NextTurn, Progress, Ticket,
    TurnHeader, Update,
};

use crate::backlog::{Backlog, Fate};
use crate::effects::{Content, Effects, Inputs, RecordedEvent};
use crate::schedule::{ClaimError, GivenBack, MAX_ATTEMPTS, Schedule, Stale};
use crate::turn_trace::TurnTrace;

/// Stored as JSON in `games.data`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameRow {
    /// The last event.
    pub head: GameEvent,
    /// The last event id that Warren made. The head's may be a client's own.
    pub last_id: Uuid,
    pub created_at: Millis,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub status: Status,
    pub reason: Option<String>,
    pub settings: Value,
    pub result: Value,
    pub state: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
    /// When someone last gave a command or was watching.
    pub watched_at: Millis,
    pub schedule: Schedule,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<TurnTrace>,
    /// This and the fields below have columns of their own, so that they are known even if the JSON is damaged.
    #[serde(skip)]
    pub chain_id: ChainId,
    #[serde(skip)]
    pub pinned: bool,
    /// How many of its events the broker is known to have confirmed.
    #[serde(skip)]
    pub announced: u64,
}

/// Which game a new row is for.
pub struct NewGame<'a> {
    pub game: &'a str,
    pub game_id: GameId,
    pub chain_id: ChainId,
    pub pinned: bool,
}

impl GameRow {
    /// # Panics
    /// If the update has no event. The ledger checks for that when a proposal arrives.
    pub fn create(new: NewGame, mut update: Update, inputs: &Inputs, effects: &mut Effects) -> Self {
        let mut last_id = Uuid::nil();
        let first = update.events.remove(0);
        let random = inputs.random.value();
        let head = first.seal_with_randomness((new.game, new.game_id.0), None, &mut last_id, inputs.now, random);
        let mut row = Self {
            head: head.clone(),
            last_id,
            created_at: inputs.now,
            name: None,
            status: Status::Paused,
            reason: None,
            settings: json!({}),
            result: json!({}),
            state: Value::Null,
            progress: None,
            watched_at: inputs.now,
            schedule: Schedule::idle(inputs),
            trace: None,
            chain_id: new.chain_id,
            pinned: new.pinned,
            announced: 0,
        };
        row.apply(vec![head], update, inputs, effects);
        row
    }

    /// The compare-and-append that everything rests on.
    pub fn append(&mut self, after: Head, update: Update, inputs: &Inputs, effects: &mut Effects) -> Result<(), Stale> {
        self.schedule.check_ticket(after.ticket)?;
        let is_current =
            after.sequence == self.head.sequence && after.reports.is_none_or(|count| count == self.schedule.reports);
        let continues_nothing = update.next == Next::Continue && self.status != Status::Running;
        if !is_current || continues_nothing {
            return Err(Stale);
        }
        self.apply(Vec::new(), update, inputs, effects);
        Ok(())
    }

    pub fn claim(
        &mut self,
        ticket: Ticket,
        lease: Ticket,
        inputs: &Inputs,
        effects: &mut Effects,
    ) -> Result<(), Stale> {
        let claimed = self.schedule.claim(ticket, lease, inputs);
        if claimed == Err(ClaimError::TooManyAttempts) {
            self.fail(
                &format!("its turn was tried {MAX_ATTEMPTS} times, and each time the worker died"),
                inputs,
                effects,
            );
        }
        claimed.map_err(|_| Stale)
    }

    pub fn give_back(
        &mut self,
        ticket: Ticket,
        reason: GiveBackReason,
        inputs: &Inputs,
        effects: &mut Effects,
    ) -> Result<(), Stale> {
        match self.schedule.give_back(ticket, reason, inputs)? {
            GivenBack::Idle => {}
            GivenBack::Queued => self.announce(Vec::new(), inputs, effects),
            GivenBack::Hopeless(reason) => self.fail(&reason, inputs, effects),
        }
        Ok(())
    }

    pub fn resend(&mut self, inputs: &Inputs, effects: &mut Effects) -> Result<(), Stale> {
        self.schedule.resend(inputs)?;
        self.announce(Vec::new(), inputs, effects);
        Ok(())
    }

    /// The game must have failed.
    pub fn retry(&mut self, inputs: &Inputs, effects: &mut Effects) {
        let event = self.seal(Draft::of(&LedgerEvent::Retry), inputs);
        self.status = Status::Running;
        self.reason = None;
        self.schedule.retry(inputs);
        effects.log(self.game_id(), format!("a failed game of {} is being tried again", self.head.game));
        self.announce(vec![event], inputs, effects);
    }

    /// For a game to whose chain nothing can be added, not even a `FAIL`.
    pub fn fail_without_event(&mut self, reason: &str, inputs: &Inputs, effects: &mut Effects) {
        let reason = excerpt(reason, REASON_CHARS);
        effects.log(self.game_id(), format!("a game of {} failed: {reason}", self.head.game));
        self.status = Status::Failed;
        self.reason = Some(reason);
        self.progress = None;
        self.schedule.fail(inputs);
    }

    fn fail(&mut self, reason: &str, inputs: &Inputs, effects: &mut Effects) {
        self.fail_without_event(reason, inputs, effects);
        let event = self.seal(Draft::of(&LedgerEvent::Fail { reason: excerpt(reason, REASON_CHARS) }), inputs);
        self.announce(vec![event], inputs, effects);
    }

    /// `sealed` are new events that come before those of the update.
    fn apply(&mut self, mut sealed: Vec<GameEvent>, update: Update, inputs: &Inputs, effects: &mut Effects) {
        for draft in update.events {
            sealed.push(self.seal(draft, inputs));
        }
        self.state = update.state;
        self.status = update.next.status();
        self.reason = None;
        self.progress = update.progress;
        if let Some(name) = update.name {
            self.name = Some(name);
        }
        if let Some(settings) = update.settings {
            self.settings = settings;
        }
        if let Some(result) = update.result {
            self.result = result;
        }
        match update.next {
            Next::Turn(turn) => self.schedule.queue(turn, inputs),
            Next::Continue => self.schedule.report(inputs),
            Next::Pause { reason } => {
                self.reason = reason.map(|reason| excerpt(&reason, REASON_CHARS));
                self.schedule.stop(inputs);
            }
            Next::Wait | Next::Finish => self.schedule.stop(inputs),
        }
        self.announce(sealed, inputs, effects);
    }

    fn seal(&mut self, draft: Draft, inputs: &Inputs) -> GameEvent {
        let game = (self.head.game.as_str(), self.head.game_id);
        let random = inputs.random.value();
        self.head = draft.seal_with_randomness(game, Some(&self.head), &mut self.last_id, inputs.now, random);
        self.head.clone()
    }

    /// Notes new events for storing and publishing, and the turn if it has just been queued. A turn that is due now
    /// travels with the last event, which saves a message.
    pub fn announce(&self, events: Vec<GameEvent>, inputs: &Inputs, effects: &mut Effects) {
        let mut place_in_queue = self.schedule.place_in_queue();
        for event in events {
            let is_last = event.sequence == self.head.sequence;
            let status = if is_last { self.status } else { Status::Running };
            effects.new_events.push(RecordedEvent { chain_id: self.chain_id, event: event.clone(), status });
            let (next, turn) = match place_in_queue.take_if(|(_, send_at)| is_last && *send_at <= inputs.now) {
                Some((queue, _)) => (queue, Some(self.turn_header())),
                None => (status.as_str().into(), None),
            };
            let backlog = Backlog { recorded: event.sequence + 1, ..self.backlog() };
            effects.announce(Content::Event { backlog, event, next, turn });
        }
        if let Some((queue, send_at)) = place_in_queue {
            effects.announce(Content::Turn { last_event: self.head.clone(), queue, turn: self.turn_header(), send_at });
        }
    }
}

/// The game as others see it.
impl GameRow {
    pub fn game_id(&self) -> GameId {
        GameId(self.head.game_id)
    }

    /// How many events it has.
    pub fn recorded(&self) -> u64 {
        self.head.sequence + 1
    }

    pub fn backlog(&self) -> Backlog {
        Backlog {
            game_id: self.game_id(),
            chain_id: self.chain_id,
            announced: self.announced,
            recorded: self.recorded(),
            fate: Fate::Kept,
        }
    }

    pub fn summary(&self, now: Millis) -> GameSummary {
        GameSummary {
            game_id: self.game_id(),
            game: self.head.game.clone(),
            name: self.name.clone(),
            status: self.status,
            reason: self.reason.clone(),
            sequence: self.head.sequence,
            hash: self.head.hash.clone(),
            created: time::format(self.created_at),
            updated: self.head.created.clone(),
            settings: self.settings.clone(),
            result: self.result.clone(),
            waiting_for: self.schedule.waiting_for(now),
            progress: self.progress.clone(),
        }
    }

    pub fn record(&self, now: Millis) -> GameRecord {
        GameRecord { summary: self.summary(now), turn: self.turn_header() }
    }

    /// Tickets, leases, timers and the trace stay behind.
    pub fn manifest(&self, blobs: Vec<BlobId>, keys: Vec<IdempotencyKey>) -> GameManifest {
        let summary = GameSummary { waiting_for: None, progress: None, ..self.summary(0) };
        let turn = self.schedule.turn().map(|turn| NextTurn { long: turn.long, ..NextTurn::of(&turn.service) });
        GameManifest { summary, state: self.state.clone(), turn, blobs, keys }
    }

    fn turn_header(&self) -> TurnHeader {
        TurnHeader {
            ticket: self.schedule.ticket,
            attempts: self.schedule.attempts.len() as u32,
            watched_at: self.watched_at,
            state: self.state.clone(),
            reports: self.schedule.reports,
            job_ms: self.schedule.turn().map_or(0, |turn| turn.job_ms),
            pinned: self.pinned,
        }
    }
}
