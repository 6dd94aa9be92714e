//! Asking the ledger and the games' services.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use warren_bus::{Message, Queue};
use warren_events::time::Millis;
use warren_events::{Arrival, Problem, ProblemKind, from_value};
use warren_host::Purpose;
use warren_protocol::{
    Action, ChainId, Change, Command, CommandId, Cursor, EventPage, EventQuery, GameId, GameManifest, GamePage,
    GameQuery, GameRecord, GameSummary, LedgerRequest, Query, Receipt, Verdict,
};

use crate::blobs::Blobs;
use crate::change_batcher::ChangeBatcher;
use crate::requester::{Recipient, Requester, read_reply};
use crate::{Conversation, ServiceContext, json_message, topology, trace};

/// Whom a command is for. A service's name alone will do, unless the game is a study, which has queues of its own.
pub struct Addressee<'a> {
    /// As errors name it.
    pub service: &'a str,
    pub queue_prefix: &'a str,
}

impl<'a> From<&'a str> for Addressee<'a> {
    fn from(service: &'a str) -> Self {
        Self { service, queue_prefix: service }
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Client {
    blobs: Blobs,
    requester: Requester,
    batcher: Arc<ChangeBatcher>,
}

impl Client {
    pub fn new(context: ServiceContext) -> Self {
        let requester = Requester::new(context.bus.clone());
        Self { blobs: Blobs::new(context, requester.clone()), requester, batcher: Arc::new(ChangeBatcher::new()) }
    }

    pub fn context(&self) -> &ServiceContext {
        &self.blobs.context
    }

    pub fn blobs(&self) -> &Blobs {
        &self.blobs
    }
}

/// Requests to the ledger.
impl Client {
    pub async fn ping(&self) -> Result<(), Problem> {
        self.ask_ledger(LedgerRequest::Ping).await
    }

    pub async fn game(&self, game_id: GameId) -> Result<GameRecord, Problem> {
        self.ask_ledger(LedgerRequest::Game { game_id }).await
    }

    /// Like [`game`](Self::game), for a game that may not exist.
    pub async fn find_game(&self, game_id: GameId) -> Result<Option<GameRecord>, Problem> {
        match self.game(game_id).await {
            Ok(record) => Ok(Some(record)),
            Err(problem) if problem.kind == ProblemKind::NotFound => Ok(None),
            Err(problem) => Err(problem),
        }
    }

    /// A result that is too large for the ledger's row names a blob in `resultBlob`. This puts the blob's fields in
    /// its place.
    pub async fn with_whole_result(&self, mut summary: GameSummary) -> Result<GameSummary, Problem> {
        let Value::Object(brief) = &mut summary.result else { return Ok(summary) };
        let Some(blob) = brief.shift_remove("resultBlob") else { return Ok(summary) };
        let json = self.blobs.load(&from_value(blob)?, Purpose::Request).await?;
        let whole = self.blobs.compute(|| serde_json::from_slice(&json)).await;
        let mut whole: Map<String, Value> = whole.map_err(Problem::internal)?;
        whole.extend(std::mem::take(brief));
        summary.result = whole.into();
        Ok(summary)
    }

    pub async fn games(&self, query: GameQuery) -> Result<GamePage, Problem> {
        self.ask_ledger(LedgerRequest::Games(query)).await
    }

    pub async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        self.ask_ledger(LedgerRequest::Events(query)).await
    }

    pub async fn was_applied(&self, command: CommandId) -> Result<bool, Problem> {
        self.ask_ledger(LedgerRequest::Applied { command }).await
    }

    /// The game as it is now. Its blobs stay readable for `keep_blobs`, even if it moves on.
    pub async fn manifest(&self, game_id: GameId, keep_blobs: Duration) -> Result<GameManifest, Problem> {
        let keep_seconds = keep_blobs.as_secs().try_into().unwrap_or(u32::MAX);
        self.ask_ledger(LedgerRequest::Export { game_id, keep_seconds }).await
    }

    pub async fn finish_import(&self, manifest: GameManifest, chain_id: ChainId) -> Result<Arrival, Problem> {
        self.ask_ledger(LedgerRequest::FinishImport { manifest: manifest.into(), chain_id }).await
    }

    pub async fn cursor(&self, name: &str) -> Result<Option<Cursor>, Problem> {
        self.ask_ledger(LedgerRequest::GetCursor { name: name.into() }).await
    }

    /// Returns false if someone else has written that version of the cursor first.
    pub async fn put_cursor(&self, name: &str, cursor: Cursor) -> Result<bool, Problem> {
        self.ask_ledger(LedgerRequest::PutCursor { name: name.into(), cursor }).await
    }

    /// Makes a change and waits for the verdict.
    pub async fn change(&self, game_id: GameId, action: Action) -> Result<Verdict, Problem> {
        let message = json_message("change", game_id, &traced_change(game_id, action));
        self.call("the ledger", topology::ledger_append(), message, self.context().timing.ledger_answer).await
    }

    /// Like [`change`](Self::change), but ahead of all the changes that are waiting.
    pub async fn change_urgently(&self, game_id: GameId, action: Action) -> Result<Verdict, Problem> {
        self.ask_ledger(LedgerRequest::UrgentChange(traced_change(game_id, action))).await
    }

    /// Leaves a change in the ledger's queue, where it is safe whether or not the ledger is up.
    pub async fn post(&self, game_id: GameId, action: Action) -> Result<(), Problem> {
        self.post_change(&traced_change(game_id, action)).await
    }

    /// Like [`post`](Self::post), for a caller that keeps the change to try again.
    pub async fn post_change(&self, change: &Change) -> Result<(), Problem> {
        self.batcher.post(&*self.context().bus, change).await
    }

    async fn ask_ledger<Reply: DeserializeOwned>(&self, request: LedgerRequest) -> Result<Reply, Problem> {
        let message = json_message("request", GameId::default(), &request);
        self.call("the ledger", topology::ledger_requests(), message, self.context().timing.ledger_answer).await
    }
}

/// Requests to the games' services.
impl Client {
    /// A receipt for a command that has no `Idempotency-Key`.
    pub fn new_receipt(&self, deadline: Millis) -> Receipt {
        Receipt { id: CommandId(self.new_id()), deadline, fingerprint: None }
    }

    pub fn new_game_id(&self) -> GameId {
        GameId(self.new_id())
    }

    pub async fn command(
        &self,
        to: impl Into<Addressee<'_>>,
        command: &Command<impl Serialize>,
    ) -> Result<GameSummary, Problem> {
        let Addressee { service, queue_prefix } = to.into();
        self.send_command(service, topology::commands(queue_prefix), command).await
    }

    /// For a command that stops a game, which is not to wait behind any other.
    pub async fn stop_command(
        &self,
        to: impl Into<Addressee<'_>>,
        command: &Command<impl Serialize>,
    ) -> Result<GameSummary, Problem> {
        let Addressee { service, queue_prefix } = to.into();
        self.send_command(service, topology::stops(queue_prefix), command).await
    }

    pub fn query(&self, game: &str, query: &Query<impl Serialize>) -> Conversation {
        let message = json_message("query", GameId::default(), query);
        self.converse(&format!("the {game} service"), topology::queries(game), message, query.deadline)
    }

    /// Sends a request that may take long or have a large answer. Errors name the service as `name`.
    pub fn converse(&self, name: &str, queue: Queue, request: Message, deadline: Millis) -> Conversation {
        let context = self.context();
        // The extra time lets the service's own refusal at the deadline arrive before we give up.
        let timeout = context.host.clock.until(deadline) + context.timing.renewal;
        let recipient = Recipient { name: name.into(), queue };
        Conversation::start(self.requester.clone(), self.blobs.clone(), recipient, request, timeout)
    }

    /// Sends a request that is answered in one message. Errors name the service as `name`.
    pub async fn call<Reply: DeserializeOwned>(
        &self,
        name: &str,
        queue: Queue,
        request: Message,
        timeout: Duration,
    ) -> Result<Reply, Problem> {
        let recipient = Recipient { name: name.into(), queue };
        let reply = self.requester.request(&recipient, request, timeout).await?;
        read_reply(&recipient, &reply)
    }

    async fn send_command(
        &self,
        service: &str,
        queue: Queue,
        command: &Command<impl Serialize>,
    ) -> Result<GameSummary, Problem> {
        let message = json_message("command", command.game_id, command);
        self.converse(service, queue, message, command.receipt.deadline).reply().await
    }

    fn new_id(&self) -> uuid::Uuid {
        let host = &self.context().host;
        host.random.uuid_at(host.clock.now())
    }
}

fn traced_change(game_id: GameId, action: Action) -> Change {
    Change { game_id, action, traceparent: trace::current() }
}
