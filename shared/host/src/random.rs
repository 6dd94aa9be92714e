//! Random numbers and ids.

use std::sync::Arc;

use parking_lot::Mutex;
use rand::distr::{Distribution, StandardUniform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use uuid::Uuid;
use warren_events::time::Millis;

/// Clones of a seeded one draw from the same sequence.
#[derive(Clone)]
pub struct Random(Option<Arc<Mutex<Xoshiro256PlusPlus>>>);

impl Random {
    pub fn unseeded() -> Self {
        Self(None)
    }

    pub fn seeded(seed: u64) -> Self {
        Self(Some(Arc::new(Mutex::new(Xoshiro256PlusPlus::seed_from_u64(seed)))))
    }

    pub fn value<T>(&self) -> T
    where
        StandardUniform: Distribution<T>,
    {
        match &self.0 {
            Some(generator) => generator.lock().random(),
            None => rand::random(),
        }
    }

    /// A number from 0 to `bound - 1`. `bound` is far below 2^64, so they are all as good as equally likely.
    pub fn below(&self, bound: u32) -> u32 {
        (self.value::<u64>() % u64::from(bound)) as u32
    }

    pub fn uuid(&self) -> Uuid {
        uuid::Builder::from_random_bytes(self.value::<[u8; 16]>()).into_uuid()
    }

    /// A UUIDv7, which sorts by time.
    pub fn uuid_at(&self, now: Millis) -> Uuid {
        match self.0 {
            Some(_) => uuid::Builder::from_unix_timestamp_millis(now.unsigned_abs(), &self.value()).into_uuid(),
            // This also keeps ids of the same millisecond in order.
            None => Uuid::now_v7(),
        }
    }
}
