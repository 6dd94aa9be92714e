//! Taking states out of the queue. They are acknowledged only after the caller has confirmed that it has them, so on
//! any failure they go back. A crash just after that confirmation gives a state twice, which is better than never.

use std::time::Duration;

use bytes::Bytes;
use serde::de::IgnoredAny;
use uuid::Uuid;
use warren_bus::Delivery;
use warren_events::Problem;
use warren_host::{Purpose, Reservation};
use warren_messaging::{Client, topology};

use super::cursor::{Position, Tag};
use super::queue::tag_of;

/// Other takes wait meanwhile.
const RECORDING_TIMEOUT: Duration = Duration::from_secs(10);

/// States that are out of the queue for now. Dropping this puts them back.
pub struct Taken {
    deliveries: Vec<Delivery>,
    reservation: Reservation,
    replica: Uuid,
    /// Present once this replica has locked it. Our states are noted in this copy as they are taken.
    position: Option<Position>,
}

impl Taken {
    /// Up to `most` states, oldest first. Fewer if no more fit in memory.
    pub async fn oldest(client: &Client, replica: Uuid, most: usize) -> Result<Self, Problem> {
        let context = client.context();
        let queue = topology::classic_states();
        // What arrives meanwhile is left for the next request, or a fast game could keep this one going for ever.
        let waiting = context.bus.declare(&queue).await.map_err(Problem::unavailable)?.waiting as usize;
        let reservation = context.host.memory.empty_reservation(Purpose::Request);
        let mut taken = Self { deliveries: Vec::new(), reservation, replica, position: None };
        while taken.deliveries.len() < most.min(waiting.max(1))
            && let Some(delivery) = context.bus.take(&queue.name).await.map_err(Problem::unavailable)?
        {
            // Once for the state, and once for its copy in the answer.
            match taken.reservation.try_grow(2 * delivery.message.body.len() as u64) {
                Err(no_room) if taken.deliveries.is_empty() => return Err(no_room),
                Err(_) => break,
                Ok(()) => {}
            }
            if let Err(error) = serde_json::from_slice::<IgnoredAny>(&delivery.message.body) {
                context.dead_letter(&queue.name, delivery, &format!("not JSON: {error}")).await;
            } else if taken.is_new(client, tag_of(&delivery)).await? {
                taken.deliveries.push(delivery);
            } else {
                delivery.ack().await;
            }
        }
        Ok(taken)
    }

    pub fn first(&self) -> Option<Bytes> {
        self.deliveries.first().map(|delivery| delivery.message.body.clone())
    }

    pub fn json_array(&self) -> Bytes {
        let mut json = vec![b'['];
        for (index, delivery) in self.deliveries.iter().enumerate() {
            if index > 0 {
                json.push(b',');
            }
            json.extend_from_slice(&delivery.message.body);
        }
        json.push(b']');
        json.into()
    }

    /// Removes the states for good.
    pub async fn acknowledge(self, client: &Client) {
        let tags: Vec<Tag> = self.deliveries.iter().filter_map(tag_of).collect();
        self.record_and_unlock(client, &tags).await;
        for delivery in self.deliveries {
            delivery.ack().await;
        }
    }

    pub async fn put_back(mut self, client: &Client) {
        self.deliveries.clear();
        self.record_and_unlock(client, &[]).await;
    }

    /// Reads the position only for a tagged state, so that posted states can be taken while the ledger is down.
    async fn is_new(&mut self, client: &Client, tag: Option<Tag>) -> Result<bool, Problem> {
        let Some(tag) = tag else { return Ok(true) };
        let epoch = self.position.as_ref().map(|position| position.epoch);
        if epoch != Some(tag.epoch) {
            // Either the tag or our position is from before a reset. Replace the position only in the second case,
            // since it holds what this request has taken so far.
            let position = Position::lock(client, self.replica).await?;
            if epoch != Some(position.epoch) {
                self.position = Some(position);
            }
        }
        Ok(self.position.as_mut().is_some_and(|position| position.take(tag)))
    }

    /// If time runs out, the worst that can follow is that a repeat is not recognised.
    async fn record_and_unlock(&self, client: &Client, tags: &[Tag]) {
        if self.position.is_none() {
            return;
        }
        let record = |position: &mut Position| {
            for &tag in tags {
                position.take(tag);
            }
            position.unlock(self.replica);
        };
        let keep_trying = async {
            while Position::update(client, record).await.is_err() && client.context().wait_to_retry().await {}
        };
        tokio::time::timeout(RECORDING_TIMEOUT, keep_trying).await.ok();
    }
}
