//! Handling a command: read the game, decide, and propose the result to the ledger.
//!
//! If the game has changed in between, the ledger refuses the proposal. The command then holds the game, which keeps
//! its turns from being recorded, and decides again. It tries without a hold first, so that a command that is refused
//! never disturbs a running game.

use std::sync::Arc;
use std::time::Duration;

use tracing::field::Empty;
use tracing::{Instrument, info_span};
use warren_events::Problem;
use warren_host::{Cancel, CancelReason};
use warren_messaging::{Caller, trace};
use warren_protocol::{Action, Command, GameRecord, GameSummary, GiveBackReason, Proposal, Ticket, Verdict};

use crate::task;
use crate::worker::Worker;

/// Replicas that keep taking one game from each other wait up to this long, at random.
const MOST_JITTER_MS: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Urgency {
    Ordinary,
    /// It came through the `.stops` queue, and goes ahead of other work in the ledger too.
    Stop,
}

enum Attempt {
    Recorded(Box<GameSummary>),
    /// The game changed while the command was being decided.
    Stale,
}

struct CommandInHand<'a> {
    worker: &'a Worker,
    command: Command,
    caller: &'a mut Caller,
    urgency: Urgency,
}

pub(crate) async fn handle(worker: Arc<Worker>, command: Command, mut caller: Caller, urgency: Urgency) {
    let span = info_span!("command", service = worker.role.service, game_id = %command.game_id, trace_id = Empty);
    trace::begin(&span, caller.traceparent().as_ref());
    let in_hand = CommandInHand { worker: &worker, command, caller: &mut caller, urgency };
    let outcome = in_hand.run().instrument(span.clone()).await;
    trace::note_outcome(&span, &outcome);
    caller.reply(outcome).await;
}

impl CommandInHand<'_> {
    async fn run(mut self) -> Result<GameSummary, Problem> {
        let refusal = match self.apply().await {
            Err(refusal) if !refusal.is_retryable() && !self.command.new_game => refusal,
            outcome => return outcome,
        };
        // A command that is delivered twice may be refused only because its first copy was applied: a repeated move,
        // say, is out of turn. Its receipt tells that from a real refusal.
        let client = &self.worker.client;
        if client.was_applied(self.command.receipt.id).await? {
            return Ok(client.game(self.command.game_id).await?.summary);
        }
        Err(refusal)
    }

    async fn apply(&mut self) -> Result<GameSummary, Problem> {
        let game_id = self.command.game_id;
        let record = if self.command.new_game { None } else { self.worker.find_game(game_id).await? };
        if let Attempt::Recorded(summary) = self.attempt(record, &Cancel::default()).await? {
            return Ok(*summary);
        }
        let _one_command_at_a_time = match self.urgency {
            Urgency::Ordinary => Some(self.worker.lock_game(game_id).await),
            Urgency::Stop => None,
        };
        loop {
            if let Attempt::Recorded(summary) = self.attempt_with_hold().await? {
                return Ok(*summary);
            }
            let jitter_ms = self.worker.service().host.random.below(MOST_JITTER_MS);
            tokio::time::sleep(Duration::from_millis(jitter_ms.into())).await;
        }
    }

    async fn attempt_with_hold(&mut self) -> Result<Attempt, Problem> {
        let (client, game_id) = (&self.worker.client, self.command.game_id);
        let lease = Ticket(client.context().host.random.uuid());
        let Verdict::Accepted(record) = self.change(Action::Hold { lease }).await? else {
            return Err(Problem::no_game(game_id.0));
        };
        let cancel = Cancel::default();
        let outcome = task::keep_lease(client, game_id, lease, &cancel, self.attempt(Some(*record), &cancel)).await;
        // This does nothing if the command was recorded. If it is lost, the hold runs out by itself.
        let give_back = Action::GiveBack { ticket: lease, reason: GiveBackReason::NotPlayed };
        let client = client.clone();
        tokio::spawn(async move { client.post(game_id, give_back).await });
        match outcome {
            Err(_) if cancel.reason() == Some(CancelReason::LeaseLost) => Ok(Attempt::Stale),
            outcome => outcome,
        }
    }

    async fn attempt(&mut self, record: Option<GameRecord>, cancel: &Cancel) -> Result<Attempt, Problem> {
        let Command { game_id, receipt, body, name, pin, .. } = self.command.clone();
        let clock = &self.worker.service().host.clock;
        if clock.until(receipt.deadline).is_zero() {
            return Err(Problem::interrupted());
        }
        let after = record.as_ref().map(GameRecord::head);
        let summary_before = record.as_ref().map(|record| record.summary.clone());

        let mut context = self.worker.game_context(game_id);
        context.cancel = cancel.clone();
        context.pinned = pin;
        let handler = self.worker.handler.clone();
        let deciding =
            task::spawn(self.worker.role.service, cancel, async move { handler.command(body, record, context).await });
        let deciding = task::cancel_at(clock, receipt.deadline, cancel, deciding);
        let Some(mut update) = self.caller.cancel_if_gone(cancel, deciding).await? else {
            let unchanged = summary_before.ok_or_else(|| Problem::no_game(game_id.0))?;
            return Ok(Attempt::Recorded(unchanged.into()));
        };

        update.name = name.or(update.name);
        let events = update.events.clone();
        let proposal = Proposal { game: self.worker.handler.game().into(), after, command: Some(receipt), update, pin };
        match self.change(Action::Append(proposal.into())).await? {
            Verdict::Accepted(record) => {
                // A repeated creation is answered with the game that it made the first time.
                if record.summary.game_id == game_id {
                    self.worker.log_events(&events);
                }
                Ok(Attempt::Recorded(record.summary.into()))
            }
            Verdict::Stale => Ok(Attempt::Stale),
            Verdict::Deleted => Err(Problem::conflict(format!("game {game_id} has been deleted"))),
        }
    }

    async fn change(&self, action: Action) -> Result<Verdict, Problem> {
        let (client, game_id) = (&self.worker.client, self.command.game_id);
        match self.urgency {
            Urgency::Ordinary => client.change(game_id, action).await,
            Urgency::Stop => client.change_urgently(game_id, action).await,
        }
    }
}
