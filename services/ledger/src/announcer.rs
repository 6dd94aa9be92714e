//! Publishes what has been committed. Nothing here is retried: a turn that gets lost is still on its game's row, where
//! the sweep finds it, and a viewer who misses an event reads it from the ledger.

use std::collections::HashSet;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::mpsc;
use tracing::debug;
use warren_bus::{Message, Route};
use warren_events::GameEvent;
use warren_messaging::{ServiceContext, json_message, topology};
use warren_protocol::limits::DELETED;
use warren_protocol::{GameId, TurnHeader};

use crate::effects::Announcement;
use crate::store::DatabaseClock;

/// Runs until every sender is gone and what is due has been published.
pub async fn run(
    context: ServiceContext,
    clock: DatabaseClock,
    mut announcements: mpsc::UnboundedReceiver<Announcement>,
) {
    let mut declared_queues = HashSet::new();
    // Futures are first polled in the order pushed, which keeps a game's events in order.
    let mut publishing = FuturesUnordered::new();
    loop {
        let announcement = tokio::select! {
            biased;
            Some(()) = publishing.next() => continue,
            announcement = announcements.recv() => announcement,
        };
        let Some(announcement) = announcement else { break };
        // A service that has never run has no queue yet, and its turns should wait for it.
        if let Some(queue) = turn_queue_of(&announcement).filter(|&queue| !declared_queues.contains(queue)) {
            context.bus.declare(&topology::turn_queue(queue)).await.ok();
            declared_queues.insert(queue.to_owned());
        }
        publishing.push(publish(&context, &clock, announcement));
    }
    publishing.count().await;
}

fn turn_queue_of(announcement: &Announcement) -> Option<&str> {
    match announcement {
        Announcement::Event { next: queue, turn: Some(_), .. } | Announcement::Turn { queue, .. } => Some(queue),
        Announcement::Event { turn: None, .. } | Announcement::Deleted { .. } => None,
    }
}

async fn publish(context: &ServiceContext, clock: &DatabaseClock, announcement: Announcement) {
    let (route, message) = match announcement {
        Announcement::Event { event, next, turn } => {
            (Route::Topic(topology::event_key(&event.game, GameId(event.game_id), &next)), message(&event, turn))
        }
        Announcement::Turn { last_event, queue, turn, send_at } => {
            let delay = clock.until(send_at);
            if !delay.is_zero() && context.stop.run_until_cancelled(tokio::time::sleep(delay)).await.is_none() {
                return;
            }
            (Route::Queue(queue), message(&last_event, Some(turn)))
        }
        Announcement::Deleted { game, game_id } => {
            let notice = json_message(DELETED, game_id, &serde_json::json!({"deleted": game_id}));
            (Route::Topic(topology::event_key(&game, game_id, DELETED)), notice)
        }
    };
    if let Err(error) = context.bus.publish(&route, message).await {
        debug!(?route, "not published: {error}");
    }
}

fn message(event: &GameEvent, turn: Option<TurnHeader>) -> Message {
    let message = Message { id: event.event_id.to_string(), ..json_message(&event.kind, event.game_id, event) };
    match turn {
        Some(turn) => message.with_header(topology::TURN_HEADER, serde_json::to_string(&turn).expect("a turn is JSON")),
        None => message,
    }
}
