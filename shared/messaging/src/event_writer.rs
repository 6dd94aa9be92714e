//! Checks and uploads the events of an import as they arrive, holding one batch of them at a time.

use serde_json::Value;
use serde_json::value::RawValue;
use warren_events::Problem;
use warren_protocol::{ChainId, GameManifest, ImportedChainCheck, LedgerRequest};

use crate::blobs::Blobs;

/// Small enough that storing a batch holds up the ledger's other writes for only some milliseconds.
const BATCH_BYTES: usize = 256 << 10;

pub struct EventWriter {
    blobs: Blobs,
    chain_id: ChainId,
    check: ImportedChainCheck,
    batch: Vec<Box<RawValue>>,
    batch_bytes: usize,
}

impl EventWriter {
    pub fn new(blobs: &Blobs) -> Self {
        let chain_id = ChainId(blobs.context.host.random.uuid());
        Self { blobs: blobs.clone(), chain_id, check: ImportedChainCheck::default(), batch: Vec::new(), batch_bytes: 0 }
    }

    pub async fn write(&mut self, event: Value) -> Result<(), Problem> {
        let text = self.check.push(event).map_err(Problem::bad_input)?;
        self.batch_bytes += text.len();
        self.batch.push(RawValue::from_string(text).map_err(Problem::internal)?);
        if self.batch_bytes >= BATCH_BYTES {
            self.flush().await?;
        }
        Ok(())
    }

    /// Gives the id under which the ledger has the events, if they end where the manifest says.
    pub async fn finish(mut self, manifest: &GameManifest) -> Result<ChainId, Problem> {
        self.flush().await?;
        self.check.finish(manifest).map_err(Problem::bad_input)?;
        Ok(self.chain_id)
    }

    async fn flush(&mut self) -> Result<(), Problem> {
        let events = std::mem::take(&mut self.batch);
        self.batch_bytes = 0;
        self.blobs.transfer(LedgerRequest::PutEvents { chain_id: self.chain_id, events }).await
    }
}
