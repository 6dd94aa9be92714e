//! The released client. Today's messages are supersets of the released ones, so most requests are sent as they are.

use bytes::Bytes;
use futures::Stream;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use uuid::Uuid;
use warren_bus::{BusError, Queue};
use warren_events::ledger::{Action, Change, EventPage, EventQuery, Record, Request, Verdict};
use warren_events::service::{Command, Document, Query};
use warren_events::time::{self, Millis};
use warren_events::{Arrival, BlobId, Manifest, Payload, Problem, Summary, from_value};
use warren_host::Purpose;
use warren_messaging::{EventWriter, ServiceContext, json_message, topology};
use warren_protocol::GameManifest;

#[deprecated(note = "use `warren_messaging::Client`")]
#[derive(Clone)]
pub struct Client {
    pub node: ServiceContext,
    current: warren_messaging::Client,
}

/// Between a released type and today's, which have the same JSON.
pub(crate) fn convert<To: DeserializeOwned>(from: impl Serialize) -> Result<To, Problem> {
    from_value(serde_json::to_value(from).map_err(Problem::internal)?)
}

impl Client {
    pub fn new(node: ServiceContext) -> Self {
        Self { current: warren_messaging::Client::new(node.clone()), node }
    }

    pub async fn read<Reply: DeserializeOwned>(&self, request: Request) -> Result<Reply, Problem> {
        let deadline = time::after(time::now(), self.node.timing.ledger_answer);
        if let Request::Import { manifest, chain } = request {
            return convert(self.import(*manifest, self.unpack(chain).await?, deadline).await?);
        }
        self.call("the ledger", &topology::ledger_requests(), ("request", Uuid::nil()), &request, deadline).await
    }

    pub async fn game(&self, game_id: Uuid) -> Result<Record, Problem> {
        self.read(Request::Game { game_id }).await
    }

    pub async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        self.read(Request::Events(query)).await
    }

    /// `chain` is a JSON array of events, and the manifest's blobs have been uploaded.
    pub async fn import(&self, manifest: Manifest, chain: Bytes, _deadline: Millis) -> Result<Arrival, Problem> {
        let manifest: GameManifest = convert(manifest)?;
        let mut writer = EventWriter::new(self.current.blobs());
        for event in serde_json::from_slice::<Vec<Value>>(&chain).map_err(Problem::bad_input)? {
            writer.write(event).await?;
        }
        let chain_id = writer.finish(&manifest).await?;
        self.current.finish_import(manifest, chain_id).await
    }

    /// Makes a change and waits for the verdict.
    pub async fn change(&self, game_id: Uuid, action: Action) -> Result<Verdict, Problem> {
        let change = warren_protocol::Change::from(Change { game_id, action });
        convert(self.current.change(change.game_id, change.action).await?)
    }

    /// Leaves a change in the ledger's queue, where it is safe whether or not the ledger is up.
    pub async fn post(&self, game_id: Uuid, action: Action) -> Result<(), BusError> {
        let change = warren_protocol::Change::from(Change { game_id, action });
        self.current.post(change.game_id, change.action).await.map_err(|problem| BusError::Unavailable(problem.detail))
    }

    pub async fn command(&self, service: &str, command: &Command) -> Result<Summary, Problem> {
        let label = ("command", command.game_id);
        self.call(service, &topology::commands(service), label, command, command.receipt.deadline).await
    }

    pub async fn query(&self, game: &str, query: &Query) -> Result<Document, Problem> {
        let name = format!("the {game} service");
        self.call(&name, &topology::queries(game), ("query", Uuid::nil()), query, query.deadline).await
    }

    pub async fn call<Reply: DeserializeOwned>(
        &self,
        who: &str,
        queue: &Queue,
        (kind, game_id): (&str, Uuid),
        request: &impl Serialize,
        deadline: Millis,
    ) -> Result<Reply, Problem> {
        let timeout = time::until(deadline) + self.node.timing.retry;
        self.current.call(who, queue.clone(), json_message(kind, game_id, request), timeout).await
    }

    pub async fn upload(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.current.blobs().upload(bytes).await
    }

    pub async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.current.blobs().upload_and_cache(bytes).await
    }

    pub async fn load(&self, id: &BlobId) -> Result<Bytes, Problem> {
        self.current.blobs().load(id, Purpose::Request).await
    }

    pub async fn download(&self, id: &BlobId) -> Result<impl Stream<Item = Result<Bytes, Problem>> + use<>, Problem> {
        self.current.blobs().download(id).await
    }

    pub async fn pack(&self, bytes: Bytes) -> Result<Payload, Problem> {
        self.current.blobs().pack(bytes).await
    }

    pub async fn unpack(&self, payload: Payload) -> Result<Bytes, Problem> {
        self.current.blobs().unpack(payload, Purpose::Request).await
    }
}
