//! Sends a shard to the queue for which all workers compete, and again if it is lost.

use std::time::Duration;

use async_trait::async_trait;
use tokio::time::Instant;
use tracing::warn;
use warren_bus::{BusError, Queue};
use warren_events::Problem;
use warren_game::Context;
use warren_game::study::ShardQueue;
use warren_messaging::{Client, json_message, trace};
use warren_protocol::{PlayedShard, ShardReply, ShardRequest};

/// A study fails when one of its shards has been lost this often.
const MAX_ATTEMPTS: u32 = 5;
/// A shard's timeout doubles up to this, which lets all its attempts end within one turn of its coordinator.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(240);
/// When shards are refused for this long, the coordinator gives its turn back, so that the summary says why.
const LONGEST_REFUSAL: Duration = Duration::from_secs(30);

pub(super) struct ShardSender {
    client: Client,
    queue: Queue,
    own_threads: u16,
}

enum Failure {
    /// The worker that had it died or lost its connection.
    Abandoned,
    TimedOut,
    Refused(Problem),
}

impl ShardSender {
    pub fn new(client: Client, queue: Queue, own_threads: u16) -> Self {
        Self { client, queue, own_threads }
    }

    async fn send_once(&self, request: &ShardRequest) -> Result<PlayedShard, Failure> {
        let message = trace::with_header(json_message("shard", request.game_id, request), trace::current());
        let timeout = Duration::from_millis(request.timeout_ms);
        let reply = match self.client.context().bus.request(&self.queue.name, message, timeout).await {
            Ok(reply) => reply,
            Err(BusError::NoAnswer) => return Err(Failure::TimedOut),
            Err(outage) => return Err(Failure::Refused(Problem::unavailable(outage))),
        };
        match serde_json::from_slice(&reply.body).unwrap_or_else(|cause| Err(Problem::internal(cause))) {
            Ok(ShardReply::Played(played)) => Ok(played),
            Ok(ShardReply::Abandoned) => Err(Failure::Abandoned),
            Err(problem) => Err(Failure::Refused(problem)),
        }
    }
}

#[async_trait]
impl ShardQueue for ShardSender {
    fn own_threads(&self) -> u16 {
        self.own_threads
    }

    async fn play(&self, mut request: ShardRequest, _: &Context) -> Result<PlayedShard, Problem> {
        let began = Instant::now();
        let mut attempts = 0;
        loop {
            request.timeout_ms = request.timeout_ms.min(LONGEST_TIMEOUT.as_millis() as u64);
            let fate = match self.send_once(&request).await {
                Ok(played) => return Ok(played),
                Err(Failure::Refused(problem)) if problem.is_retryable() && began.elapsed() < LONGEST_REFUSAL => {
                    tokio::time::sleep(self.client.context().timing.retry).await;
                    continue;
                }
                Err(Failure::Refused(problem)) => return Err(problem),
                Err(Failure::Abandoned) => "its worker stopped".to_owned(),
                Err(Failure::TimedOut) => {
                    let seconds = request.timeout_ms / 1000;
                    request.timeout_ms *= 2;
                    format!("no answer came within {seconds} s")
                }
            };
            attempts += 1;
            let shard = format!("the shard of {} plays from index {}", request.plays, request.first);
            if attempts == MAX_ATTEMPTS {
                return Err(Problem::conflict(format!("{shard} was lost {attempts} times; the last time, {fate}")));
            }
            warn!("sending {shard} again: {fate}");
        }
    }
}
