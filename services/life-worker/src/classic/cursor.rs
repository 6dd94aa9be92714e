//! Which of the default game's generations have gone into the queue, and which have come out. The ledger keeps it.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;
use warren_api::Decimal;
use warren_events::Problem;
use warren_events::time::Millis;
use warren_messaging::Client;
use warren_protocol::Cursor;

const NAME: &str = "classic";
/// Gaps come only from clearing the queue, and the oldest are of no more use.
const MOST_TAKEN_RANGES: usize = 64;
/// A lock runs out after this, in case its holder has died.
const LOCK_MS: u64 = 5_000;
const LOCK_RETRY: Duration = Duration::from_millis(10);

/// Marks a state that the default game put in the queue.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tag {
    pub epoch: Uuid,
    pub generation: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Position {
    /// Changes with every reset.
    pub epoch: Uuid,
    /// The first generation that is not known to be in the queue.
    pub next: u64,
    /// Ranges, not one mark, since a state that was put back can come out after later ones.
    taken: Vec<Range<u64>>,
    lock: Option<Lock>,
}

/// Held by the replica that is taking states.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Lock {
    replica: Uuid,
    since: Millis,
}

impl Position {
    /// A position that is missing or cannot be read is that of a new queue.
    pub async fn read(client: &Client) -> Result<Self, Problem> {
        Ok(client.cursor(NAME).await?.map(|cursor| Self::from_json(&cursor.value)).unwrap_or_default())
    }

    /// Gives the position after the change. Calls `change` again if another replica has written in the meantime.
    pub async fn update(client: &Client, change: impl Fn(&mut Self)) -> Result<Self, Problem> {
        loop {
            let cursor = client.cursor(NAME).await?.unwrap_or(Cursor { version: 0, value: Value::Null });
            let mut position = Self::from_json(&cursor.value);
            change(&mut position);
            let value = json!(position);
            if value == cursor.value || client.put_cursor(NAME, Cursor { version: cursor.version + 1, value }).await? {
                return Ok(position);
            }
        }
    }

    /// Starts again from generation 0. Whatever the default game has put in the queue until now will be dropped.
    pub async fn start_new_epoch(client: &Client) -> Result<(), Problem> {
        let epoch = client.context().host.random.uuid();
        Self::update(client, |position| *position = Self { epoch, ..Self::default() }).await?;
        Ok(())
    }

    /// Waits until no other replica is taking states, since two could each be holding a copy of the same one.
    pub async fn lock(client: &Client, replica: Uuid) -> Result<Self, Problem> {
        let clock = &client.context().host.clock;
        let try_to_lock = |position: &mut Self| {
            let now = clock.now();
            // A lock from the far future was taken before the clock was set back.
            if position.lock.is_none_or(|lock| lock.replica == replica || lock.since.abs_diff(now) > LOCK_MS) {
                position.lock = Some(Lock { replica, since: now });
            }
        };
        loop {
            let position = Self::update(client, try_to_lock).await?;
            if position.lock.is_some_and(|lock| lock.replica == replica) {
                return Ok(position);
            }
            tokio::time::sleep(LOCK_RETRY).await;
        }
    }

    pub fn unlock(&mut self, replica: Uuid) {
        self.lock = self.lock.filter(|lock| lock.replica != replica);
    }

    /// Notes a state as taken. False for a repeat, and for a state from before a reset.
    pub fn take(&mut self, Tag { epoch, generation }: Tag) -> bool {
        if epoch != self.epoch || self.taken.iter().any(|range| range.contains(&generation)) {
            return false;
        }
        let place = self.taken.partition_point(|range| range.start < generation);
        self.taken.insert(place, generation..generation.saturating_add(1));
        // Joins ranges that touch.
        self.taken.dedup_by(|later, earlier| {
            let touches = earlier.end == later.start;
            if touches {
                earlier.end = later.end;
            }
            touches
        });
        if self.taken.len() > MOST_TAKEN_RANGES {
            let oldest = self.taken.remove(0);
            self.taken[0].start = oldest.start;
        }
        true
    }

    fn from_json(json: &Value) -> Self {
        Self::deserialize(json).ok().or_else(|| Self::from_format_1(json)).unwrap_or_default()
    }

    /// Release 0.1.0 kept the position in the default game's row, which the upgrade copies into the cursor.
    fn from_format_1(row: &Value) -> Option<Self> {
        #[derive(Deserialize)]
        struct Feeding {
            epoch: Uuid,
            /// Whether the game's present generation is in the queue.
            queued: bool,
            taken: Vec<Range<u64>>,
        }

        let Feeding { epoch, queued, taken } = Feeding::deserialize(&row["state"]["feeding"]).ok()?;
        let generation = Decimal::<u64>::deserialize(&row["state"]["generation"]).ok()?.0;
        Some(Self { epoch, next: generation.saturating_add(queued.into()), taken, lock: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tag(generation: u64) -> Tag {
        Tag { epoch: Uuid::nil(), generation }
    }

    #[test]
    fn a_generation_is_taken_once_in_any_order_and_only_in_its_epoch() {
        let mut position = Position::default();
        let taken = [1, 0, 1, 3, 2, 0, 3].map(|generation| position.take(tag(generation)));
        assert_eq!(taken, [true, true, false, true, true, false, false]);
        assert_eq!(position.taken.len(), 1);
        assert!(!position.take(Tag { epoch: Uuid::max(), generation: 9 }));
    }

    #[test]
    fn gaps_do_not_pile_up() {
        let mut position = Position::default();
        assert!((0..1_000).all(|step| position.take(tag(2 * step))));
        assert_eq!(position.taken.len(), MOST_TAKEN_RANGES);
        assert!(!position.take(tag(0)));
    }

    #[test]
    fn the_row_of_release_0_1_0_is_read() {
        let feeding = json!({"epoch": Uuid::nil(), "queued": true, "taken": [{"start": 0, "end": 3}]});
        let mut position = Position::from_json(&json!({"state": {"generation": "7", "feeding": feeding}}));
        assert_eq!(position.next, 8);
        assert_eq!([2, 3].map(|generation| position.take(tag(generation))), [false, true]);
    }
}
