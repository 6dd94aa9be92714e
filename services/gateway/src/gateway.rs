//! What the handlers share, and the few operations that they are all made of: command, create, query and wait.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use uuid::Uuid;
use warren_events::ledger::{Action, Receipt};
use warren_events::service::{Command, Document, Query, Question};
use warren_events::time::{self, Millis};
use warren_events::{BlobId, Payload, Problem, ProblemKind, Status, Summary};
use warren_service::{Client, Node};

use crate::GatewayArgs;
use crate::failure::Failure;
use crate::feed::Feed;
use crate::input::Input;

/// After this much silence on a live feed, the ledger is asked.
pub const DOUBT: Duration = Duration::from_secs(1);
/// How often the ledger is told that someone is watching a game.
const ATTENDANCE: Duration = Duration::from_secs(3);
/// Bodies being read or held, together, in multiples of the largest allowed.
const BODIES_AT_ONCE: usize = 2;

pub struct Gateway {
    pub args: GatewayArgs,
    pub client: Client,
    pub events: Arc<Feed>,
    comings_to_rest: Arc<Feed>,
    pub viewers: Arc<Semaphore>,
    /// One permit for each whole MiB.
    pub body_memory: Arc<Semaphore>,
}

impl Gateway {
    pub async fn new(node: Node, args: GatewayArgs) -> Self {
        Self {
            events: Feed::of_events(&node),
            comings_to_rest: Feed::of_comings_to_rest(&node).await,
            client: Client::new(node),
            viewers: Arc::new(Semaphore::new(args.max_viewers.min(Semaphore::MAX_PERMITS))),
            body_memory: Arc::new(Semaphore::new(BODIES_AT_ONCE * args.max_body_mb as usize)),
            args,
        }
    }

    pub fn deadline(&self) -> Millis {
        time::after(time::now(), Duration::from_secs(self.args.request_seconds.into()))
    }

    /// Has `service` change a game, and answers once that is recorded and `wait` is over.
    pub async fn command(
        &self,
        service: &str,
        game_id: Uuid,
        body: impl Serialize,
        wait: Duration,
    ) -> Result<Json<Summary>, Failure> {
        let receipt = Receipt { id: Uuid::now_v7(), deadline: self.deadline(), fingerprint: None };
        let command = Command { game_id, new_game: false, receipt, body: json!(body) };
        Ok(Json(self.wait(game_id, wait, self.client.command(service, &command)).await?))
    }

    pub async fn create(
        &self,
        service: &str,
        body: impl Serialize,
        key: Option<&[u8]>,
        wait: Duration,
    ) -> Result<Summary, Problem> {
        let body = json!(body);
        let receipt = Receipt {
            id: key.map_or_else(Uuid::now_v7, |key| Uuid::new_v5(&Uuid::NAMESPACE_OID, key)),
            deadline: self.deadline(),
            fingerprint: key.map(|_| BlobId::of(format!("{service} {body}").as_bytes()).to_string()),
        };
        let command = Command { game_id: Uuid::now_v7(), new_game: true, receipt, body };
        self.wait(command.game_id, wait, self.client.command(service, &command)).await
    }

    /// The answer to a creation route.
    pub async fn created(&self, service: &str, body: impl Serialize, input: &Input) -> Result<Response, Failure> {
        let summary = self.create(service, body, input.idempotency_key()?, input.wait).await?;
        let location = [(header::LOCATION, format!("/api/v1/games/{}", summary.game_id))];
        Ok((StatusCode::CREATED, location, Json(summary)).into_response())
    }

    /// The summary that `first` gives, or if that game is running, the one when it no longer is or `wait` is over.
    pub async fn wait(
        &self,
        game_id: Uuid,
        wait: Duration,
        first: impl Future<Output = Result<Summary, Problem>>,
    ) -> Result<Summary, Problem> {
        let mut listener = self.comings_to_rest.listen(game_id).await;
        let mut summary = first.await?;
        let (until, stop) = (Instant::now() + wait, &self.client.node.stop);
        let mut attendance = Attendance::new(summary.game_id);
        while summary.status == Status::Running && Instant::now() < until && !stop.is_cancelled() {
            stop.run_until_cancelled(tokio::time::timeout_at(until.min(Instant::now() + DOUBT), listener.next())).await;
            attendance.mark(self).await;
            match self.client.game(summary.game_id).await {
                Ok(record) => summary = record.summary,
                Err(problem) if problem.kind == ProblemKind::NotFound => return Err(problem),
                // The game is recorded and goes on, so an outage must not cost the caller its id.
                Err(_) => {}
            }
        }
        if summary.status == Status::Running && !wait.is_zero() {
            // Someone who asks again and again with a short wait is watching too.
            self.client.post(summary.game_id, Action::Watch).await.ok();
        }
        Ok(summary)
    }

    pub async fn ask(&self, game: &str, game_id: Option<Uuid>, body: impl Serialize) -> Result<Document, Problem> {
        let question = Question::Ask { game_id, body: json!(body) };
        self.client.query(game, &Query { deadline: self.deadline(), question }).await
    }

    pub async fn query(&self, game: &str, game_id: Option<Uuid>, body: impl Serialize) -> Result<Response, Failure> {
        self.send_on(self.ask(game, game_id, body).await?).await
    }

    /// A large document is streamed from the ledger, not held.
    pub async fn send_on(&self, document: Document) -> Result<Response, Failure> {
        let body = match document.content {
            Payload::Inline(inline) => Body::from(inline.0),
            Payload::Blob(id) => Body::from_stream(self.client.download(&id).await?),
        };
        Ok(([(header::CONTENT_TYPE, document.media_type)], body).into_response())
    }
}

/// Tells the ledger, now and then, that someone is watching.
pub struct Attendance {
    game_id: Uuid,
    marked: Instant,
}

impl Attendance {
    pub fn new(game_id: Uuid) -> Self {
        Self { game_id, marked: Instant::now() }
    }

    pub async fn mark(&mut self, gateway: &Gateway) {
        if self.marked.elapsed() > ATTENDANCE {
            self.marked = Instant::now();
            gateway.client.post(self.game_id, Action::Watch).await.ok();
        }
    }
}
