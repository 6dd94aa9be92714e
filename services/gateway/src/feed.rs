//! Hands the broker's live feeds on to the requests that are waiting. Everything here may lose messages, so a listener
//! takes what it hears as a hint, and reads the ledger when in doubt.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::broadcast;
use uuid::Uuid;
use warren_bus::{Message, Subscription};
use warren_service::{Node, topology};

pub struct Feed {
    subscription: Box<dyn Subscription>,
    listeners: Mutex<HashMap<Uuid, broadcast::Sender<Message>>>,
    /// A listener that falls this far behind skips ahead, and so holds up nobody.
    capacity: usize,
    /// The games whose topics are bound. Absent if the feed has fixed topics instead.
    bound: Option<tokio::sync::Mutex<HashSet<Uuid>>>,
}

impl Feed {
    /// Every event, of those games that someone listens to.
    pub fn of_events(node: &Node) -> Arc<Self> {
        Self::start(node, 128, Some(tokio::sync::Mutex::default()))
    }

    /// The events with which any game comes to rest. Waiting for one then costs the broker no binding.
    pub async fn of_comings_to_rest(node: &Node) -> Arc<Self> {
        let feed = Self::start(node, 1, None);
        for topic in topology::comings_to_rest() {
            feed.subscription.bind(&topic).await;
        }
        feed
    }

    fn start(node: &Node, capacity: usize, bound: Option<tokio::sync::Mutex<HashSet<Uuid>>>) -> Arc<Self> {
        let (subscription, messages) = node.bus.subscribe();
        let feed = Arc::new(Self { subscription, listeners: Mutex::default(), capacity, bound });
        let shared = feed.clone();
        tokio::spawn(messages.take_until(node.stop.clone().cancelled_owned()).for_each(move |message| {
            let listeners = shared.listeners.lock();
            if let Some(sender) = message.correlation_id.parse().ok().and_then(|game_id: Uuid| listeners.get(&game_id))
            {
                sender.send(message).ok();
            }
            std::future::ready(())
        }));
        feed
    }

    pub async fn listen(self: &Arc<Self>, game_id: Uuid) -> Listener {
        let new = || broadcast::Sender::new(self.capacity);
        let receiver = self.listeners.lock().entry(game_id).or_insert_with(new).subscribe();
        let listener = Listener { feed: self.clone(), game_id, receiver: Some(receiver) };
        self.clone().align_binding(game_id).await;
        listener
    }

    /// Looks at who listens now, not at who asked, so that a leaver and a newcomer can call in either order.
    async fn align_binding(self: Arc<Self>, game_id: Uuid) {
        let Some(bound) = &self.bound else { return };
        let mut bound = bound.lock().await;
        let wanted = self.listeners.lock().contains_key(&game_id);
        if wanted && bound.insert(game_id) {
            self.subscription.bind(&topology::events_of(game_id)).await;
        } else if !wanted && bound.remove(&game_id) {
            self.subscription.unbind(&topology::events_of(game_id)).await;
        }
    }
}

pub struct Listener {
    feed: Arc<Feed>,
    game_id: Uuid,
    /// Absent only while being dropped.
    receiver: Option<broadcast::Receiver<Message>>,
}

impl Listener {
    /// `None` if messages were skipped.
    pub async fn next(&mut self) -> Option<Message> {
        self.receiver.as_mut()?.recv().await.ok()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut listeners = self.feed.listeners.lock();
        self.receiver = None;
        if listeners.get(&self.game_id).is_some_and(|sender| sender.receiver_count() == 0) {
            listeners.remove(&self.game_id);
            if self.feed.bound.is_some() {
                tokio::spawn(self.feed.clone().align_binding(self.game_id));
            }
        }
    }
}
