//! Publishes what has been committed. Nothing here is retried: a turn that gets lost is still on its game's row, where
//! the sweep finds it, and a viewer who misses an event reads it from the ledger.

use std::collections::HashSet;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::mpsc;
use tracing::debug;
use warren_bus::{Message, Route};
use warren_events::GameEvent;
use warren_events::ledger::Turn;
use warren_service::{Node, json_message, topology};

use crate::game_row::Announcement;
use crate::store::Clock;

/// Runs until every sender is gone and what is due has been published.
pub async fn run(node: Node, clock: Clock, mut announcements: mpsc::UnboundedReceiver<Announcement>) {
    let mut declared = HashSet::new();
    // Futures are first polled in the order pushed, which keeps a game's events in order.
    let mut publishing = FuturesUnordered::new();
    loop {
        tokio::select! {
            Some(()) = publishing.next() => {}
            announcement = announcements.recv() => {
                let Some(announcement) = announcement else { break };
                // A service that has never run has no queue yet, and its turns should wait for it.
                if let Some(queue) = announcement.queue() && declared.insert(queue.to_owned()) {
                    node.bus.declare(&topology::turn_queue(queue)).await.ok();
                }
                publishing.push(publish(&node, &clock, announcement));
            }
        }
    }
    publishing.count().await;
}

impl Announcement {
    fn queue(&self) -> Option<&str> {
        match self {
            Self::Event { next: queue, turn: Some(_), .. } | Self::Turn { queue, .. } => Some(queue),
            _ => None,
        }
    }
}

async fn publish(node: &Node, clock: &Clock, announcement: Announcement) {
    let (route, message) = match announcement {
        Announcement::Event { event, next, turn } => {
            (Route::Topic(topology::event_key(&event.game, event.game_id, &next)), message(&event, turn))
        }
        Announcement::Turn { head, queue, turn, at } => {
            let wait = clock.until(at);
            if !wait.is_zero() && node.stop.run_until_cancelled(tokio::time::sleep(wait)).await.is_none() {
                return;
            }
            (Route::Queue(queue), message(&head, Some(turn)))
        }
        Announcement::Deleted { game, game_id } => {
            let notice = json_message(topology::DELETED, game_id, &serde_json::json!({"deleted": game_id}));
            (Route::Topic(topology::event_key(&game, game_id, topology::DELETED)), notice)
        }
    };
    if let Err(error) = node.bus.publish(&route, message).await {
        debug!(?route, "not published: {error}");
    }
}

fn message(event: &GameEvent, turn: Option<Turn>) -> Message {
    let message = Message { id: event.event_id.to_string(), ..json_message(&event.kind, event.game_id, event) };
    match turn {
        Some(turn) => message.with_header(topology::TURN_HEADER, serde_json::to_string(&turn).expect("a turn is JSON")),
        None => message,
    }
}
