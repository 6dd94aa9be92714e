//! Blobs that this process has just used. A turn often needs the board that a command or the turn before has stored.

use std::time::Duration;

use bytes::Bytes;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use warren_events::BlobId;

/// Short, so that an idle service is small.
const TIME_TO_LIVE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub(crate) struct BlobCache(Cache<BlobId, Bytes>);

impl BlobCache {
    pub fn new(capacity_bytes: u64) -> Self {
        let cache = Cache::builder()
            .max_capacity(capacity_bytes)
            .weigher(|_, bytes: &Bytes| bytes.len().try_into().unwrap_or(u32::MAX))
            .eviction_policy(EvictionPolicy::lru())
            .time_to_live(TIME_TO_LIVE);
        Self(cache.build())
    }

    pub fn get(&self, id: &BlobId) -> Option<Bytes> {
        self.0.get(id)
    }

    pub fn insert(&self, id: BlobId, bytes: Bytes) {
        self.0.insert(id, bytes);
        // The cache frees memory only when it is told to: now for what no longer fits, and later for this entry.
        self.0.run_pending_tasks();
        let cache = self.0.clone();
        tokio::spawn(async move {
            tokio::time::sleep(TIME_TO_LIVE + Duration::from_secs(1)).await;
            cache.run_pending_tasks();
        });
    }

    pub fn remove(&self, id: &BlobId) {
        self.0.invalidate(id);
    }
}
