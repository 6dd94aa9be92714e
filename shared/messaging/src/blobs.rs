//! Moving boards, maps and reports to and from the ledger, in compressed chunks that any broker accepts.

use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt, stream};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use warren_events::{Binary, BlobId, Payload, Problem};
use warren_host::{Cancel, Lane, Purpose, Reservation};
use warren_protocol::{BlobChunk, GameId, LedgerRequest};

use crate::requester::{Recipient, Requester, read_reply};
use crate::{ServiceContext, json_message, topology};

/// Plain bytes in a chunk. Part of the stored format: two uploads of one blob must agree on its chunks.
pub(crate) const CHUNK_BYTES: usize = 1 << 20;
const CHUNKS_IN_FLIGHT: usize = 4;
const ZSTD_LEVEL: i32 = 1;
/// Anything larger than this travels as a blob.
const INLINE_BYTES: usize = 512 << 10;

/// The ledger's blobs. A blob is named by its hash, and never changes.
#[derive(Clone)]
pub struct Blobs {
    pub(crate) context: ServiceContext,
    requester: Requester,
}

impl Blobs {
    pub(crate) fn new(context: ServiceContext, requester: Requester) -> Self {
        Self { context, requester }
    }

    /// The ledger removes the blob after a while, unless a game keeps it.
    pub async fn upload(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        let mut hasher = Sha256::new();
        for chunk in bytes.chunks(CHUNK_BYTES) {
            self.compute(|| hasher.update(chunk)).await;
        }
        let id = BlobId::from_digest(hasher.finalize().into());
        let chunks = bytes.len().div_ceil(CHUNK_BYTES).max(1);
        if self.offer(&id, chunks as u32).await? {
            let put = |index: usize| {
                let end = bytes.len().min((index + 1) * CHUNK_BYTES);
                self.put_chunk(&id, index as u32, &bytes[index * CHUNK_BYTES..end])
            };
            stream::iter(0..chunks).map(Ok).try_for_each_concurrent(CHUNKS_IN_FLIGHT, put).await?;
        }
        Ok(id)
    }

    /// [`upload`](Self::upload), for a blob that this process is likely to need again.
    pub async fn upload_and_cache(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        let id = self.upload(bytes.clone()).await?;
        self.context.blob_cache.insert(id.clone(), bytes);
        Ok(id)
    }

    pub fn remove_from_cache(&self, id: &BlobId) {
        self.context.blob_cache.remove(id);
    }

    /// The whole blob, checked against its name. It counts against the memory budget for as long as it is held.
    pub async fn load(&self, id: &BlobId, purpose: Purpose) -> Result<Bytes, Problem> {
        if let Some(bytes) = self.context.blob_cache.get(id) {
            return Ok(bytes);
        }
        let (most_bytes, mut chunks) = self.download_with_size(id).await?;
        let reservation = self.context.host.memory.reserve(most_bytes as u64, purpose).await?;
        let mut bytes = Vec::with_capacity(most_bytes);
        let mut hasher = Sha256::new();
        while let Some(chunk) = chunks.try_next().await? {
            self.compute(|| hasher.update(&chunk)).await;
            bytes.extend_from_slice(&chunk);
        }
        if BlobId::from_digest(hasher.finalize().into()) != *id {
            return Err(Problem::internal(format!("the stored blob {id} differs from its hash")));
        }
        let bytes = Bytes::from(bytes);
        self.context.blob_cache.insert(id.clone(), bytes.clone());
        Ok(with_reservation(bytes, reservation))
    }

    /// The blob a chunk at a time. A missing blob is an error here, before anything has been sent on.
    pub async fn download(&self, id: &BlobId) -> Result<BoxStream<'static, Result<Bytes, Problem>>, Problem> {
        Ok(self.download_with_size(id).await?.1)
    }

    /// Small bytes travel in a message, and large ones as a blob.
    pub async fn pack(&self, bytes: Bytes) -> Result<Payload, Problem> {
        if bytes.len() <= INLINE_BYTES {
            Ok(Payload::Inline(Binary(bytes)))
        } else {
            self.upload(bytes).await.map(Payload::Blob)
        }
    }

    pub async fn unpack(&self, payload: Payload, purpose: Purpose) -> Result<Bytes, Problem> {
        match payload {
            Payload::Inline(Binary(bytes)) => Ok(bytes),
            Payload::Blob(id) => self.load(&id, purpose).await,
        }
    }

    pub(crate) async fn stream(&self, payload: Payload) -> Result<BoxStream<'static, Result<Bytes, Problem>>, Problem> {
        match payload {
            Payload::Inline(Binary(bytes)) => Ok(stream::iter([Ok(bytes)]).boxed()),
            Payload::Blob(id) => self.download(&id).await,
        }
    }

    /// Returns whether the ledger needs the blob's chunks.
    pub(crate) async fn offer(&self, id: &BlobId, chunks: u32) -> Result<bool, Problem> {
        self.transfer(LedgerRequest::OfferBlob { id: id.clone(), chunks }).await
    }

    pub(crate) async fn put_chunk(&self, id: &BlobId, index: u32, plain: &[u8]) -> Result<(), Problem> {
        let packed = self.compute(|| zstd::bulk::compress(plain, ZSTD_LEVEL)).await.map_err(Problem::internal)?;
        self.transfer(LedgerRequest::PutChunk { id: id.clone(), index, data: Binary(packed.into()) }).await
    }

    pub(crate) async fn transfer<Reply: DeserializeOwned>(&self, request: LedgerRequest) -> Result<Reply, Problem> {
        let ledger = Recipient { name: "the ledger".into(), queue: topology::ledger_transfers() };
        let message = json_message("request", GameId::default(), &request);
        let reply = self.requester.request(&ledger, message, self.context.timing.ledger_answer).await?;
        read_reply(&ledger, &reply)
    }

    /// The size is an upper bound, by less than one chunk.
    async fn download_with_size(
        &self,
        id: &BlobId,
    ) -> Result<(usize, BoxStream<'static, Result<Bytes, Problem>>), Problem> {
        let (first, chunks) = self.clone().get_chunk(id.clone(), 0).await?;
        let most_bytes = first.len() * chunks as usize;
        let blobs = self.clone();
        let id = id.clone();
        let rest = stream::iter(1..chunks).map(move |index| blobs.clone().get_chunk(id.clone(), index));
        let rest = rest.buffered(CHUNKS_IN_FLIGHT).map_ok(|(bytes, _)| bytes);
        Ok((most_bytes, stream::iter([Ok(first)]).chain(rest).boxed()))
    }

    /// The chunk's plain bytes, and how many chunks the blob has.
    async fn get_chunk(self, id: BlobId, index: u32) -> Result<(Bytes, u32), Problem> {
        let chunk: BlobChunk = self.transfer(LedgerRequest::GetChunk { id: id.clone(), index }).await?;
        let plain = self.compute(|| zstd::bulk::decompress(&chunk.data.0, CHUNK_BYTES)).await;
        let plain = plain.map_err(|error| Problem::internal(format!("the stored blob {id} is damaged: {error}")))?;
        Ok((plain.into(), chunk.chunks))
    }

    /// The work on one chunk is too brief to be worth cancelling.
    pub(crate) async fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        self.context.host.threads.compute(Lane::Blob, &Cancel::default(), work).await
    }
}

/// The same bytes, which give the reservation back when their last clone is dropped.
pub fn with_reservation(bytes: Bytes, reservation: Reservation) -> Bytes {
    struct Reserved {
        bytes: Bytes,
        _reservation: Reservation,
    }

    impl AsRef<[u8]> for Reserved {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }

    Bytes::from_owner(Reserved { bytes, _reservation: reservation })
}
