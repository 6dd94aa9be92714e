//! Asking the ledger and the games' services, with errors that name the part that is down.

mod blobs;
mod outbox;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;
use warren_bus::{BusError, Queue};
use warren_events::ledger::{Action, Change, EventPage, EventQuery, Record, Request, Verdict};
use warren_events::service::{Command, Document, Query};
use warren_events::time::{self, Millis};
use warren_events::{Arrival, Manifest, Problem, ProblemKind, Summary};

use crate::{Node, json_message, topology};

/// How long the sight of a consumer is trusted, which spares the broker a question for each request.
const PRESENCE: Duration = Duration::from_millis(500);
/// A service that vanishes with a request in hand has this many checks to come back and answer it.
const CHECKS_BEFORE_GIVING_UP: u32 = 4;
const LEDGER: &str = "the ledger";

#[derive(Clone)]
pub struct Client {
    pub node: Node,
    /// When each queue was last seen to have a consumer.
    seen: Arc<Mutex<HashMap<String, Instant>>>,
    blobs: blobs::Cache,
    outbox: Arc<outbox::Outbox>,
}

impl Client {
    pub fn new(node: Node) -> Self {
        Self { node, seen: Arc::default(), blobs: blobs::Cache::default(), outbox: Arc::default() }
    }

    pub async fn read<Reply: DeserializeOwned>(&self, request: Request) -> Result<Reply, Problem> {
        self.call(LEDGER, &topology::ledger_requests(), ("request", Uuid::nil()), &request, self.ledger_deadline())
            .await
    }

    pub async fn game(&self, game_id: Uuid) -> Result<Record, Problem> {
        self.read(Request::Game { game_id }).await
    }

    pub async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        self.read(Request::Events(query)).await
    }

    /// `chain` is a JSON array of events, and the manifest's blobs have been uploaded.
    pub async fn import(&self, manifest: Manifest, chain: Bytes, deadline: Millis) -> Result<Arrival, Problem> {
        let game_id = manifest.summary.game_id;
        let request = Request::Import { manifest: manifest.into(), chain: self.pack(chain).await? };
        self.call(LEDGER, &topology::ledger_requests(), ("request", game_id), &request, deadline).await
    }

    /// Makes a change and waits for the verdict.
    pub async fn change(&self, game_id: Uuid, action: Action) -> Result<Verdict, Problem> {
        let change = Change { game_id, action };
        self.call(LEDGER, &topology::ledger_append(), ("change", game_id), &change, self.ledger_deadline()).await
    }

    /// Leaves a change in the ledger's queue, where it is safe whether or not the ledger is up.
    pub async fn post(&self, game_id: Uuid, action: Action) -> Result<(), BusError> {
        self.outbox.post(&*self.node.bus, &Change { game_id, action }).await
    }

    pub async fn command(&self, service: &str, command: &Command) -> Result<Summary, Problem> {
        self.call(
            service,
            &topology::commands(service),
            ("command", command.game_id),
            command,
            command.receipt.deadline,
        )
        .await
    }

    pub async fn query(&self, game: &str, query: &Query) -> Result<Document, Problem> {
        let who = format!("the {game} service");
        self.call(&who, &topology::queries(game), ("query", Uuid::nil()), query, query.deadline).await
    }

    /// Sends nothing if `who` is not there, so that the usual refusal is quick and certain to have changed nothing.
    pub async fn call<Reply: DeserializeOwned>(
        &self,
        who: &str,
        queue: &Queue,
        (kind, game_id): (&str, Uuid),
        request: &impl Serialize,
        deadline: Millis,
    ) -> Result<Reply, Problem> {
        if !self.is_present(queue).await.map_err(Problem::unavailable)? {
            return Err(Problem::unavailable(format!("{who} is not running")));
        }
        // The allowance lets the service's own word on a deadline arrive before we give up.
        let timeout = time::until(deadline) + self.node.timing.retry;
        let unsure = |what: &str| format!("{what}; the request may still take effect");
        let reply = tokio::select! {
            reply = self.node.bus.request(&queue.name, json_message(kind, game_id, request), timeout) => reply,
            () = self.until_gone(queue) => {
                return Err(Problem::unavailable(unsure(&format!("{who} stopped before it answered"))));
            }
        };
        let reply = reply.map_err(|error| match error {
            BusError::NoAnswer => Problem::unavailable(unsure(&format!("{who} did not answer in time"))),
            BusError::Full => Problem::new(ProblemKind::Overloaded, format!("{who} has too much to do")),
            BusError::WrongType { .. } => Problem::unavailable(error),
            BusError::Unavailable(_) => Problem::unavailable(unsure(&error.to_string())),
        })?;
        serde_json::from_slice(&reply.body)
            .map_err(|error| Problem::internal(format!("{who} gave an answer that cannot be read: {error}")))?
    }

    fn ledger_deadline(&self) -> Millis {
        time::after(time::now(), self.node.timing.ledger_answer)
    }

    async fn is_present(&self, queue: &Queue) -> Result<bool, BusError> {
        let seen_lately = self.seen.lock().get(&queue.name).is_some_and(|seen| seen.elapsed() < PRESENCE);
        if seen_lately && self.node.bus.outage().is_none() {
            return Ok(true);
        }
        let present = self.node.bus.declare(queue).await?.consumers > 0;
        if present {
            self.seen.lock().insert(queue.name.clone(), Instant::now());
        }
        Ok(present)
    }

    async fn until_gone(&self, queue: &Queue) {
        let mut misses = 0;
        while misses < CHECKS_BEFORE_GIVING_UP {
            tokio::time::sleep(PRESENCE).await;
            misses = if self.is_present(queue).await == Ok(false) { misses + 1 } else { 0 };
        }
    }
}
