//! Uploads a blob as it arrives from outside, holding one chunk of it at a time.
//!
//! Its hash is known only at the end, and nothing may be stored under a name that it has not been checked against. So
//! the chunks go to a temporary blob first, and the ledger copies them once the hash is known.

use sha2::{Digest, Sha256};
use warren_events::{BlobId, Problem};
use warren_protocol::LedgerRequest;

use crate::blobs::{Blobs, CHUNK_BYTES};

pub struct BlobWriter {
    blobs: Blobs,
    temporary_id: BlobId,
    /// How many chunks the temporary blob has.
    chunks: u32,
    /// The bytes after those chunks.
    buffer: Vec<u8>,
    hasher: Sha256,
}

impl BlobWriter {
    pub fn new(blobs: &Blobs) -> Self {
        let temporary_id = BlobId::from_digest(blobs.context.host.random.value());
        Self { blobs: blobs.clone(), temporary_id, chunks: 0, buffer: Vec::new(), hasher: Sha256::new() }
    }

    pub async fn write(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.blobs.compute(|| self.hasher.update(bytes)).await;
        self.buffer.extend_from_slice(bytes);
        // The last chunk stays here even if it is full, so that a blob of one chunk needs no temporary one.
        while self.buffer.len() > CHUNK_BYTES {
            // Each offer renews the ledger's promise to keep the upload.
            self.blobs.offer(&self.temporary_id, self.chunks + 1).await?;
            self.blobs.put_chunk(&self.temporary_id, self.chunks, &self.buffer[..CHUNK_BYTES]).await?;
            self.buffer.drain(..CHUNK_BYTES);
            self.chunks += 1;
        }
        Ok(())
    }

    /// Stores the blob under `id`, if that is its hash.
    pub async fn finish(self, id: &BlobId) -> Result<(), Problem> {
        if BlobId::from_digest(self.hasher.finalize().into()) != *id {
            return Err(Problem::bad_input(format!("the blob {id} differs from its hash")));
        }
        if !self.blobs.offer(id, self.chunks + 1).await? {
            return Ok(());
        }
        for index in 0..self.chunks {
            let copy = LedgerRequest::CopyChunk { from: self.temporary_id.clone(), to: id.clone(), index };
            self.blobs.transfer::<()>(copy).await?;
        }
        self.blobs.put_chunk(id, self.chunks, &self.buffer).await
    }
}
