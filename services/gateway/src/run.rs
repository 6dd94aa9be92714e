//! Puts the gateway together and runs it.

use std::sync::Arc;

use tracing::info;
use warren_messaging::ServiceContext;

use crate::args::GatewayArgs;
use crate::gateway::Gateway;
use crate::listen::Listeners;
use crate::router::router;
use crate::{inbox, server, system};

/// Serves until the context is stopped.
pub async fn run(context: ServiceContext, listeners: Listeners, args: &GatewayArgs) -> anyhow::Result<()> {
    let gateway = Arc::new(Gateway::new(context.clone(), args.clone()).await);
    let router = router(gateway.clone())?;
    let welcome = args.welcome.clone().unwrap_or_else(|| format!("Warren is ready at {}", listeners.first_url()));
    tokio::spawn(log_when_ready(gateway.clone(), welcome));
    let inboxes = tokio::spawn(inbox::serve(gateway));
    server::serve(listeners, router, args.access.max_connections, context.stop).await;
    Ok(inboxes.await?)
}

async fn log_when_ready(gateway: Arc<Gateway>, welcome: String) {
    while system::check_readiness(&gateway.client).await.is_err() {
        if !gateway.context().wait_to_retry().await {
            return;
        }
    }
    for line in welcome.lines() {
        info!("{line}");
    }
}
