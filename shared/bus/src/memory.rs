//! The bus of the single process. Its messages last as long as the process; the ledger's sweep makes up for that.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::{Arc, Weak};
use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use futures::future::BoxFuture;
use futures::stream::{self, BoxStream};
use parking_lot::Mutex;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::Instant;

use crate::{Bus, BusError, Delivery, Depth, FEED_CAPACITY, Message, Queue, Route, Settle, Subscription, WhenFull};

#[derive(Default)]
pub struct MemoryBus {
    /// In order of name, so that a simulation delivers in the same order every time.
    queues: Mutex<BTreeMap<String, Arc<MemoryQueue>>>,
    feeds: Mutex<Vec<Weak<Feed>>>,
    /// Those who wait for a reply, by the id of their request.
    pending_replies: Mutex<HashMap<String, oneshot::Sender<Message>>>,
}

struct MemoryQueue {
    description: Queue,
    contents: Mutex<Contents>,
    arrived: Notify,
}

#[derive(Default)]
struct Contents {
    waiting: VecDeque<Entry>,
    bytes: usize,
    consumers: u32,
    /// Numbers the entries, so that one that is put back regains its place.
    accepted: u64,
}

struct Entry {
    place: u64,
    message: Message,
    redelivered: bool,
    expires: Option<Instant>,
}

impl Contents {
    fn insert(&mut self, entry: Entry) {
        self.bytes += entry.message.body.len();
        self.waiting.insert(self.waiting.partition_point(|other| other.place < entry.place), entry);
    }

    fn pop(&mut self) -> Option<Entry> {
        let entry = self.waiting.pop_front()?;
        self.bytes -= entry.message.body.len();
        Some(entry)
    }
}

impl MemoryQueue {
    fn depth(&self) -> Depth {
        let contents = self.contents.lock();
        Depth { waiting: contents.waiting.len() as u32, consumers: contents.consumers }
    }

    fn push(&self, message: Message, expires: Option<Instant>) -> Result<(), BusError> {
        let mut contents = self.contents.lock();
        while let Some(bound) = self.description.bound
            && !contents.waiting.is_empty()
            && (contents.waiting.len() >= bound.messages as usize
                || contents.bytes + message.body.len() > bound.bytes as usize)
        {
            match bound.when_full {
                WhenFull::DropOldest => contents.pop(),
                WhenFull::Refuse => return Err(BusError::Full),
            };
        }
        contents.accepted += 1;
        let place = contents.accepted;
        contents.insert(Entry { place, message, redelivered: false, expires });
        self.arrived.notify_one();
        Ok(())
    }

    fn pop(&self) -> Option<Entry> {
        let mut contents = self.contents.lock();
        let entry =
            std::iter::from_fn(|| contents.pop()).find(|entry| entry.expires.is_none_or(|at| at > Instant::now()));
        if !contents.waiting.is_empty() {
            self.arrived.notify_one();
        }
        entry
    }

    fn deliver(self: &Arc<Self>, entry: Entry, slot: Option<OwnedSemaphorePermit>) -> Delivery {
        Delivery::new(entry.message.clone(), entry.redelivered, Unsettled { queue: self.clone(), entry, _slot: slot })
    }
}

struct Unsettled {
    queue: Arc<MemoryQueue>,
    entry: Entry,
    _slot: Option<OwnedSemaphorePermit>,
}

impl Settle for Unsettled {
    fn ack(self: Box<Self>) -> BoxFuture<'static, ()> {
        Box::pin(async {})
    }

    fn requeue(self: Box<Self>) {
        self.queue.contents.lock().insert(Entry { redelivered: true, ..self.entry });
        self.queue.arrived.notify_one();
    }
}

struct Consumer {
    queue: Arc<MemoryQueue>,
    slots: Arc<Semaphore>,
}

impl Consumer {
    async fn next(&self) -> Option<Delivery> {
        let slot = self.slots.clone().acquire_owned().await.ok()?;
        loop {
            match self.queue.pop() {
                Some(entry) => return Some(self.queue.deliver(entry, Some(slot))),
                None => self.queue.arrived.notified().await,
            }
        }
    }
}

impl Drop for Consumer {
    fn drop(&mut self) {
        self.queue.contents.lock().consumers -= 1;
    }
}

struct Feed {
    patterns: Mutex<HashSet<String>>,
    sender: mpsc::Sender<Message>,
}

#[async_trait]
impl Subscription for Arc<Feed> {
    async fn bind(&self, pattern: &str) {
        self.patterns.lock().insert(pattern.into());
    }

    async fn unbind(&self, pattern: &str) {
        self.patterns.lock().remove(pattern);
    }
}

impl MemoryBus {
    fn declared(&self, queue: &Queue) -> Arc<MemoryQueue> {
        let new =
            || Arc::new(MemoryQueue { description: queue.clone(), contents: Mutex::default(), arrived: Notify::new() });
        self.queues.lock().entry(queue.name.clone()).or_insert_with(new).clone()
    }

    fn live_feeds(&self) -> Vec<Arc<Feed>> {
        let mut feeds = self.feeds.lock();
        feeds.retain(|feed| feed.strong_count() > 0);
        feeds.iter().filter_map(Weak::upgrade).collect()
    }

    fn find(&self, name: &str) -> Option<Arc<MemoryQueue>> {
        self.queues.lock().get(name).cloned()
    }
}

#[async_trait]
impl Bus for MemoryBus {
    async fn declare(&self, queue: &Queue) -> Result<Depth, BusError> {
        Ok(self.declared(queue).depth())
    }

    async fn publish(&self, route: &Route, message: Message) -> Result<(), BusError> {
        let key = match route {
            Route::Queue(name) => return self.find(name).map_or(Ok(()), |queue| queue.push(message, None)),
            Route::Topic(key) => key,
        };
        for feed in self.live_feeds() {
            if feed.patterns.lock().iter().any(|pattern| matches(pattern, key)) {
                feed.sender.try_send(message.clone()).ok();
            }
        }
        // As in RabbitMQ, a queue that refuses the message does not keep it from the others.
        let mut outcome = Ok(());
        for queue in self.queues.lock().values() {
            let is_bound = queue.description.topic.as_ref().is_some_and(|pattern| matches(pattern, key));
            if is_bound && let Err(refusal) = queue.push(message.clone(), None) {
                outcome = Err(refusal);
            }
        }
        outcome
    }

    fn consume(&self, queue: &Queue, prefetch: u16) -> BoxStream<'static, Delivery> {
        let queue = self.declared(queue);
        queue.contents.lock().consumers += 1;
        let consumer = Consumer { queue, slots: Arc::new(Semaphore::new(prefetch.into())) };
        stream::unfold(consumer, async |consumer| Some((consumer.next().await?, consumer))).boxed()
    }

    async fn request(&self, queue: &str, message: Message, timeout: Duration) -> Result<Message, BusError> {
        let (sender, answer) = oneshot::channel();
        let id = message.id.clone();
        self.pending_replies.lock().insert(id.clone(), sender);
        let _forget = scopeguard::guard((), |()| drop(self.pending_replies.lock().remove(&id)));
        let message = Message { reply_to: Some(id.clone()), ..message };
        if let Some(queue) = self.find(queue) {
            queue.push(message, Some(Instant::now() + timeout))?;
        } else if let Some(requester) = self.pending_replies.lock().remove(queue) {
            requester.send(message).ok();
        }
        tokio::time::timeout(timeout, answer).await.ok().and_then(Result::ok).ok_or(BusError::NoAnswer)
    }

    async fn reply(&self, request: &Message, answer: Message) -> Result<(), BusError> {
        if let Some(requester) = request.reply_to.as_ref().and_then(|id| self.pending_replies.lock().remove(id)) {
            requester.send(Message { correlation_id: request.id.clone(), ..answer }).ok();
        }
        Ok(())
    }

    async fn take(&self, queue: &str) -> Result<Option<Delivery>, BusError> {
        Ok(self.find(queue).and_then(|queue| Some(queue.deliver(queue.pop()?, None))))
    }

    async fn purge(&self, queue: &str) -> Result<(), BusError> {
        if let Some(queue) = self.find(queue) {
            let mut contents = queue.contents.lock();
            contents.waiting.clear();
            contents.bytes = 0;
        }
        Ok(())
    }

    fn subscribe(&self) -> (Box<dyn Subscription>, BoxStream<'static, Message>) {
        let (sender, mut receiver) = mpsc::channel(FEED_CAPACITY);
        let feed = Arc::new(Feed { patterns: Mutex::default(), sender });
        self.feeds.lock().push(Arc::downgrade(&feed));
        (Box::new(feed), stream::poll_fn(move |context| receiver.poll_recv(context)).boxed())
    }

    fn outage(&self) -> Option<BusError> {
        None
    }

    fn name(&self) -> &'static str {
        "embedded"
    }

    fn list_queues(&self) -> Vec<(Queue, Depth)> {
        self.queues.lock().values().map(|queue| (queue.description.clone(), queue.depth())).collect()
    }

    async fn close(&self) {}
}

/// AMQP's topic matching.
fn matches(pattern: &str, key: &str) -> bool {
    fn words_match<'a, Words: Iterator<Item = &'a str> + Clone>(mut pattern: Words, mut key: Words) -> bool {
        match pattern.next() {
            None => key.next().is_none(),
            Some("#") => loop {
                if words_match(pattern.clone(), key.clone()) {
                    break true;
                }
                if key.next().is_none() {
                    break false;
                }
            },
            Some(wanted) => key.next().is_some_and(|word| wanted == "*" || wanted == word) && words_match(pattern, key),
        }
    }
    words_match(pattern.split('.'), key.split('.'))
}
