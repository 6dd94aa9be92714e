//! Handling a turn: take it, play it, post the outcome to the ledger, and only then acknowledge the message.
//!
//! Most turns are short and are simply played. A turn is *claimed* first if it is long, or if some worker may have had
//! it before. The ledger counts claims that are never heard of again, and so notices a turn that kills its workers.
//!
//! When a worker dies, though, every turn that it had gets that blame. So a turn that has been blamed twice is a
//! *suspect*, and a worker plays only one suspect at a time, until it makes progress. The guilty one then collects
//! the further blame alone. Turns that are not suspects go on as usual.

use std::sync::{Arc, LazyLock};

use prometheus::HistogramVec;
use serde::Deserialize;
use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, info_span, warn};
use warren_bus::{Delivery, Message};
use warren_events::{Problem, ProblemKind};
use warren_game::Context;
use warren_host::{Cancel, CancelReason, Lane};
use warren_messaging::{metrics, topology, trace};
use warren_protocol::{Action, Change, GameId, GiveBackReason, Ticket, TurnHeader, Verdict};

use crate::turn::TurnQueue;
use crate::worker::Worker;
use crate::{Turn, TurnEnd, task};

const ATTEMPTS_OF_A_SUSPECT: u32 = 2;

static TURN_SECONDS: LazyLock<HistogramVec> =
    LazyLock::new(|| metrics::seconds("warren_turn_seconds", "Turns played, and how long they took", &["service"]));

/// What a worker needs of the event that a turn comes with.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LastEvent {
    game_id: GameId,
    sequence: u64,
}

/// The service is stopping and the turn's outcome has not been posted, so the message must go back to its queue.
struct Stopping;

pub(crate) async fn handle(worker: Arc<Worker>, delivery: Delivery, queue: TurnQueue) {
    let (event, header) = match read(&delivery.message) {
        Ok(parts) => parts,
        Err(reason) => {
            return worker.service().dead_letter(&queue.of(worker.role.service).name, delivery, &reason).await;
        }
    };
    let span = info_span!("turn", service = worker.role.service, game_id = %event.game_id, trace_id = Empty);
    trace::begin(&span, trace::from_header(&delivery.message).as_ref());
    let needs_claim = queue == TurnQueue::Long || delivery.redelivered || header.attempts > 0;
    let turn = Turn {
        client: worker.client.clone(),
        game: worker.handler.game(),
        service: worker.role.service,
        game_id: event.game_id,
        sequence: event.sequence,
        header,
        queue,
        job_time_limit: worker.job_time_limit,
        suspect_slot: None,
    };
    let playing = async { if needs_claim { claim_and_play(&worker, turn).await } else { play(&worker, turn).await } };
    if playing.instrument(span).await.is_ok() {
        delivery.ack().await;
    }
}

fn read(message: &Message) -> Result<(LastEvent, TurnHeader), String> {
    let event = serde_json::from_slice(&message.body).map_err(|error| format!("not a GameEvent: {error}"))?;
    let header = message.headers.get(topology::TURN_HEADER).ok_or("not a turn: it has no `turn` header")?;
    Ok((event, serde_json::from_str(header).map_err(|error| format!("the `turn` header is malformed: {error}"))?))
}

async fn claim_and_play(worker: &Worker, mut turn: Turn) -> Result<(), Stopping> {
    let _long_slot = match turn.queue {
        TurnQueue::Long => worker.long_slots.acquire().await.ok(),
        TurnQueue::Short => None,
    };
    let ticket = turn.header.ticket;
    if turn.header.attempts >= ATTEMPTS_OF_A_SUSPECT {
        turn.suspect_slot = worker.suspect_slot.clone().try_acquire_owned().ok();
        if turn.suspect_slot.is_none() {
            let waiting_for = "another game's turn, which may be what stopped the worker, to be tried alone".into();
            let reason = GiveBackReason::Busy { waiting_for };
            return post_until_confirmed(worker, turn.game_id, ticket, Action::GiveBack { ticket, reason }).await;
        }
    }
    let lease = Ticket(worker.service().host.random.uuid());
    loop {
        match worker.client.change(turn.game_id, Action::Claim { ticket, lease }).await {
            Ok(Verdict::Accepted(record)) => {
                turn.update_from(*record);
                return play(worker, turn).await;
            }
            Err(problem) if problem.is_retryable() => wait_to_retry(worker).await?,
            // This copy of the turn is out of date.
            Ok(Verdict::Stale | Verdict::Deleted) | Err(_) => return Ok(()),
        }
    }
}

async fn play(worker: &Worker, mut turn: Turn) -> Result<(), Stopping> {
    let (game_id, ticket) = (turn.game_id, turn.header.ticket);
    let cancel = Cancel::default();
    let context = Context {
        cancel: cancel.clone(),
        lane: if turn.queue == TurnQueue::Long { Lane::LongJob } else { Lane::Turn },
        pinned: turn.header.pinned,
        watched_at: turn.header.watched_at,
        ..worker.game_context(game_id)
    };
    let began = Instant::now();
    let handler = worker.handler.clone();
    let playing = task::spawn(worker.role.service, &cancel, async move {
        Ok(match handler.turn(&mut turn, context).await? {
            TurnEnd::Played(update) => turn.append(*update),
            TurnEnd::TooSlow => Action::GiveBack { ticket, reason: GiveBackReason::TooSlow },
        })
    });
    // A turn that was not claimed gets a lease with its first renewal, if it lasts that long.
    let outcome = task::keep_lease(&worker.client, game_id, ticket, &cancel, playing).await;
    TURN_SECONDS.with_label_values(&[worker.role.service]).observe(began.elapsed().as_secs_f64());
    let action = outcome
        .unwrap_or_else(|problem| Action::GiveBack { ticket, reason: give_back_reason(problem, cancel.reason()) });
    // The line comes before the proposal, so that the log never shows the next player's move first.
    if let Action::Append(proposal) = &action {
        worker.log_events(&proposal.update.events);
    }
    post_until_confirmed(worker, game_id, ticket, action).await
}

/// Why a turn that ended in `problem` is given back.
fn give_back_reason(problem: Problem, cancelled: Option<CancelReason>) -> GiveBackReason {
    match (cancelled, problem.kind) {
        (Some(CancelReason::NoThread), _) => GiveBackReason::TooSlow,
        (Some(_), _) => GiveBackReason::NotPlayed,
        (None, ProblemKind::Overloaded) => GiveBackReason::Busy { waiting_for: "memory".into() },
        (None, ProblemKind::Unavailable | ProblemKind::Interrupted) => {
            GiveBackReason::Busy { waiting_for: format!("the end of an outage: {problem}") }
        }
        (None, kind) => {
            warn!("the turn failed: {problem}");
            let message = problem.detail;
            if kind == ProblemKind::Internal {
                GiveBackReason::Crashed { message }
            } else {
                GiveBackReason::Impossible { message }
            }
        }
    }
}

/// Posts a change to the ledger's queue, and tries again until the broker confirms it. It does not wait for the ledger.
/// If the change is too large for any message, the turn is given back instead, which fails the game.
async fn post_until_confirmed(
    worker: &Worker,
    game_id: GameId,
    ticket: Ticket,
    action: Action,
) -> Result<(), Stopping> {
    let mut change = Change { game_id, action, traceparent: trace::current() };
    loop {
        match worker.client.post_change(&change).await {
            Ok(()) => return Ok(()),
            Err(problem) if problem.is_retryable() => wait_to_retry(worker).await?,
            Err(too_large) => change.action = Action::GiveBack { ticket, reason: give_back_reason(too_large, None) },
        }
    }
}

async fn wait_to_retry(worker: &Worker) -> Result<(), Stopping> {
    if worker.service().wait_to_retry().await { Ok(()) } else { Err(Stopping) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fault_of_the_turn_itself_counts_against_its_game() {
        let message = || "no".to_owned();
        for (problem, cancelled, expected) in [
            (Problem::interrupted(), Some(CancelReason::ShuttingDown), GiveBackReason::NotPlayed),
            (Problem::interrupted(), Some(CancelReason::LeaseLost), GiveBackReason::NotPlayed),
            (Problem::overloaded("no"), Some(CancelReason::NoThread), GiveBackReason::TooSlow),
            (Problem::overloaded("no"), None, GiveBackReason::Busy { waiting_for: "memory".into() }),
            (Problem::internal("no"), None, GiveBackReason::Crashed { message: message() }),
            (Problem::past_limit("no"), None, GiveBackReason::Impossible { message: message() }),
        ] {
            assert_eq!(give_back_reason(problem, cancelled), expected);
        }
    }
}
