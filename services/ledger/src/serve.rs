//! Opens the database and runs the ledger's tasks, starting again if the database is lost.

use std::env::VarError;
use std::sync::Arc;

use anyhow::{Context, bail};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use tracing::{info, warn};
use warren_messaging::{Profile, ServiceContext, topology};

use crate::ledger::Ledger;
use crate::outbox::Outbox;
use crate::store::{Location, Store};
use crate::{LedgerArgs, announcer, backlog_sweep, cleanup, requests, sweep, writer};

/// Serves until the service is stopped.
pub async fn run(context: ServiceContext, args: &LedgerArgs) -> anyhow::Result<()> {
    let is_throw_away = context.profile == Profile::Test && args.database_url.is_none();
    let scratch_folder = is_throw_away.then(tempfile::tempdir).transpose()?;
    let location = match (&args.database_url, &scratch_folder) {
        (Some(url), _) => url.parse().context("WARREN_DATABASE_URL is not valid")?,
        (None, Some(folder)) => Location::Sqlite(folder.path().join("warren.db")),
        (None, None) => Location::in_data_folder()?,
    };
    let location = location.with_password(database_password()?);
    context.set_readiness_error(Some("opening the database".into()));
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

/// Not a field of [`LedgerArgs`], since programs build that with a struct literal.
fn database_password() -> anyhow::Result<Option<String>> {
    match std::env::var("WARREN_DATABASE_PASSWORD") {
        Ok(password) => Ok(Some(password).filter(|password| !password.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        // The error itself would show the password.
        Err(VarError::NotUnicode(_)) => bail!("WARREN_DATABASE_PASSWORD is not UTF-8 text"),
    }
}

async fn serve(context: ServiceContext, store: Store, args: &LedgerArgs) -> anyhow::Result<()> {
    let outbox = Arc::new(Mutex::new(Outbox::default()));
    let (announcer, announcements) = mpsc::unbounded_channel();
    let announcing = announcer::run(context.clone(), store.clone(), outbox.clone(), announcements);
    let announcing = AbortOnDropHandle::new(tokio::spawn(announcing));
    let ledger = Arc::new(Ledger::new(context.clone(), store.clone(), args.clone(), outbox.clone(), announcer));
    context.bus.declare(&topology::dead_letters()).await.ok();
    tokio::join!(
        writer::run(&ledger),
        requests::run(&ledger),
        sweep::run(&ledger),
        backlog_sweep::run(&ledger),
        cleanup::run(&ledger)
    );
    // The announcer ends when the ledger, which holds its sender, is gone.
    drop(ledger);
    announcing.await?;
    let marks = outbox.lock().all_marks();
    let threads = &context.host.threads;
    if let Err(error) = threads.wait_for_database(store.save_marks(&marks)).await {
        warn!(service = "ledger", "the latest events will be published again, since the database failed: {error}");
    }
    threads.wait_for_database(store.close()).await;
    Ok(())
}
