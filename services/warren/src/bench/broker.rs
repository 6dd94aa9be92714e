//! Measures the broker by itself, with messages that are persistent, confirmed, consumed and acknowledged.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use futures::stream::BoxStream;
use futures::{StreamExt, stream};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio::time::timeout;
use uuid::Uuid;
use warren_bus::{AmqpBus, Bus, Delivery, Message, Queue};
use warren_process::QueueArgs;

use super::report::{BrokerFigures, Percentiles};
use crate::interrupt;

/// How many messages may be unconfirmed, and how many unacknowledged. It is enough that neither the publisher nor the
/// consumer waits for a round trip.
const WINDOW: u16 = 1_000;
/// With fewer, filling the window would be much of the time.
const MIN_MESSAGES: u64 = 5 * WINDOW as u64;
/// How many single messages are timed from publishing to delivery.
const LATENCY_SAMPLES: u64 = 500;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CONNECT_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A message that takes longer than this has gone missing.
const DELIVERY_TIMEOUT: Duration = Duration::from_secs(10);

type Deliveries = BoxStream<'static, Delivery>;

pub struct BrokerBench {
    bus: Arc<AmqpBus>,
    queue: Queue,
    /// Set by Ctrl-C, which then ends the measurement early, so that the queue is still deleted.
    cancel: Arc<AtomicBool>,
    runtime: Runtime,
}

impl BrokerBench {
    pub fn connect(urls: &str, queues: &QueueArgs) -> anyhow::Result<Self> {
        let runtime = Runtime::new()?;
        let bus = runtime.block_on(async {
            let bus = queues.connect(urls, "bench")?;
            let started_at = Instant::now();
            while bus.outage().is_some() {
                ensure!(
                    started_at.elapsed() < CONNECT_TIMEOUT,
                    "cannot connect to RabbitMQ: check --amqp-url and its login"
                );
                tokio::time::sleep(CONNECT_POLL_INTERVAL).await;
            }
            Ok(bus)
        })?;
        let queue = Queue::named(format!("bench.{}", Uuid::new_v4().simple()));
        Ok(Self { bus: bus.into(), queue, cancel: Arc::default(), runtime })
    }

    /// Measures latency and then throughput, each for up to `time_limit`, and deletes the queue whatever happens.
    pub fn measure(self, message: &Message, messages: u64, time_limit: Duration) -> anyhow::Result<BrokerFigures> {
        interrupt::set_cancel_flag(&self.cancel);
        self.runtime.block_on(async {
            let measured = self.measure_on_queue(message, messages.max(MIN_MESSAGES), time_limit).await;
            let deleted = self.bus.delete(&self.queue.name).await;
            self.bus.close().await;
            deleted.with_context(|| format!("cannot remove the queue {}", self.queue.name))?;
            ensure!(!self.is_cancelled(), "stopped before the end");
            measured.context("cannot measure the broker")
        })
    }

    async fn measure_on_queue(
        &self,
        message: &Message,
        max_messages: u64,
        time_limit: Duration,
    ) -> anyhow::Result<BrokerFigures> {
        self.bus.declare(&self.queue).await?;
        let mut deliveries = self.bus.consume(&self.queue, WINDOW);
        let mut hop_times = Vec::new();
        for _ in self.repetitions(LATENCY_SAMPLES, time_limit) {
            let started_at = Instant::now();
            let published = async { Ok(self.bus.publish(&self.queue.route(), message.clone()).await?) };
            tokio::try_join!(published, receive_and_ack(&mut deliveries))?;
            hop_times.push(started_at.elapsed());
        }

        let started_at = Instant::now();
        let messages = self.send_at_full_speed(message, self.repetitions(max_messages, time_limit), deliveries).await?;
        let header_bytes: usize = message.headers.values().map(String::len).sum();
        Ok(BrokerFigures {
            message_bytes: message.body.len() + header_bytes,
            messages,
            messages_per_second: messages as f64 / started_at.elapsed().as_secs_f64(),
            hop_ms: Percentiles::of(hop_times),
        })
    }

    /// Publishes `message` once for each repetition while another task consumes. Returns the number of messages once
    /// all have been delivered.
    async fn send_at_full_speed(
        &self,
        message: &Message,
        repetitions: impl Iterator,
        mut deliveries: Deliveries,
    ) -> anyhow::Result<u64> {
        let (received_sender, mut received) = watch::channel(0u64);
        let consumer = tokio::spawn(async move {
            while receive_and_ack(&mut deliveries).await.is_ok() {
                received_sender.send_modify(|count| *count += 1);
            }
        });
        let route = self.queue.route();
        let mut confirmations =
            stream::iter(repetitions).map(|_| self.bus.publish(&route, message.clone())).buffered(WINDOW.into());
        // An async block, so that the consumer is stopped after a failure too.
        let result = async {
            let mut confirmed = 0;
            while let Some(confirmation) = confirmations.next().await {
                confirmation?;
                confirmed += 1;
            }
            received.wait_for(|&count| count >= confirmed).await.map_err(|_| lost_message_error())?;
            Ok(confirmed)
        }
        .await;
        consumer.abort();
        consumer.await.ok();
        result
    }

    /// Yields up to `count` times, and stops early at the time limit or at Ctrl-C. It always yields once, so that
    /// there is a sample to report.
    fn repetitions(&self, count: u64, time_limit: Duration) -> impl Iterator<Item = u64> {
        let deadline = Instant::now() + time_limit;
        (0..count).take_while(move |&index| index == 0 || (Instant::now() < deadline && !self.is_cancelled()))
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}

async fn receive_and_ack(deliveries: &mut Deliveries) -> anyhow::Result<()> {
    let Ok(Some(delivery)) = timeout(DELIVERY_TIMEOUT, deliveries.next()).await else {
        return Err(lost_message_error());
    };
    delivery.ack().await;
    Ok(())
}

fn lost_message_error() -> anyhow::Error {
    anyhow!("a message did not arrive within {} s", DELIVERY_TIMEOUT.as_secs())
}
