//! Keeps a session with the broker open, whatever happens to it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use lapin::uri::AMQPUri;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{error, info, warn};

use super::majority;
use super::session::Session;
use super::settings::{AmqpOptions, AmqpSettings, Names};
use crate::{BusError, Queue, QueueType};

/// Short, so that a dead peer's messages return to their queues within seconds.
const HEARTBEAT_SECONDS: u16 = 3;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub struct Supervisor {
    settings: AmqpSettings,
    names: Names,
    pub virtual_host: Option<String>,
    /// The open session, or why there is none.
    current: watch::Sender<Result<Arc<Session>, BusError>>,
    /// Declared again in each session, since the broker may have come back empty.
    queues: Mutex<HashMap<String, Queue>>,
    pub closing: CancellationToken,
    task: TaskTracker,
}

impl Supervisor {
    pub fn start(settings: AmqpSettings, options: &AmqpOptions) -> Result<Arc<Self>, String> {
        let nodes = settings.urls.iter().map(|url| parse(url, options)).collect::<Result<Vec<_>, _>>()?;
        let supervisor = Arc::new(Self {
            names: Names::of(&settings, options),
            virtual_host: nodes.first().map(|node| node.vhost.clone()),
            settings,
            current: watch::Sender::new(Err(BusError::Unavailable("not connected yet".into()))),
            queues: Mutex::default(),
            closing: CancellationToken::new(),
            task: TaskTracker::new(),
        });
        supervisor.task.spawn(supervisor.clone().supervise(nodes));
        supervisor.task.close();
        Ok(supervisor)
    }

    pub fn remember(&self, queue: &Queue) {
        self.queues.lock().entry(queue.name.clone()).or_insert_with(|| queue.clone());
    }

    pub fn forget(&self, queue: &str) {
        self.queues.lock().remove(queue);
    }

    pub fn session(&self) -> Result<Arc<Session>, BusError> {
        self.current.borrow().clone()
    }

    /// Waits for a session that has not ended. `None` once the bus is closed.
    pub async fn live_session(&self) -> Option<Arc<Session>> {
        let mut current = self.current.subscribe();
        let live = current.wait_for(|session| session.as_ref().is_ok_and(|session| !session.ended.is_cancelled()));
        self.closing.run_until_cancelled(live).await?.ok()?.clone().ok()
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.task.wait().await;
    }

    async fn supervise(self: Arc<Self>, nodes: Vec<AMQPUri>) {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(100))
            .with_max_delay(LONGEST_PAUSE)
            .without_max_times();
        let mut pauses = backoff.build();
        let mut reported = HashMap::new();
        for node in nodes.iter().cycle() {
            let address = format!("{}:{}", node.authority.host, node.authority.port);
            let opening = tokio::time::timeout(CONNECT_TIMEOUT, self.open(node));
            let Some(opened) = self.closing.run_until_cancelled(opening).await else { return };
            let error = match opened.unwrap_or_else(|_| Err(BusError::Unavailable("it does not answer".into()))) {
                Ok(session) => {
                    info!(%address, "connected to RabbitMQ");
                    pauses = backoff.build();
                    reported.clear();
                    self.serve(session).await
                }
                Err(error) => error,
            };
            self.current.send_modify(|current| *current = Err(error.clone()));
            if self.closing.is_cancelled() {
                return;
            }
            let previous_error = reported.insert(address.clone(), error.clone());
            if previous_error.as_ref() != Some(&error) {
                match error {
                    BusError::WrongType { .. } => error!("{error}"),
                    _ => info!(%address, "waiting for the broker. {error}"),
                }
            }
            self.closing.run_until_cancelled(tokio::time::sleep(pauses.next().unwrap_or(LONGEST_PAUSE))).await;
        }
    }

    async fn open(&self, node: &AMQPUri) -> Result<Arc<Session>, BusError> {
        let session = Session::open(node, self.settings.queue_type, self.names.clone()).await?;
        let queues: Vec<Queue> = self.queues.lock().values().cloned().collect();
        for queue in &queues {
            match session.declare(queue).await {
                Ok(_) => {}
                Err(error @ BusError::WrongType { .. }) => {
                    session.close().await;
                    return Err(error);
                }
                // One queue that someone has made differently should not keep all the others from working.
                Err(error) => warn!(queue = queue.name, "{error}"),
            }
        }
        Ok(session)
    }

    /// Makes the session the current one, and returns when it has ended.
    async fn serve(&self, session: Arc<Session>) -> BusError {
        self.current.send_modify(|current| *current = Ok(session.clone()));
        let can_move = self.settings.queue_type == QueueType::Quorum && self.settings.urls.len() > 1;
        tokio::select! {
            () = self.closing.cancelled() => {}
            () = session.ended.cancelled() => {}
            () = session.until_broken() => warn!("lost the connection to RabbitMQ"),
            () = majority::until_lost(&session), if can_move => warn!("this RabbitMQ node has lost touch with its cluster"),
        }
        session.close().await;
        Session::lost()
    }
}

/// The error never quotes the URL, which holds a password.
fn parse(url: &str, options: &AmqpOptions) -> Result<AMQPUri, String> {
    let mut uri: AMQPUri = url.trim().parse().map_err(|_| {
        "expected amqp://USER:PASSWORD@HOST:PORT, or amqps://…. A password with punctuation goes in WARREN_AMQP_PASSWORD"
    })?;
    if let Some(password) = &options.password {
        uri.authority.userinfo.password.clone_from(password);
    }
    if uri.vhost.is_empty() {
        // Strictly, a trailing slash names the empty virtual host, which nobody means.
        uri.vhost = "/".into();
    }
    uri.query.heartbeat.get_or_insert(HEARTBEAT_SECONDS);
    Ok(uri)
}
