//! What all the handlers share.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use bytes::Bytes;
use tokio::sync::Semaphore;
use utoipa_axum::router::OpenApiRouter;
use warren_events::time::Millis;
use warren_events::{Payload, Problem};
use warren_host::Host;
use warren_messaging::{Client, ServiceContext};

use crate::admission::Admission;
use crate::args::GatewayArgs;
use crate::feed::Feed;

pub type GatewayState = State<Arc<Gateway>>;
pub type Routes = OpenApiRouter<Arc<Gateway>>;

pub struct Gateway {
    pub args: GatewayArgs,
    pub client: Client,
    pub admission: Admission,
    /// For event streams.
    pub events: Arc<Feed>,
    /// For requests that wait until a game is no longer running.
    pub stopped_games: Arc<Feed>,
    /// One permit for each open event stream.
    pub viewers: Arc<Semaphore>,
}

impl Gateway {
    pub async fn new(context: ServiceContext, args: GatewayArgs) -> Self {
        Self {
            admission: Admission::new(),
            events: Feed::of_events(&context),
            stopped_games: Feed::of_stopped_games(&context).await,
            client: Client::new(context),
            viewers: Arc::new(Semaphore::new(args.max_viewers.min(Semaphore::MAX_PERMITS))),
            args,
        }
    }

    pub fn context(&self) -> &ServiceContext {
        self.client.context()
    }

    pub fn host(&self) -> &Host {
        &self.context().host
    }

    /// A request's file, in the form in which it travels to a service.
    pub async fn pack(&self, file: Option<Bytes>) -> Result<Option<Payload>, Problem> {
        match file {
            Some(bytes) => Ok(Some(self.client.blobs().pack(bytes).await?)),
            None => Ok(None),
        }
    }

    /// How long a service may work on one command or query.
    pub fn request_time(&self) -> Duration {
        Duration::from_secs(self.args.request_seconds.into())
    }

    /// For a command or query that is sent now.
    pub fn deadline(&self) -> Millis {
        self.host().clock.after(self.request_time())
    }
}
