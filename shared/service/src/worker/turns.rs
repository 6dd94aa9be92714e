//! Taking a turn: claim it if it is long or suspect, compute, tell the ledger, and only then acknowledge.

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use prometheus::HistogramVec;
use serde::Deserialize;
use tracing::{Instrument, debug, info_span, warn};
use uuid::Uuid;
use warren_bus::{Delivery, Message};
use warren_events::ledger::{Action, Head, Ticket, Turn, Verdict};
use warren_events::{Problem, ProblemKind};

use super::{Desk, Worker, read_state};
use crate::{Context, Game, admin, topology};

/// From this attempt on, a turn runs alone.
const SUSPECT_ATTEMPT: u32 = 3;

static TURN_SECONDS: LazyLock<HistogramVec> =
    LazyLock::new(|| admin::seconds("warren_turn_seconds", "Turns played, and how long they took", &["service"]));

/// What a worker needs of the event that a turn comes with.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LastEvent {
    game_id: Uuid,
    sequence: u64,
}

fn read(message: &Message) -> Result<(LastEvent, Turn), String> {
    let event = serde_json::from_slice(&message.body).map_err(|error| format!("not a GameEvent: {error}"))?;
    let header = message.headers.get(topology::TURN_HEADER).ok_or("not a turn: it has no `turn` header")?;
    Ok((event, serde_json::from_str(header).map_err(|error| format!("the `turn` header is malformed: {error}"))?))
}

impl<G: Game> Worker<G> {
    pub(super) async fn take_turn(self: Arc<Self>, delivery: Delivery, long: bool) {
        let (event, turn) = match read(&delivery.message) {
            Ok(parts) => parts,
            Err(reason) => {
                let queue = topology::turns(self.role.service, long);
                return self.client.node.dead_letter(&queue.name, delivery, &reason).await;
            }
        };
        let span = info_span!("turn", service = self.role.service, game_id = %event.game_id);
        let playing = async {
            // Classic queues do not count deliveries, so the ledger counts claims.
            if long || delivery.redelivered || turn.attempts > 0 {
                self.play_claimed(event.game_id, turn.ticket, long).await
            } else {
                let head = Head { sequence: event.sequence, ticket: turn.ticket };
                let desk = self.desk(event.game_id, head, &turn, long);
                self.play(&desk, turn, long, false).await
            }
        };
        if playing.instrument(span).await.is_ok() {
            delivery.ack().await;
        }
    }

    fn desk(&self, game_id: Uuid, head: Head, turn: &Turn, long: bool) -> Arc<Desk> {
        Arc::new(Desk::new(&self.client, G::NAME, game_id, Some(head)).for_turn(long, turn.attended_at))
    }

    async fn play_claimed(self: &Arc<Self>, game_id: Uuid, ticket: Ticket, long: bool) -> Result<(), Stopping> {
        let _slot = if long { self.long_slots.acquire().await.ok() } else { None };
        let lease = Uuid::new_v4();
        let record = loop {
            match self.client.change(game_id, Action::Claim { ticket, lease }).await {
                Ok(Verdict::Accepted(record)) => break record,
                Err(problem) if problem.is_passing() => self.pause().await?,
                _ => return Ok(()),
            }
        };
        let desk = self.desk(game_id, record.head(), &record.turn, long);
        self.under_lease(&desk, lease, self.play(&desk, record.turn, long, true)).await
    }

    async fn play(self: &Arc<Self>, desk: &Arc<Desk>, turn: Turn, long: bool, claimed: bool) -> Result<(), Stopping> {
        let suspect = turn.attempts >= SUSPECT_ATTEMPT;
        let _alone = if suspect { Some(self.company.write().await) } else { None };
        let _in_company = if suspect { None } else { Some(self.company.read().await) };

        let promotable = self.role.has_long_turns && !long;
        let limit = if promotable { self.client.node.timing.short_turn } else { self.max_job };
        let (ticket, began) = (turn.ticket, Instant::now());
        let work = |game: &G, context: &Context| game.turn(read_state(turn.state)?, context);
        let outcome =
            if self.role.has_long_turns { self.think(desk, limit, work).await } else { self.guarded(desk, work) };
        TURN_SECONDS.with_label_values(&[self.role.service]).observe(began.elapsed().as_secs_f64());

        let fault = |problem: Problem| {
            warn!("the turn failed: {problem}");
            Action::Fault { ticket, fatal: problem.kind != ProblemKind::Internal, reason: problem.detail }
        };
        let action = match outcome {
            Ok(decision) => {
                debug!(events = decision.events.len(), "played");
                Action::Append(desk.proposal(decision))
            }
            Err(problem) if !problem.is_passing() => fault(problem),
            Err(problem) if problem.kind == ProblemKind::Interrupted && promotable => Action::Promote { ticket },
            Err(_) if began.elapsed() >= self.max_job => fault(Problem::past_limit(format!(
                "the job ran past the limit of {} s (WARREN_MAX_JOB_SECONDS)",
                self.max_job.as_secs()
            ))),
            Err(_) if claimed => Action::Release { lease: ticket },
            // Something was down. The sweep sends the turn again, with back-off.
            Err(_) => return Ok(()),
        };
        while self.client.post(desk.game_id, action.clone()).await.is_err() {
            self.pause().await?;
        }
        Ok(())
    }

    async fn pause(&self) -> Result<(), Stopping> {
        self.client.node.pause().await.then_some(()).ok_or(Stopping)
    }
}

/// The service is stopping and the ledger has not been told, so the turn goes back to its queue.
struct Stopping;
