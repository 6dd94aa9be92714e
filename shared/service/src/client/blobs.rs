//! Moving boards, maps and reports to and from the ledger, in compressed chunks that any broker accepts.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use warren_events::ledger::{Chunk, Request};
use warren_events::{Binary, BlobId, Payload, Problem};

use super::Client;

/// Plain bytes in a chunk. Part of the stored format: two uploads of one blob must agree on its chunks.
const CHUNK_BYTES: usize = 1 << 20;
const CHUNKS_IN_FLIGHT: usize = 4;
const ZSTD_LEVEL: i32 = 1;
/// Anything larger than this travels as a blob.
const INLINE_BYTES: usize = 512 << 10;
const CACHE_BYTES: usize = 512 << 20;
/// Long enough for a turn or a query to find what a command has just handled, short enough that an idle service is small.
const CACHE_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Default)]
pub(super) struct Cache(Arc<Mutex<HashMap<BlobId, Bytes>>>);

impl Cache {
    fn insert(&self, id: BlobId, bytes: Bytes) {
        let mut blobs = self.0.lock();
        if blobs.values().map(Bytes::len).sum::<usize>() + bytes.len() <= CACHE_BYTES
            && blobs.insert(id.clone(), bytes).is_none()
        {
            let cache = self.clone();
            tokio::spawn(async move {
                tokio::time::sleep(CACHE_TIME).await;
                cache.0.lock().remove(&id);
            });
        }
    }
}

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
    tokio::task::spawn_blocking(work).await.map_err(Problem::internal)
}

fn decode_chunk(data: &[u8]) -> Result<Bytes, Problem> {
    let plain = zstd::bulk::decompress(data, CHUNK_BYTES);
    Ok(plain.map_err(|error| Problem::internal(format!("a stored blob is damaged: {error}")))?.into())
}

impl Client {
    /// Unless a proposal keeps the blob, the ledger collects it after a while.
    pub async fn upload(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        let hashed = bytes.clone();
        let id = off_thread(move || BlobId::of(&hashed)).await?;
        let chunks = bytes.len().div_ceil(CHUNK_BYTES).max(1);
        if self.read(Request::OfferBlob { id: id.clone(), chunks: chunks as u32 }).await? {
            let put = |index: usize| {
                let (id, plain) =
                    (id.clone(), bytes.slice(index * CHUNK_BYTES..bytes.len().min((index + 1) * CHUNK_BYTES)));
                async move {
                    let packed = off_thread(move || zstd::bulk::compress(&plain, ZSTD_LEVEL)).await?;
                    let data = Binary(packed.map_err(Problem::internal)?.into());
                    self.read::<()>(Request::PutChunk { id, index: index as u32, data }).await
                }
            };
            stream::iter(0..chunks).map(Ok).try_for_each_concurrent(CHUNKS_IN_FLIGHT, put).await?;
        }
        Ok(id)
    }

    /// [`upload`](Self::upload), for a blob that this process is likely to need again.
    pub async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        let id = self.upload(bytes.clone()).await?;
        self.blobs.insert(id.clone(), bytes);
        Ok(id)
    }

    /// The whole blob, checked against its name.
    pub async fn load(&self, id: &BlobId) -> Result<Bytes, Problem> {
        if let Some(bytes) = self.blobs.0.lock().get(id) {
            return Ok(bytes.clone());
        }
        let chunks: Vec<Bytes> = self.download(id).await?.try_collect().await?;
        let (bytes, found) = off_thread(move || {
            let bytes = Bytes::from(chunks.concat());
            let found = BlobId::of(&bytes);
            (bytes, found)
        })
        .await?;
        if found != *id {
            return Err(Problem::internal(format!("the stored blob {id} differs from its hash")));
        }
        self.blobs.insert(found, bytes.clone());
        Ok(bytes)
    }

    /// The blob a chunk at a time. A missing blob is an error here, before anything has been sent on.
    pub async fn download(&self, id: &BlobId) -> Result<impl Stream<Item = Result<Bytes, Problem>> + use<>, Problem> {
        let (first, chunks) = self.clone().chunk(id.clone(), 0).await?;
        let (client, id) = (self.clone(), id.clone());
        let rest = stream::iter(1..chunks).map(move |index| client.clone().chunk(id.clone(), index));
        Ok(stream::iter([Ok(first)]).chain(rest.buffered(CHUNKS_IN_FLIGHT).map_ok(|(bytes, _)| bytes)))
    }

    async fn chunk(self, id: BlobId, index: u32) -> Result<(Bytes, u32), Problem> {
        let chunk: Chunk = self.read(Request::GetChunk { id, index }).await?;
        Ok((off_thread(move || decode_chunk(&chunk.data.0)).await??, chunk.chunks))
    }

    pub async fn pack(&self, bytes: Bytes) -> Result<Payload, Problem> {
        if bytes.len() <= INLINE_BYTES {
            Ok(Payload::Inline(Binary(bytes)))
        } else {
            self.upload(bytes).await.map(Payload::Blob)
        }
    }

    pub async fn unpack(&self, payload: Payload) -> Result<Bytes, Problem> {
        match payload {
            Payload::Inline(Binary(bytes)) => Ok(bytes),
            Payload::Blob(id) => self.load(&id).await,
        }
    }
}
