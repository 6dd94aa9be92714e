//! The maps that this process has parsed and still uses, so that all its threads share one reading of each.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use warren_events::{BlobId, Problem};

use crate::load::{LoadedMap, Loader};

/// Whoever parses the map holds this lock meanwhile, and those who want the same map wait for it.
type Slot = tokio::sync::Mutex<Weak<LoadedMap>>;

#[derive(Default)]
pub struct MapsInUse(Mutex<HashMap<BlobId, Arc<Slot>>>);

impl MapsInUse {
    pub async fn get(&self, id: &BlobId, loader: Loader<'_>) -> Result<Arc<LoadedMap>, Problem> {
        let slot = self.slot(id);
        let mut slot = slot.lock().await;
        if let Some(map) = slot.upgrade() {
            return Ok(map);
        }
        let map = Arc::new(loader.stored_map(id).await?);
        *slot = Arc::downgrade(&map);
        Ok(map)
    }

    fn slot(&self, id: &BlobId) -> Arc<Slot> {
        let is_in_use = |slot: &Arc<Slot>| {
            let is_awaited = Arc::strong_count(slot) > 1;
            is_awaited || slot.try_lock().is_ok_and(|map| map.strong_count() > 0)
        };
        let mut slots = self.0.lock().expect("no holder of the lock panics");
        slots.retain(|_, slot| is_in_use(slot));
        slots.entry(id.clone()).or_default().clone()
    }
}
