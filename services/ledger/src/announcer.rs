//! Publishes what has been committed, in the order that the [`Outbox`] decides.
//!
//! A turn is not tried again here. If it gets lost it is still on its game's row, where the sweep finds it.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;
use prometheus::IntCounterVec;
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior};
use tracing::{debug, warn};
use warren_bus::{BusError, Route};
use warren_messaging::{ServiceContext, metrics, topology, trace};

use crate::backlog::Fate;
use crate::effects::{Announcement, Content};
use crate::outbox::{Attempt, Outbox, Outcome, Page, Read, Step};
use crate::outgoing::{LoneTurn, Outgoing, event_message};
use crate::store::Store;

/// A page ends with the event that takes it past this.
const PAGE_BYTES: usize = 256 << 10;
const REFUSAL_WARNING_INTERVAL: Duration = Duration::from_secs(60);

static REFUSED: LazyLock<IntCounterVec> = LazyLock::new(|| {
    metrics::counter("warren_refused_events_total", "Publishes of an event that a subscriber's queue refused", &[])
});

struct Announcer {
    context: ServiceContext,
    store: Store,
    outbox: Arc<Mutex<Outbox>>,
    last_refusal_warning: Mutex<Option<Instant>>,
}

/// Runs until every sender is gone and the broker has answered for what is on its way. Backlogs are left to the next
/// ledger.
pub async fn run(
    context: ServiceContext,
    store: Store,
    outbox: Arc<Mutex<Outbox>>,
    mut commits: mpsc::UnboundedReceiver<Vec<Announcement>>,
) {
    let mut ticks = tokio::time::interval(context.timing.sweep);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let announcer = Announcer { context, store, outbox, last_refusal_warning: Mutex::default() };
    let outbox = &announcer.outbox;
    let mut declared_queues = HashSet::new();
    // Futures are first polled in the order pushed, which keeps a game's events in order.
    let mut publishing = FuturesUnordered::new();
    let mut reading = FuturesUnordered::new();
    let mut sending_turns = FuturesUnordered::new();
    let mut is_open = true;
    while is_open || !publishing.is_empty() || !sending_turns.is_empty() {
        tokio::select! {
            biased;
            Some((attempt, outcome)) = publishing.next() => outbox.lock().settle(attempt, outcome),
            Some(()) = sending_turns.next() => {}
            Some((read, page)) = reading.next(), if is_open => outbox.lock().add_page(&read, page),
            _ = ticks.tick() => outbox.lock().tick(),
            announcements = commits.recv(), if is_open => match announcements {
                Some(announcements) => {
                    announcer.declare_turn_queues(&announcements, &mut declared_queues).await;
                    let turns = announcements.into_iter().filter_map(|announcement| announcer.accept(announcement));
                    sending_turns.extend(turns.map(|(turn, delay)| announcer.send_turn(turn, delay)));
                }
                None => {
                    is_open = false;
                    // This lets go of the turns that are held.
                    outbox.lock().tick();
                }
            },
        }

        let mut outbox = outbox.lock();
        while is_open && let Some(read) = outbox.next_read() {
            reading.push(announcer.read(read));
        }
        for step in outbox.take_steps() {
            match step {
                Step::Publish(attempt, outgoing) => publishing.push(announcer.publish(attempt, outgoing)),
                Step::SendTurn(turn) => sending_turns.push(announcer.send_turn(turn, Duration::ZERO)),
            }
        }
    }
}

impl Announcer {
    /// A service that has never run has no queue yet, and its turns should wait for it.
    async fn declare_turn_queues(&self, announcements: &[Announcement], declared_queues: &mut HashSet<String>) {
        for announcement in announcements {
            if let Some(queue) = announcement.turn_queue().filter(|&queue| !declared_queues.contains(queue)) {
                self.context.bus.declare(&topology::turn_queue(queue)).await.ok();
                declared_queues.insert(queue.to_owned());
            }
        }
    }

    /// Hands an announcement to the outbox. A turn without an event is given back instead, with its delay.
    fn accept(&self, Announcement { content, traceparent }: Announcement) -> Option<(LoneTurn, Duration)> {
        let (backlog, outgoing) = match content {
            Content::Event { backlog, event, next, turn } => (backlog, Outgoing::event(&event, next, turn)),
            Content::Deleted { backlog, game } => {
                let notice = Outgoing::deletion_notice(&game, backlog.game_id);
                (backlog, notice)
            }
            Content::Backlog(backlog) => {
                self.outbox.lock().add_backlog(backlog);
                return None;
            }
            Content::Turn { last_event, queue, turn, send_at } => {
                let message = trace::with_header(event_message(&last_event, Some(turn)), traceparent);
                return Some((LoneTurn { queue, message }, self.store.clock.until(send_at)));
            }
        };
        let message = trace::with_header(outgoing.message, traceparent);
        self.outbox.lock().add_message(backlog, Outgoing { message, ..outgoing });
        None
    }

    async fn publish(&self, attempt: Attempt, outgoing: Outgoing) -> (Attempt, Outcome) {
        let is_current = self.outbox.lock().is_current(&attempt);
        if !is_current {
            if let Some(turn) = outgoing.into_turn() {
                self.send_turn(turn, Duration::ZERO).await;
            }
            return (attempt, Outcome::Unknown);
        }
        let route = Route::Topic(outgoing.key);
        let outcome = match self.context.bus.publish(&route, outgoing.message).await {
            Ok(()) => Outcome::Confirmed,
            Err(BusError::Full) => {
                self.note_refusal();
                Outcome::Refused
            }
            Err(error) => {
                debug!(?route, "not published: {error}");
                Outcome::Unknown
            }
        };
        (attempt, outcome)
    }

    async fn send_turn(&self, turn: LoneTurn, delay: Duration) {
        if !delay.is_zero() && self.context.stop.run_until_cancelled(tokio::time::sleep(delay)).await.is_none() {
            return;
        }
        let route = Route::Queue(turn.queue);
        if let Err(error) = self.context.bus.publish(&route, turn.message).await {
            debug!(?route, "not published: {error}");
        }
    }

    async fn read(&self, read: Read) -> (Read, Option<Page>) {
        let backlog = &read.backlog;
        let reading = self.store.unannounced_events(backlog, read.most_events, PAGE_BYTES);
        let (events, mut end) = match self.context.host.threads.wait_for_database(reading).await {
            Ok(found) => found,
            Err(error) => {
                debug!(game_id = %backlog.game_id, "cannot read the events to publish: {error}");
                return (read, None);
            }
        };
        let mut messages = Vec::new();
        for event in events {
            match Outgoing::stored_event(&event.json, event.status) {
                Some(outgoing) => messages.push((event.sequence, outgoing)),
                None => warn!(game_id = %backlog.game_id, "event {} is damaged, and is not published", event.sequence),
            }
        }
        if let Fate::Deleted { game } = &backlog.fate
            && end == backlog.recorded
        {
            messages.push((end, Outgoing::deletion_notice(game, backlog.game_id)));
            end += 1;
        }
        (read, Some(Page { messages, end }))
    }

    fn note_refusal(&self) {
        REFUSED.with_label_values::<&str>(&[]).inc();
        let mut last_warning = self.last_refusal_warning.lock();
        if last_warning.is_none_or(|last| last.elapsed() > REFUSAL_WARNING_INTERVAL) {
            *last_warning = Some(Instant::now());
            warn!(
                service = "ledger",
                "a queue that is bound to warren.events refuses events, and will miss some; is it full?"
            );
        }
    }
}
