//! Changes that are posted while others are being confirmed go together in the next message, as a JSON array. Under load
//! that halves the broker's work for each event, and a lone change waits for nothing.

use std::collections::VecDeque;

use parking_lot::Mutex;
use serde_json::value::{RawValue, to_raw_value};
use tokio::sync::{Semaphore, oneshot};
use warren_bus::{Bus, Message};
use warren_events::Problem;
use warren_protocol::limits::MESSAGE_BYTES;
use warren_protocol::{Change, GameId};

use crate::message::json_message;
use crate::topology;

/// With only one, each move of a lone game would have to wait until the broker had confirmed its previous move.
const UNCONFIRMED_MESSAGES: usize = 2;
const MOST_CHANGES: usize = 64;
/// A change joins a batch only if the batch stays within this.
const BATCH_BYTES: usize = 1 << 20;

struct Waiting {
    game_id: GameId,
    change: Box<RawValue>,
    /// Told whether the broker has confirmed.
    outcome: oneshot::Sender<Result<(), Problem>>,
}

pub(crate) struct ChangeBatcher {
    waiting: Mutex<VecDeque<Waiting>>,
    /// Whoever holds a permit publishes the changes of everyone who is waiting.
    publishers: Semaphore,
}

impl ChangeBatcher {
    pub fn new() -> Self {
        Self { waiting: Mutex::default(), publishers: Semaphore::new(UNCONFIRMED_MESSAGES) }
    }

    /// Returns once the broker has confirmed the message that holds the change.
    pub async fn post(&self, bus: &dyn Bus, change: &Change) -> Result<(), Problem> {
        let json = to_raw_value(change).map_err(Problem::internal)?;
        if json.get().len() > MESSAGE_BYTES {
            return Err(Problem::past_limit(format!("a change is at most {} MiB", MESSAGE_BYTES >> 20)));
        }
        let (sender, mut outcome) = oneshot::channel();
        self.waiting.lock().push_back(Waiting { game_id: change.game_id, change: json, outcome: sender });
        let abandoned = |_| Err(Problem::unavailable("the task that was publishing the change has ended"));
        loop {
            let _publisher = tokio::select! {
                biased;
                outcome = &mut outcome => return outcome.unwrap_or_else(abandoned),
                publisher = self.publishers.acquire() => publisher,
            };
            let batch = self.take_batch();
            if batch.is_empty() {
                // The other publisher has our change.
                break;
            }
            let published = bus.publish(&topology::ledger_append().route(), message_of(&batch)).await;
            for waiting in batch {
                waiting.outcome.send(published.clone().map_err(Problem::unavailable)).ok();
            }
        }
        outcome.await.unwrap_or_else(abandoned)
    }

    fn take_batch(&self) -> Vec<Waiting> {
        let mut waiting = self.waiting.lock();
        let mut bytes = 0;
        let mut count = 0;
        for next in waiting.iter().take(MOST_CHANGES) {
            bytes += next.change.get().len();
            if count > 0 && bytes > BATCH_BYTES {
                break;
            }
            count += 1;
        }
        waiting.drain(..count).collect()
    }
}

fn message_of(batch: &[Waiting]) -> Message {
    match batch {
        [only] => json_message("change", only.game_id, &only.change),
        several => json_message("changes", "", &Vec::from_iter(several.iter().map(|waiting| &waiting.change))),
    }
}
