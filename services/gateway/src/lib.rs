//! The gateway turns a request into a command or a query for the service that owns the game. It holds no rules and no
//! state, so any number of gateways can serve the same games.

mod access;
mod failure;
mod feed;
mod follow;
mod gateway;
mod input;
mod listen;
mod page;
mod routes;

use std::sync::Arc;

use axum::serve::ListenerExt;
use clap::Args;
use futures::future::try_join_all;
use tracing::info;
use warren_service::Node;

use crate::gateway::Gateway;
pub use crate::listen::Listeners;

#[derive(Args, Clone)]
pub struct GatewayArgs {
    /// Addresses to serve on, with commas between [default: 8080 on loopback, and 10001 and 10002 when free]
    #[arg(long, env = "WARREN_LISTEN", value_delimiter = ',', value_name = "ADDRESSES")]
    pub listen: Vec<String>,
    #[command(flatten)]
    pub access: access::AccessArgs,
    /// The largest request body
    #[arg(long, env = "WARREN_MAX_BODY_MB", default_value_t = 512, value_name = "MIB")]
    pub max_body_mb: u32,
    /// How many event streams may be open at once
    #[arg(long, env = "WARREN_MAX_VIEWERS", default_value_t = 1_000, value_name = "VIEWERS")]
    pub max_viewers: usize,
    /// How long a service may work on one command or query
    #[arg(long, env = "WARREN_REQUEST_SECONDS", default_value_t = 60, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=600))]
    pub request_seconds: u16,
    /// The address of the RabbitMQ UI, for the web page to link to
    #[arg(long, env = "WARREN_BROKER_UI", value_name = "URL")]
    pub broker_ui: Option<url::Url>,
    /// What to print once every game can be played [default: the address to open]
    #[arg(long, env = "WARREN_WELCOME", value_name = "TEXT")]
    pub welcome: Option<String>,
}

/// Serves until the node is stopped.
pub async fn run(node: Node, listeners: Listeners, args: &GatewayArgs) -> anyhow::Result<()> {
    let gateway = Arc::new(Gateway::new(node.clone(), args.clone()).await);
    let router = routes::router(gateway.clone())?;
    let welcome = args.welcome.clone().unwrap_or_else(|| format!("Warren is ready at {}", listeners.first_url()));
    tokio::spawn(async move {
        while routes::system::readiness(&gateway).await.is_err() {
            if !gateway.client.node.pause().await {
                return;
            }
        }
        welcome.lines().for_each(|line| info!("{line}"));
    });
    let servers = listeners.into_iter().map(|listener| {
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        axum::serve(listener, router.clone()).with_graceful_shutdown(node.stop.clone().cancelled_owned()).into_future()
    });
    try_join_all(servers).await?;
    Ok(())
}
