//! Sends a shard to the queue for which all workers compete, and again if it is lost.

use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::time::Instant;
use tracing::warn;
use warren_bus::{BusError, Queue};
use warren_events::Problem;
use warren_game::Context;
use warren_game::study::ShardQueue;
use warren_messaging::{Client, json_message, trace};
use warren_protocol::{PlayedShard, ShardReply, ShardRequest};

/// A study fails when this many workers have stopped with one of its shards in hand.
const MOST_DEATHS: u32 = 5;
/// After each death but the first, a shard waits a random time of up to this, doubled for each further death. So one
/// that only happened to be played beside a deadly shard does not stay beside it.
const PAUSE_AFTER_DEATHS_MS: u32 = 8_000;
/// A timeout only has to find lost messages. RabbitMQ passes on the shards of a dead worker by itself.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(5);
/// A shard's timeout doubles up to this, which is twice what a worker gives it. Then the coordinator gives its turn back.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(240);
/// The first timeout is this many times what shards have lately taken, in their queue and in play.
const TIMEOUT_FACTOR: u32 = 4;
/// When a shard is refused for this long, the coordinator gives its turn back, so that the summary says why.
const LONGEST_REFUSAL: Duration = Duration::from_secs(30);

pub(super) struct ShardSender {
    client: Client,
    queue: Queue,
    own_threads: u16,
    /// It rises at once and falls slowly. All studies share it, as they do the queue.
    recent_answer_time: Mutex<Duration>,
}

enum Failure {
    /// The worker that had it died or lost its connection.
    Abandoned,
    TimedOut,
    Refused(Problem),
}

impl ShardSender {
    pub fn new(client: Client, queue: Queue, own_threads: u16) -> Self {
        Self { client, queue, own_threads, recent_answer_time: Mutex::default() }
    }

    async fn send_once(&self, request: &ShardRequest, timeout: Duration) -> Result<PlayedShard, Failure> {
        let message = trace::with_header(json_message("shard", request.game_id, request), trace::current());
        let sent_at = Instant::now();
        let reply = match self.client.context().bus.request(&self.queue.name, message, timeout).await {
            Ok(reply) => reply,
            Err(BusError::NoAnswer) => return Err(Failure::TimedOut),
            Err(outage) => return Err(Failure::Refused(Problem::unavailable(outage))),
        };
        self.note_answer_time(sent_at.elapsed());
        match serde_json::from_slice(&reply.body).unwrap_or_else(|cause| Err(Problem::internal(cause))) {
            Ok(ShardReply::Played(played)) => Ok(played),
            Ok(ShardReply::Abandoned) => Err(Failure::Abandoned),
            Err(problem) => Err(Failure::Refused(problem)),
        }
    }

    fn note_answer_time(&self, time: Duration) {
        let mut recent = self.recent_answer_time.lock();
        *recent = time.max(*recent * 3 / 4);
    }
}

#[async_trait]
impl ShardQueue for ShardSender {
    fn own_threads(&self) -> u16 {
        self.own_threads
    }

    async fn play(&self, request: ShardRequest, context: &Context) -> Result<PlayedShard, Problem> {
        let shard = format!("the shard from index {}", request.first);
        let began = Instant::now();
        let mut timeout = (TIMEOUT_FACTOR * *self.recent_answer_time.lock()).clamp(SHORTEST_TIMEOUT, LONGEST_TIMEOUT);
        let mut deaths = 0;
        loop {
            match self.send_once(&request, timeout).await {
                Ok(played) => return Ok(played),
                Err(Failure::Refused(problem)) if problem.is_retryable() && began.elapsed() < LONGEST_REFUSAL => {
                    tokio::time::sleep(self.client.context().timing.retry).await;
                }
                Err(Failure::Refused(problem)) => return Err(problem),
                Err(Failure::Abandoned) => {
                    deaths += 1;
                    if deaths == MOST_DEATHS {
                        return Err(Problem::conflict(format!("a worker died {deaths} times while playing {shard}")));
                    }
                    warn!("sending {shard} again, since its worker has stopped");
                    if deaths > 1 {
                        let pause_ms = context.host.random.below(PAUSE_AFTER_DEATHS_MS << (deaths - 2));
                        tokio::time::sleep(Duration::from_millis(pause_ms.into())).await;
                    }
                }
                Err(Failure::TimedOut) => {
                    let seconds = timeout.as_secs();
                    if timeout == LONGEST_TIMEOUT {
                        return Err(Problem::unavailable(format!("no worker has answered {shard} within {seconds} s")));
                    }
                    warn!("sending {shard} again, since it was not answered within {seconds} s");
                    timeout = (2 * timeout).min(LONGEST_TIMEOUT);
                }
            }
        }
    }
}
