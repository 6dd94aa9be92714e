//! Consumes `ledger.append`. Whatever has arrived during one commit goes into the next, and shares its sync to disk.

use futures::StreamExt;
use futures::future::join_all;
use tokio_util::task::TaskTracker;
use warren_bus::Delivery;
use warren_events::Problem;
use warren_messaging::topology;
use warren_protocol::Change;

use crate::ledger::{IncomingChange, Ledger};
use crate::{batch, released};

const MOST_MESSAGES_PER_COMMIT: u16 = 256;

struct MessageInCommit {
    delivery: Delivery,
    /// The place of its first change in the commit. A message that wants a verdict has only one.
    first_change: usize,
}

pub async fn run(ledger: &Ledger) {
    let queue = topology::ledger_append();
    // Twice as many, so that the next group arrives while this one is being acknowledged.
    let deliveries = ledger.context.deliveries(&queue, 2 * MOST_MESSAGES_PER_COMMIT);
    let mut groups = Box::pin(deliveries.ready_chunks(MOST_MESSAGES_PER_COMMIT.into()));
    // Messages are settled in the background, so that the next commit need not wait for the broker.
    let settling = TaskTracker::new();
    while let Some(group) = groups.next().await {
        let mut messages = Vec::new();
        let mut changes = Vec::new();
        for delivery in group {
            match read(&delivery.message.body) {
                Ok(its_changes) => {
                    let wants_verdict = delivery.message.reply_to.is_some();
                    messages.push(MessageInCommit { delivery, first_change: changes.len() });
                    changes.extend(its_changes.into_iter().map(|change| IncomingChange { change, wants_verdict }));
                }
                Err(problem) => {
                    let (context, queue) = (ledger.context.clone(), queue.name.clone());
                    settling.spawn(async move { context.dead_letter(&queue, delivery, &problem.detail).await });
                }
            }
        }
        if changes.is_empty() {
            continue;
        }
        let results = ledger.commit(changes).await;
        if results.is_err() {
            ledger.context.wait_to_retry().await;
            // Senders that are waiting get the error. The other messages go back to the queue when they are dropped.
            messages.retain(|message| message.delivery.message.reply_to.is_some());
        }
        let context = ledger.context.clone();
        settling.spawn(async move {
            let settle = |MessageInCommit { delivery, first_change }| {
                let result = results.as_ref().map_err(Problem::clone).and_then(|results| results[first_change].clone());
                context.settle(delivery, result)
            };
            join_all(messages.into_iter().map(settle)).await
        });
    }
    settling.close();
    settling.wait().await;
}

/// One change, or an array of at least one.
fn read(body: &[u8]) -> Result<Vec<Change>, Problem> {
    let changes = if body.starts_with(b"[{") {
        serde_json::from_slice(body)
    } else {
        serde_json::from_slice(body).map(|change| vec![change])
    };
    let changes = match changes {
        Ok(changes) => changes,
        Err(error) => {
            released::read_changes(body).filter(|all| !all.is_empty()).ok_or_else(|| Problem::bad_input(error))?
        }
    };
    changes.into_iter().map(batch::check).collect()
}
