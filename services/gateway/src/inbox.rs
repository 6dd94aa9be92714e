//! The inboxes, where other programs ask for games, and make moves in Three, through RabbitMQ.
//!
//! A message is acknowledged only once it has been recorded or refused. While a service that it needs is down or busy,
//! the gateway holds it and tries again.

mod move_order;
mod reply;
mod request;
mod retries;

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, Span, info, info_span};
use warren_bus::{Delivery, Message, Queue};
use warren_events::{Problem, ProblemKind, excerpt};
use warren_messaging::topology::DEAD_LETTER_REASON_CHARS;
use warren_messaging::{LogLimit, trace};
use warren_protocol::{GameId, GameSummary};

use self::move_order::{MoveOrder, Place};
use self::request::Inbox;
use self::retries::Retries;
use crate::gateway::Gateway;
use crate::request_log;

/// How many messages the gateway holds from an inbox whose bodies can be files of up to 16 MiB.
const FILES_IN_HAND: u16 = 4;
/// Three's messages are small, and a move may have to wait for its opponent. If this many wait, so does the inbox.
const THREE_MESSAGES_IN_HAND: u16 = 32;
/// Added to each pause at random, so that messages which failed together do not come back together.
const MOST_JITTER_MS: u32 = 100;

/// Returns once the gateway is stopped, and the messages in hand have been settled or put back.
pub async fn serve(gateway: Arc<Gateway>) {
    let log_limit = LogLimit::new("gateway", "inbox messages");
    join_all(Inbox::all().into_iter().map(|inbox| serve_inbox(&gateway, inbox, &log_limit))).await;
}

async fn serve_inbox(gateway: &Arc<Gateway>, inbox: Inbox, log_limit: &LogLimit) {
    let queue = inbox.queue();
    let prefetch = if inbox.takes_moves() { THREE_MESSAGES_IN_HAND } else { FILES_IN_HAND };
    let move_order = MoveOrder::default();
    let handle = |delivery: Delivery| {
        let span = message_span(&queue, &delivery.message);
        let game_id = inbox.game_of_move(&delivery.message.body);
        let place = game_id.map(|game_id| move_order.add(game_id));
        let handler = Handler { gateway: gateway.clone(), inbox, log_limit: log_limit.clone(), game_id };
        handler.handle(delivery, place).instrument(span)
    };
    gateway.context().serve(&queue, prefetch, handle).await;
}

fn message_span(queue: &Queue, message: &Message) -> Span {
    let span = info_span!("inbox", service = "gateway", game_id = Empty, trace_id = Empty);
    trace::begin(&span, trace::from_header(message).as_ref());
    trace::rename(&span, || queue.name.clone());
    span
}

/// Handles one message.
struct Handler {
    gateway: Arc<Gateway>,
    inbox: Inbox,
    log_limit: LogLimit,
    /// Set if the message is a move.
    game_id: Option<GameId>,
}

impl Handler {
    async fn handle(self, mut delivery: Delivery, place: Option<Place>) {
        let began = Instant::now();
        if let Some(place) = &place {
            place.wait_for_previous().await;
        }
        delivery.message.reply_to.take_if(|reply_to| reply_to.is_empty());
        if let Some(Err(problem)) = delivery.message.reply_to.as_deref().map(reply::check_address) {
            delivery.message.reply_to = None;
            return self.dead_letter(delivery, &problem.detail).await;
        }
        // A try that seems to fail may still take effect, so all the tries need one key, even if the sender gave none.
        let key = match delivery.message.id.as_str() {
            "" => self.gateway.host().random.uuid().to_string(),
            id => id.to_owned(),
        };
        // Without an outcome the delivery is dropped, which puts it back in the inbox.
        let Some(outcome) = self.send_until_final(&delivery, &key).await else { return };

        let milliseconds = began.elapsed().as_millis();
        match &outcome {
            Ok(_) if self.game_id.is_some() => self.log(&format!("took a move in {milliseconds} ms")),
            Ok(_) => self.log(&format!("took a request for a game in {milliseconds} ms")),
            Err(problem) => {
                // A command that succeeds notes its own game.
                if let Some(game_id) = self.game_id {
                    request_log::note_game(game_id);
                }
                trace::set_failed(&Span::current(), problem.detail.clone());
                if delivery.message.reply_to.is_none() {
                    if problem.is_retryable() {
                        // A try that timed out may have made the game. With the key, a replay cannot make another.
                        delivery.message.id = key;
                    }
                    return self.dead_letter(delivery, &reason(self.inbox, problem)).await;
                }
                self.log(&format!("refused a message: {}", excerpt(&problem.detail, DEAD_LETTER_REASON_CHARS)));
            }
        }
        let bus = &*self.gateway.context().bus;
        if delivery.message.reply_to.is_some() && reply::send(bus, &delivery.message, outcome).await.is_err() {
            // The message goes back to the inbox, to be answered when the broker can be reached again.
            return;
        }
        delivery.ack().await;
    }

    /// `None` if the gateway is stopping, or the broker has taken the message back and will deliver it again.
    async fn send_until_final(&self, delivery: &Delivery, key: &str) -> Option<Result<GameSummary, Problem>> {
        let context = self.gateway.context();
        let mut retries = Retries::default();
        let mut has_logged_wait = false;
        while !context.stop.is_cancelled() && !delivery.is_lost() {
            let began = Instant::now();
            let problem = match self.inbox.send(&self.gateway, &delivery.message.body, key).await {
                Ok(summary) => return Some(Ok(summary)),
                // A service that the message keeps killing never says that its time is up.
                Err(problem) if problem.is_retryable() && began.elapsed() >= self.gateway.request_time() => {
                    Problem::interrupted()
                }
                Err(problem) => problem,
            };
            let pause = if !problem.is_retryable() && self.may_have_overtaken_a_move().await {
                retries.pause_for_other_gateways(&problem)
            } else {
                retries.pause_after(&problem)
            };
            let Some(pause) = pause else { return Some(Err(problem)) };
            if problem.is_retryable() && !has_logged_wait {
                self.log(&format!("holds a message: {problem}"));
                has_logged_wait = true;
            }
            let jitter = Duration::from_millis(context.host.random.below(MOST_JITTER_MS).into());
            context.stop.run_until_cancelled(tokio::time::sleep(pause + jitter)).await;
        }
        None
    }

    /// RabbitMQ deals a queue's messages out among its consumers, so with several gateways a later move can come first.
    async fn may_have_overtaken_a_move(&self) -> bool {
        if self.game_id.is_none() {
            return false;
        }
        let depth = self.gateway.context().bus.declare(&self.inbox.queue()).await;
        depth.is_ok_and(|depth| depth.consumers > 1)
    }

    /// This logs the message's line too.
    async fn dead_letter(&self, delivery: Delivery, reason: &str) {
        self.gateway.context().dead_letter(&self.inbox.queue().name, delivery, reason).await;
    }

    fn log(&self, what_happened: &str) {
        if self.log_limit.allows_line() {
            info!("{} {what_happened}", self.inbox.queue().name);
        }
    }
}

/// Whoever typed a message has no documentation at hand, so a badly formed one is shown an example.
fn reason(inbox: Inbox, problem: &Problem) -> String {
    if problem.kind != ProblemKind::BadInput {
        return problem.detail.clone();
    }
    let expected = format!(". Send {}", inbox.hint);
    // The example must not be the part that is cut. One more character is left for the mark of a cut.
    excerpt(problem.detail.trim_end_matches('.'), DEAD_LETTER_REASON_CHARS - expected.len() - 1) + &expected
}
