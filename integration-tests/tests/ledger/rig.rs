//! Ledgers on an in-process bus, with a client of theirs and a direct connection to their database.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use serde_json::Value;
use sqlx::{AnyPool, AssertSqlSafe};
use tempfile::TempDir;
use warren_bus::MemoryBus;
use warren_events::time::{self, Millis};
use warren_events::{BlobId, Problem};
use warren_integration_tests::{eventually, new_postgres_database};
use warren_ledger::LedgerArgs;
use warren_messaging::{Client, EventWriter, ServiceContext, Timing, topology};
use warren_protocol::{
    Action, ChainId, EventQuery, GameId, GameManifest, GameQuery, GameRecord, GameSummary, Proposal, Update, Verdict,
};

use crate::updates::proposal;

pub const HOUR: Millis = 60 * 60 * 1_000;
pub const AN_HOUR: Duration = Duration::from_secs(60 * 60);
/// A service that nobody runs, so its turns stay in its queue.
pub const ABSENT: &str = "absent";

pub struct Rig {
    pub client: Client,
    url: String,
    pub database: AnyPool,
    /// One for each ledger that is running.
    ledgers: Vec<(ServiceContext, tokio::task::JoinHandle<()>)>,
    _folder: Option<TempDir>,
}

impl Rig {
    pub async fn on_sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::start(new_sqlite_database(&folder), Some(folder)).await
    }

    pub async fn on_postgres() -> Self {
        Self::start(new_postgres_database().await, None).await
    }

    /// With two ledgers on the one database.
    pub async fn start(url: String, folder: Option<TempDir>) -> Self {
        let often = Duration::from_millis(25);
        let timing = Timing { sweep: often, renewal: often, lease: AN_HOUR, overdue: AN_HOUR, ..Timing::default() };
        let client = Client::new(ServiceContext::new(Arc::new(MemoryBus::default())).with_timing(timing));
        let mut rig = Self { client, database: connect(&url).await, url, ledgers: Vec::new(), _folder: folder };
        rig.add_ledger(None).await;
        rig.add_ledger(None).await;
        rig
    }

    pub async fn add_ledger(&mut self, retention_days: Option<u16>) {
        let context = self.client.context().with_own_stop();
        let args = LedgerArgs { database_url: Some(self.url.clone()), max_running_games: 100, retention_days };
        let own_context = context.clone();
        let task = tokio::spawn(async move { warren_ledger::run(own_context, &args).await.unwrap() });
        self.ledgers.push((context, task));
        eventually("the ledger", async || self.client.ping().await.ok()).await;
    }

    pub async fn stop_ledgers(&mut self) {
        for (context, task) in self.ledgers.drain(..) {
            context.stop.cancel();
            task.await.unwrap();
        }
    }

    pub async fn propose(&self, game_id: GameId, proposal: Proposal) -> Result<Verdict, Problem> {
        self.client.change(game_id, Action::Append(proposal.into())).await
    }

    pub async fn create(&self, update: Update) -> GameRecord {
        accepted(self.propose(self.client.new_game_id(), proposal(None, update)).await)
    }

    pub async fn append(&self, game: &GameRecord, update: Update) -> GameRecord {
        accepted(self.propose(id(game), proposal(Some(game), update)).await)
    }

    pub async fn list(&self) -> Vec<GameSummary> {
        self.client
            .games(GameQuery { game: None, status: None, search: None, cursor: None, limit: 100 })
            .await
            .unwrap()
            .games
    }

    pub async fn events(&self, query: EventQuery) -> (Vec<Value>, Option<u64>) {
        let page = self.client.events(query).await.unwrap();
        (page.events.iter().map(|event| serde_json::from_str(event.get()).unwrap()).collect(), page.next)
    }

    pub async fn upload(&self, bytes: impl Into<Bytes>) -> BlobId {
        self.client.blobs().upload(bytes.into()).await.unwrap()
    }

    /// Empties the queue of the absent service, and gives the games whose turns were in it.
    pub async fn take_turns(&self) -> Vec<GameId> {
        let mut games = Vec::new();
        while let Some(delivery) = self.client.context().bus.take(&topology::turns(ABSENT, false).name).await.unwrap() {
            games.push(delivery.message.correlation_id.parse().unwrap());
            delivery.ack().await;
        }
        games
    }

    pub async fn data_of(&self, game: &GameRecord) -> String {
        let query = sqlx::query_scalar("SELECT data FROM games WHERE id = $1");
        query.bind(id(game).to_string()).fetch_one(&self.database).await.unwrap()
    }

    pub async fn set_data(&self, game: &GameRecord, data: &str) {
        let update = sqlx::query("UPDATE games SET data = $1 WHERE id = $2");
        update.bind(data.to_owned()).bind(id(game).to_string()).execute(&self.database).await.unwrap();
    }

    pub async fn make_games_three_days_old(&self) {
        let long_ago = time::now() - 72 * HOUR;
        self.sql(format!("UPDATE games SET created_at = {long_ago}, updated_at = {long_ago}")).await;
    }

    pub async fn upload_events(&self, manifest: &GameManifest, chain: &[Value]) -> ChainId {
        let mut writer = EventWriter::new(self.client.blobs());
        for event in chain {
            writer.write(event.clone()).await.unwrap();
        }
        writer.finish(manifest).await.unwrap()
    }

    /// `rows` is a table, with or without a `WHERE`.
    pub async fn count(&self, rows: &str) -> i64 {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {rows}")));
        query.fetch_one(&self.database).await.unwrap()
    }

    pub async fn wait_for_count(&self, rows: &str, expected: i64) {
        eventually(&format!("{expected} of {rows}"), async || (self.count(rows).await == expected).then_some(())).await;
    }

    pub async fn sql(&self, statement: String) {
        sqlx::query(AssertSqlSafe(statement)).execute(&self.database).await.unwrap();
    }
}

pub async fn connect(url: &str) -> AnyPool {
    sqlx::any::install_default_drivers();
    AnyPool::connect(url).await.unwrap()
}

/// The URL of a new, empty file.
pub fn new_sqlite_database(folder: &TempDir) -> String {
    let path = folder.path().join("warren.db");
    std::fs::write(&path, "").unwrap();
    format!("sqlite://{}", path.display())
}

pub fn id(game: &GameRecord) -> GameId {
    game.summary.game_id
}

pub fn accepted(verdict: Result<Verdict, Problem>) -> GameRecord {
    match verdict {
        Ok(Verdict::Accepted(record)) => *record,
        refused => panic!("{refused:?}"),
    }
}
