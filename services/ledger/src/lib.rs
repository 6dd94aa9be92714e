//! The ledger accepts "this comes after event N" only while N is the head, records it, and publishes it to whoever is
//! next. It knows no game's rules, and keeps nothing that matters outside its database.

mod announcer;
mod batch;
mod game_row;
mod import;
mod requests;
mod store;
mod sweep;
mod writer;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use anyhow::Context;
use clap::Args;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tracing::{info, warn};
use warren_events::time::Millis;
use warren_service::{Node, Profile, topology};

use crate::game_row::Announcement;
use crate::store::{Location, Store};

#[derive(Args, Clone)]
pub struct LedgerArgs {
    /// sqlite://PATH or postgres://… [default: warren.db in your data folder]
    #[arg(long, env = "WARREN_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,
    /// While this many games are running, no more can start
    #[arg(long, env = "WARREN_MAX_RUNNING_GAMES", default_value_t = 10_000, value_name = "GAMES")]
    pub max_running_games: u64,
    /// Delete games that have not run for this long [default: keep them]
    #[arg(long, env = "WARREN_RETENTION_DAYS", value_name = "DAYS", value_parser = clap::value_parser!(u16).range(1..))]
    pub retention_days: Option<u16>,
}

struct Ledger {
    node: Node,
    store: Store,
    args: LedgerArgs,
    /// Counted by each sweep and raised by each start in between, so that a commit need not count.
    running: AtomicU64,
    /// For each queue, when the latest turn that a worker took from it had been sent. A hint for the sweep.
    taken_up_to: Mutex<HashMap<String, Millis>>,
    announcer: mpsc::UnboundedSender<Announcement>,
}

/// Serves until the node is stopped.
pub async fn run(node: Node, args: &LedgerArgs) -> anyhow::Result<()> {
    let scratch = (node.profile == Profile::Test && args.database_url.is_none()).then(tempfile::tempdir).transpose()?;
    let location = match (&args.database_url, &scratch) {
        (Some(url), _) => url.parse().context("WARREN_DATABASE_URL is not valid")?,
        (None, Some(folder)) => Location::Sqlite(folder.path().join("warren.db")),
        (None, None) => Location::in_data_folder()?,
    };
    let mut has_served = false;
    while let Some(store) = open(&node, &location, has_served).await? {
        info!(service = "ledger", database = %location, "started");
        has_served = true;
        tokio::select! {
            outcome = serve(node.clone(), store.clone(), args) => return outcome,
            // Dropping the work in hand is no worse than a crash, and its messages go back to their queues.
            Err(error) = store.watch() => {
                node.set_trouble(Some(format!("lost the database: {error}")));
                warn!(database = %location, "lost the database: {error}");
            }
        }
    }
    Ok(())
}

async fn serve(node: Node, store: Store, args: &LedgerArgs) -> anyhow::Result<()> {
    let (announcer, announcements) = mpsc::unbounded_channel();
    let announcing = tokio::spawn(announcer::run(node.clone(), store.clock.clone(), announcements));
    let (running, taken_up_to) = Default::default();
    let ledger = Arc::new(Ledger { node, store: store.clone(), args: args.clone(), running, taken_up_to, announcer });
    ledger.node.bus.declare(&topology::dead_letters()).await.ok();
    tokio::join!(writer::run(&ledger), requests::run(&ledger), sweep::run(&ledger));
    drop(ledger);
    announcing.await?;
    store.close().await;
    Ok(())
}

/// Waits for a database server, as every service waits for the broker. `None` if stopped first.
async fn open(node: &Node, location: &Location, has_served: bool) -> anyhow::Result<Option<Store>> {
    loop {
        match Store::open(location).await {
            Ok(store) => {
                node.set_trouble(None);
                return Ok(Some(store));
            }
            Err(error) if has_served || location.may_come_up(&error) => {
                if node.set_trouble(Some(format!("waiting for the database: {error}"))) {
                    warn!(database = %location, "waiting for the database: {error}");
                }
                if !node.pause().await {
                    return Ok(None);
                }
            }
            Err(error) => anyhow::bail!("cannot open the database {location}: {error}"),
        }
    }
}
