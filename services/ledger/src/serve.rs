//! Opens the database and runs the ledger's tasks, starting again if the database is lost.

use std::sync::Arc;

use anyhow::{Context, bail};
use tokio::sync::mpsc;
use tracing::{info, warn};
use warren_messaging::{Profile, ServiceContext, topology};

use crate::ledger::Ledger;
use crate::store::{Location, Store};
use crate::{LedgerArgs, announcer, cleanup, requests, sweep, writer};

/// Serves until the service is stopped.
pub async fn run(context: ServiceContext, args: &LedgerArgs) -> anyhow::Result<()> {
    let is_throw_away = context.profile == Profile::Test && args.database_url.is_none();
    let scratch_folder = is_throw_away.then(tempfile::tempdir).transpose()?;
    let location = match (&args.database_url, &scratch_folder) {
        (Some(url), _) => url.parse().context("WARREN_DATABASE_URL is not valid")?,
        (None, Some(folder)) => Location::Sqlite(folder.path().join("warren.db")),
        (None, None) => Location::in_data_folder()?,
    };
    let mut has_served = false;
    loop {
        let store = match context.host.threads.wait_for_database(Store::open(&location, &context.host.clock)).await {
            Ok(store) => store,
            // Wait for a database server, as every service waits for the broker.
            Err(error) if has_served || location.may_come_up(&error) => {
                if context.set_readiness_error(Some(format!("waiting for the database: {error}"))) {
                    warn!(database = %location, "waiting for the database: {error}");
                }
                if context.wait_to_retry().await {
                    continue;
                }
                return Ok(());
            }
            Err(error) => bail!("cannot open the database {location}: {error}"),
        };
        context.set_readiness_error(None);
        info!(service = "ledger", database = %location, "started");
        has_served = true;
        tokio::select! {
            biased;
            outcome = serve(context.clone(), store.clone(), args) => return outcome,
            // Dropping the work in hand is no worse than a crash, and its messages go back to their queues.
            Err(error) = store.until_connection_fails() => {
                context.set_readiness_error(Some(format!("lost the database: {error}")));
                warn!(database = %location, "lost the database: {error}");
            }
        }
    }
}

async fn serve(context: ServiceContext, store: Store, args: &LedgerArgs) -> anyhow::Result<()> {
    let (announcer, announcements) = mpsc::unbounded_channel();
    let announcing = tokio::spawn(announcer::run(context.clone(), store.clock.clone(), announcements));
    let ledger = Arc::new(Ledger::new(context.clone(), store.clone(), args.clone(), announcer));
    context.bus.declare(&topology::dead_letters()).await.ok();
    tokio::join!(writer::run(&ledger), requests::run(&ledger), sweep::run(&ledger), cleanup::run(&ledger));
    // The announcer ends when the ledger, which holds its sender, is gone.
    drop(ledger);
    announcing.await?;
    context.host.threads.wait_for_database(store.close()).await;
    Ok(())
}
