//! What the broker can do with no Warren in the way: persistent messages, confirmed, consumed and acknowledged.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt, stream};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio::time::timeout;
use uuid::Uuid;
use warren_api::export::Line;
use warren_bus::{AmqpBus, Bus, Delivery, Message, Queue};
use warren_events::ledger::Turn;
use warren_events::time;
use warren_service::{QueueArgs, json_message, topology};

use super::report::{Ceiling, Percentiles};
use crate::interrupt;
use crate::server::Server;

/// Messages that are unconfirmed, and again that are unacknowledged: enough that no one waits for a round trip.
const WINDOW: u16 = 1_000;
/// With fewer, filling the window would be much of the time.
const FEWEST_MESSAGES: u64 = 5 * WINDOW as u64;
const HOPS: usize = 500;
const CONNECT_TIME: Duration = Duration::from_secs(5);
const CONNECT_POLL: Duration = Duration::from_millis(20);
/// A message that takes longer than this has gone missing.
const DELIVERY_TIME: Duration = Duration::from_secs(10);

type Deliveries = BoxStream<'static, Delivery>;

/// A turn as the ledger sends it, made from a game that has been played: its last event, with its state in a header.
pub fn message_like(server: &Server, game_id: Uuid) -> anyhow::Result<Message> {
    let mut export = Vec::new();
    server.copy(server.get(&format!("/games/{game_id}/export")), &mut export)?;
    let (mut state, mut event) = (None, None);
    for line in serde_json::Deserializer::from_slice(&export).into_iter() {
        match line.context("cannot read the server's export")? {
            Line::Manifest(manifest) => state = Some(manifest.state),
            Line::Event(later) => event = Some(later),
            _ => {}
        }
    }
    let (state, event) = state.zip(event).context("the server's export holds no game")?;
    let turn = serde_json::to_string(&Turn { ticket: Uuid::new_v4(), attempts: 0, attended_at: time::now(), state })?;
    Ok(json_message("bench", game_id, &event).with_header(topology::TURN_HEADER, turn))
}

pub struct Broker {
    bus: Arc<AmqpBus>,
    queue: Queue,
    /// Set by Ctrl-C, which must not leave the queue behind.
    cancel: Arc<AtomicBool>,
    runtime: Runtime,
}

impl Broker {
    pub fn connect(urls: &str, queues: &QueueArgs) -> anyhow::Result<Self> {
        let runtime = Runtime::new()?;
        let bus = runtime.block_on(async {
            let bus = queues.connect(urls, "bench")?;
            let began = Instant::now();
            while bus.outage().is_some() {
                ensure!(began.elapsed() < CONNECT_TIME, "cannot connect to RabbitMQ: check --amqp-url and its login");
                tokio::time::sleep(CONNECT_POLL).await;
            }
            Ok(bus)
        })?;
        let queue = Queue::named(format!("bench.{}", Uuid::new_v4().simple()));
        Ok(Self { bus: bus.into(), queue, cancel: Arc::default(), runtime })
    }

    pub fn measure(self, message: &Message, messages: u64, time: Duration) -> anyhow::Result<Ceiling> {
        interrupt::cancels(&self.cancel);
        self.runtime.block_on(async {
            let measured = self.hops_and_flood(message, messages.max(FEWEST_MESSAGES), time).await;
            let removed = self.bus.delete(&self.queue.name).await;
            self.bus.close().await;
            removed.with_context(|| format!("cannot remove the queue {}", self.queue.name))?;
            ensure!(!self.cancel.load(Ordering::Relaxed), "stopped before the end");
            measured.context("cannot measure the broker")
        })
    }

    async fn hops_and_flood(&self, message: &Message, most: u64, time: Duration) -> anyhow::Result<Ceiling> {
        self.bus.declare(&self.queue).await?;
        let mut deliveries = self.bus.consume(&self.queue, WINDOW);
        let mut hops = Vec::new();
        for _ in self.within(HOPS as u64, time) {
            let began = Instant::now();
            let sent = async { Ok(self.bus.publish(&self.queue.route(), message.clone()).await?) };
            tokio::try_join!(sent, receive(&mut deliveries))?;
            hops.push(began.elapsed());
        }

        let began = Instant::now();
        let messages = self.flood(message, self.within(most, time), deliveries).await?;
        let header_bytes: usize = message.headers.values().map(String::len).sum();
        Ok(Ceiling {
            message_bytes: message.body.len() + header_bytes,
            messages,
            messages_per_second: messages as f64 / began.elapsed().as_secs_f64(),
            hop_ms: Percentiles::of(hops),
        })
    }

    /// Publishes and consumes on separate threads, and counts the messages once all have come back.
    async fn flood(&self, message: &Message, sends: impl Iterator, mut deliveries: Deliveries) -> anyhow::Result<u64> {
        let (counter, mut received) = watch::channel(0u64);
        let consumer = tokio::spawn(async move {
            while receive(&mut deliveries).await.is_ok() {
                counter.send_modify(|count| *count += 1);
            }
        });
        let route = self.queue.route();
        let sending = stream::iter(sends).map(|_| self.bus.publish(&route, message.clone())).buffered(WINDOW.into());
        let flooding = async {
            let sent = sending.try_fold(0, async |sent, ()| Ok(sent + 1)).await?;
            received.wait_for(|&count| count >= sent).await.map_err(|_| missing())?;
            Ok(sent)
        };
        let sent = flooding.await;
        consumer.abort();
        consumer.await.ok();
        sent
    }

    /// Counts to `most`, but past the first only while there is time.
    fn within(&self, most: u64, time: Duration) -> impl Iterator<Item = u64> {
        let deadline = Instant::now() + time;
        (0..most)
            .take_while(move |&count| count == 0 || Instant::now() < deadline && !self.cancel.load(Ordering::Relaxed))
    }
}

async fn receive(deliveries: &mut Deliveries) -> anyhow::Result<()> {
    timeout(DELIVERY_TIME, deliveries.next()).await.ok().flatten().ok_or_else(missing)?.ack().await;
    Ok(())
}

fn missing() -> anyhow::Error {
    anyhow!("a message did not arrive within {} s", DELIVERY_TIME.as_secs())
}
