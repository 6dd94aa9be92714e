//! The ledger, as the archive that a game's code reads and writes.

use async_trait::async_trait;
use bytes::Bytes;
use warren_events::{BlobId, Problem};
use warren_game::Archive;
use warren_host::Purpose;
use warren_messaging::Client;
use warren_protocol::{ChainId, EventPage, EventQuery};

pub(crate) struct LedgerArchive {
    client: Client,
    /// If set, events are read from this unfinished import.
    import: Option<ChainId>,
}

impl LedgerArchive {
    pub fn new(client: Client) -> Self {
        Self { client, import: None }
    }

    pub fn of_import(client: Client, chain_id: ChainId) -> Self {
        Self { client, import: Some(chain_id) }
    }
}

#[async_trait]
impl Archive for LedgerArchive {
    async fn load(&self, id: &BlobId, purpose: Purpose) -> Result<Bytes, Problem> {
        self.client.blobs().load(id, purpose).await
    }

    async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.client.blobs().upload_and_cache(bytes).await
    }

    async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        self.client.events(EventQuery { import: self.import, ..query }).await
    }
}
