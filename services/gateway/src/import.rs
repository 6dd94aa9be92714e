//! Takes in one game's export: uploads it to the ledger as it arrives, has the game's service check it, and only then
//! makes a game of it. If any step fails, the ledger removes what was uploaded after a while.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Read};

use bytes::Bytes;
use tokio::runtime::Handle;
use warren_api::GAMES;
use warren_api::export::{ExportItem, ExportReader, ImportResult, JsonValues};
use warren_events::time::Millis;
use warren_events::{BlobId, Problem, ProblemKind};
use warren_host::{Purpose, Reservation};
use warren_messaging::{BlobWriter, Blobs, Client, EventWriter};
use warren_protocol::{ChainId, GameManifest, Question};

use crate::body::BodyReader;
use crate::gateway::Gateway;
use crate::queries::read_answer;

const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
/// A batch of events, in the forms that it takes on its way to the ledger.
const BATCH_MEMORY_BYTES: u64 = 1 << 20;
/// A line is parsed, checked and sent on, which takes this much memory for each of its bytes, and for each JSON value.
const MEMORY_PER_BYTE: u64 = 6;
const MEMORY_PER_VALUE: u64 = 400;

/// With `replay`, the game is also played again, if half of a request's time is enough for that.
pub async fn import(gateway: &Gateway, body: BodyReader, replay: bool) -> Result<ImportResult, Problem> {
    let _slot = gateway.admission.imports.take().await?;
    let reservation = gateway.host().memory.reserve(BATCH_MEMORY_BYTES, Purpose::Request).await?;
    let client = gateway.client.clone();
    // The JSON parser blocks while it waits for bytes. If the client leaves, the body fails and the thread ends.
    let uploading = tokio::task::spawn_blocking(move || upload(&client, body, reservation));
    let (mut manifest, chain_id) = uploading.await.map_err(Problem::internal)??;

    let mut replayed = false;
    // No service has the rules of a kind of game that is not in `GAMES`, so only the links of its chain are checked.
    if GAMES.iter().any(|game| game.name == manifest.summary.game) {
        let checked = check(gateway, &manifest, chain_id, false, gateway.deadline()).await?;
        if replay {
            replayed = try_replay(gateway, &manifest, chain_id).await?;
        }
        manifest = checked;
    }
    let game_id = manifest.summary.game_id;
    let outcome = gateway.client.finish_import(manifest, chain_id).await?;
    Ok(ImportResult { game_id, outcome, replayed })
}

/// Returns false if the game is too long or too large to be replayed here, which is no reason to refuse it.
async fn try_replay(gateway: &Gateway, manifest: &GameManifest, chain_id: ChainId) -> Result<bool, Problem> {
    let deadline = gateway.host().clock.after(gateway.request_time() / 2);
    match check(gateway, manifest, chain_id, true, deadline).await {
        Ok(_) => Ok(true),
        Err(problem) if matches!(problem.kind, ProblemKind::Interrupted | ProblemKind::PastLimit) => Ok(false),
        Err(problem) => Err(problem),
    }
}

/// Gives the manifest to store.
async fn check(
    gateway: &Gateway,
    manifest: &GameManifest,
    chain_id: ChainId,
    replay: bool,
    deadline: Millis,
) -> Result<GameManifest, Problem> {
    let question = Question::<()>::CheckImport { manifest: manifest.clone().into(), chain_id, replay };
    read_answer(gateway, &manifest.summary.game, question, deadline).await
}

fn upload(client: &Client, body: BodyReader, reservation: Reservation) -> Result<(GameManifest, ChainId), Problem> {
    let runtime = Handle::current();
    let source = RefCell::new(Source { body, frame: Bytes::new(), reservation, line_memory: 0, refusal: None });
    if runtime.block_on(source.borrow_mut().peek())?.starts_with(&GZIP_MARK) {
        return Err(Problem::bad_input("the body is gzipped: send `Content-Encoding: gzip`, or unpack it"));
    }
    // The parser sees only an `io::Error`, so the source keeps the real reason.
    let real_reason = |problem: Problem| source.borrow_mut().refusal.take().unwrap_or(problem);
    let text = warren_text::decode_reader(BlockingReader { source: &source, runtime: &runtime });
    let text = text.map_err(|error| real_reason(Problem::bad_input(error)))?;
    let mut export = ExportReader::new(JsonValues::of_export(text));

    let mut game: Option<GameUpload> = None;
    while let Some(item) = export.next_item().map_err(real_reason)? {
        source.borrow_mut().line_memory = 0;
        match (item, &mut game) {
            (ExportItem::Manifest(manifest), None) => game = Some(GameUpload::new(client.blobs(), *manifest)?),
            (ExportItem::Manifest(_), Some(_)) => {
                return Err(Problem::bad_input("this route takes one game; `warren import` takes any number"));
            }
            (ExportItem::BlobChunk { id, data }, Some(game)) => runtime.block_on(game.write_chunk(id, &data.0))?,
            (ExportItem::Event(event), Some(game)) => runtime.block_on(game.events.write(event))?,
            // The reader gives no chunk or event before a manifest.
            (ExportItem::EndOfGames, _) | (_, None) => {}
        }
    }
    let game = game.ok_or_else(|| Problem::bad_input("the body holds no game; expected an export"))?;
    runtime.block_on(game.finish())
}

/// The body, with enough memory reserved for parsing the longest line so far.
struct Source {
    body: BodyReader,
    /// What has not been read yet of the latest frame.
    frame: Bytes,
    reservation: Reservation,
    /// What the line that is being read will need.
    line_memory: u64,
    refusal: Option<Problem>,
}

impl Source {
    /// Empty at the end of the body.
    async fn peek(&mut self) -> Result<&[u8], Problem> {
        while self.frame.is_empty() {
            let Some(frame) = self.body.next_frame().await? else { break };
            self.frame = frame;
        }
        Ok(&self.frame)
    }

    async fn read(&mut self, most_bytes: usize) -> Result<Bytes, Problem> {
        let length = self.peek().await?.len().min(most_bytes);
        let bytes = self.frame.split_to(length);
        let values = bytes.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        self.line_memory += MEMORY_PER_BYTE * length as u64 + MEMORY_PER_VALUE * values as u64;
        let needed = BATCH_MEMORY_BYTES + self.line_memory;
        self.reservation.grow(needed.saturating_sub(self.reservation.bytes())).await?;
        Ok(bytes)
    }
}

struct BlockingReader<'a> {
    source: &'a RefCell<Source>,
    runtime: &'a Handle,
}

impl Read for BlockingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut source = self.source.borrow_mut();
        match self.runtime.block_on(source.read(buffer.len())) {
            Ok(bytes) => {
                buffer[..bytes.len()].copy_from_slice(&bytes);
                Ok(bytes.len())
            }
            Err(refusal) => {
                source.refusal = Some(refusal.clone());
                Err(io::Error::other(refusal))
            }
        }
    }
}

struct GameUpload {
    blobs: Blobs,
    manifest: GameManifest,
    events: EventWriter,
    /// The blob whose chunks are arriving.
    open_blob: Option<(BlobId, BlobWriter)>,
    stored_blobs: HashSet<BlobId>,
}

impl GameUpload {
    fn new(blobs: &Blobs, manifest: GameManifest) -> Result<Self, Problem> {
        manifest.check()?;
        let events = EventWriter::new(blobs);
        Ok(Self { blobs: blobs.clone(), manifest, events, open_blob: None, stored_blobs: HashSet::new() })
    }

    async fn write_chunk(&mut self, id: BlobId, chunk: &[u8]) -> Result<(), Problem> {
        // The game would not keep such a blob, so storing it would only fill the database.
        if !self.manifest.blobs.contains(&id) {
            return Ok(());
        }
        if self.open_blob.as_ref().is_some_and(|(open_id, _)| *open_id != id) {
            self.close_blob().await?;
        }
        let (_, writer) = self.open_blob.get_or_insert_with(|| (id, BlobWriter::new(&self.blobs)));
        writer.write(chunk).await
    }

    async fn close_blob(&mut self) -> Result<(), Problem> {
        if let Some((id, writer)) = self.open_blob.take() {
            writer.finish(&id).await?;
            self.stored_blobs.insert(id);
        }
        Ok(())
    }

    async fn finish(mut self) -> Result<(GameManifest, ChainId), Problem> {
        self.close_blob().await?;
        if let Some(id) = self.manifest.blobs.iter().find(|id| !self.stored_blobs.contains(id)) {
            return Err(Problem::bad_input(format!("the blob {id} is missing")));
        }
        let chain_id = self.events.finish(&self.manifest).await?;
        Ok((self.manifest, chain_id))
    }
}
