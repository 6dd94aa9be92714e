//! Hands the broker's live feeds on to the requests that are waiting. Everything here may lose messages, so a listener
//! takes what it hears as a hint, and reads the ledger when in doubt.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::broadcast;
use warren_bus::{Message, Subscription};
use warren_messaging::{ServiceContext, topology};
use warren_protocol::GameId;

/// After this much silence on a feed, a listener reads the ledger, in case a message was lost.
pub const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct Feed {
    subscription: Box<dyn Subscription>,
    listeners: Mutex<HashMap<GameId, broadcast::Sender<Message>>>,
    /// A listener that falls this far behind skips ahead, and so holds up nobody.
    capacity: usize,
    /// The games whose topics are bound. Absent if the feed has fixed topics instead.
    bound: Option<tokio::sync::Mutex<HashSet<GameId>>>,
}

impl Feed {
    /// Every event, of those games that someone listens to.
    pub fn of_events(context: &ServiceContext) -> Arc<Self> {
        Self::start(context, "watched-games", 128, Some(tokio::sync::Mutex::default()))
    }

    /// The events that stop any game. With these always bound, waiting for a game costs the broker no new binding.
    pub async fn of_stopped_games(context: &ServiceContext) -> Arc<Self> {
        let feed = Self::start(context, "stopped-games", 1, None);
        for topic in topology::stopped_event_keys() {
            feed.subscription.bind(&topic).await;
        }
        feed
    }

    fn start(
        context: &ServiceContext,
        purpose: &'static str,
        capacity: usize,
        bound: Option<tokio::sync::Mutex<HashSet<GameId>>>,
    ) -> Arc<Self> {
        let (subscription, messages) = context.bus.subscribe_for(purpose);
        let feed = Arc::new(Self { subscription, listeners: Mutex::default(), capacity, bound });
        let shared = feed.clone();
        tokio::spawn(messages.take_until(context.stop.clone().cancelled_owned()).for_each(move |message| {
            let listeners = shared.listeners.lock();
            if let Some(sender) =
                message.correlation_id.parse().ok().and_then(|game_id: GameId| listeners.get(&game_id))
            {
                sender.send(message).ok();
            }
            std::future::ready(())
        }));
        feed
    }

    pub async fn listen(self: &Arc<Self>, game_id: GameId) -> Listener {
        let new = || broadcast::Sender::new(self.capacity);
        let receiver = self.listeners.lock().entry(game_id).or_insert_with(new).subscribe();
        let listener = Listener { feed: self.clone(), game_id, receiver: Some(receiver) };
        self.clone().update_binding(game_id).await;
        listener
    }

    /// Binds the game's topic if it has listeners now, and unbinds it if not. So the order of calls does not matter.
    async fn update_binding(self: Arc<Self>, game_id: GameId) {
        let Some(bound) = &self.bound else { return };
        let mut bound = bound.lock().await;
        let wanted = self.listeners.lock().contains_key(&game_id);
        let is_bound = bound.contains(&game_id);
        if wanted && !is_bound {
            bound.insert(game_id);
            self.subscription.bind(&topology::game_event_keys(game_id)).await;
        } else if !wanted && is_bound {
            bound.remove(&game_id);
            self.subscription.unbind(&topology::game_event_keys(game_id)).await;
        }
    }
}

pub struct Listener {
    feed: Arc<Feed>,
    game_id: GameId,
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
                tokio::spawn(self.feed.clone().update_binding(self.game_id));
            }
        }
    }
}
