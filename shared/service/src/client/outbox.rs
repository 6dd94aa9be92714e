//! Changes that are posted while others are being confirmed go together in the next message, as a JSON array. Under load
//! that halves the broker's work for each event, and a lone change waits for nothing.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};
use warren_bus::{Bus, BusError, Message};
use warren_events::ledger::Change;

use crate::{json_message, topology};

/// With one, a lone game would wait for the confirmation of its move before last.
const UNCONFIRMED_MESSAGES: usize = 2;
const MOST_CHANGES: usize = 64;
/// A message stops growing once it is this large.
const ENOUGH_BYTES: usize = 1 << 20;

type Confirmation = oneshot::Sender<Result<(), BusError>>;

pub(super) struct Outbox {
    waiting: Mutex<VecDeque<(Message, Confirmation)>>,
    /// Whoever holds a permit publishes for everyone.
    publishers: Semaphore,
}

impl Default for Outbox {
    fn default() -> Self {
        Self { waiting: Mutex::default(), publishers: Semaphore::new(UNCONFIRMED_MESSAGES) }
    }
}

impl Outbox {
    pub async fn post(&self, bus: &dyn Bus, change: &Change) -> Result<(), BusError> {
        let (confirmation, mut confirmed) = oneshot::channel();
        let message = json_message("change", change.game_id, change);
        self.waiting.lock().push_back((message, confirmation));
        let abandoned = |_| Err(BusError::Unavailable("the publisher gave up".into()));
        loop {
            let _publisher = tokio::select! {
                biased;
                outcome = &mut confirmed => return outcome.unwrap_or_else(abandoned),
                publisher = self.publishers.acquire() => publisher,
            };
            let (mut messages, confirmations) = self.take_some();
            let message = match messages.len() {
                // The other publisher has ours.
                0 => break,
                1 => messages.remove(0),
                _ => {
                    let bodies: Vec<&[u8]> = messages.iter().map(|message| &message.body[..]).collect();
                    Message::new("changes", "", [b"[", &bodies.join(&b',')[..], b"]"].concat())
                }
            };
            let outcome = bus.publish(&topology::ledger_append().route(), message).await;
            for confirmation in confirmations {
                confirmation.send(outcome.clone()).ok();
            }
        }
        confirmed.await.unwrap_or_else(abandoned)
    }

    fn take_some(&self) -> (Vec<Message>, Vec<Confirmation>) {
        let (mut waiting, mut bytes) = (self.waiting.lock(), 0);
        let next =
            || (bytes < ENOUGH_BYTES).then(|| waiting.pop_front())?.inspect(|(message, _)| bytes += message.body.len());
        std::iter::from_fn(next).take(MOST_CHANGES).unzip()
    }
}
