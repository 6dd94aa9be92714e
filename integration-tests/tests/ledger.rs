//! The ledger and its store, through its queues, on SQLite and on PostgreSQL alike.
//!
//! No lease or timer runs out by itself here. A test that needs time to pass moves the times in the database instead.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::future::join_all;
use serde_json::{Value, json};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, AssertSqlSafe, SqlSafeStr};
use tempfile::TempDir;
use uuid::Uuid;
use warren_api::classic::DEFAULT_GAME;
use warren_bus::{MemoryBus, Queue};
use warren_events::time::{self, Millis};
use warren_events::{Arrival, BlobId, Draft, IdempotencyKey, Problem, ProblemKind, Status};
use warren_host::Purpose;
use warren_integration_tests::{Api, Warren, check_chain, eventually, new_postgres_database, repository};
use warren_ledger::LedgerArgs;
use warren_messaging::{Client, EventWriter, ServiceContext, Timing, topology};
use warren_protocol::{
    Action, ChainId, Cursor, Due, EventQuery, GameId, GameManifest, GameQuery, GameRecord, GameSummary, Next, NextTurn,
    Proposal, Receipt, Ticket, Update, Verdict,
};

const HOUR: Millis = 60 * 60 * 1_000;
const AN_HOUR: Duration = Duration::from_secs(60 * 60);
/// A service that nobody runs, so its turns stay in its queue.
const ABSENT: &str = "absent";

macro_rules! on_both {
    ($($test:ident,)*) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test(super::Rig::on_sqlite().await).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL: run ./scripts/test"]
            async fn postgres() {
                super::$test(super::Rig::on_postgres().await).await;
            }
        }
    )*};
}

on_both!(
    of_many_proposals_for_one_head_one_is_taken,
    a_command_applies_once_and_never_late,
    games_are_listed_and_events_paged,
    a_turn_that_proposes_nonsense_fails_its_game,
    of_many_writers_of_one_cursor_one_wins,
    a_blob_lasts_while_a_game_keeps_it,
    a_released_blob_lingers_for_readers_and_longer_for_an_export,
    a_deleted_game_leaves_nothing_behind_however_large,
    cleaning_takes_stale_uploads_and_with_retention_old_games,
    retention_spares_a_pinned_game,
    a_damaged_row_is_listed_as_failed_and_can_be_deleted,
    a_damaged_row_stops_neither_a_start_nor_a_sweep_nor_a_commit,
    a_row_that_is_behind_its_events_fails_only_its_own_game,
    turns_are_sent_again_when_the_clock_has_been_set_back,
    an_import_is_unseen_until_it_is_whole,
    an_abandoned_import_is_cleaned_up,
    a_manifest_past_its_bounds_is_refused,
    a_backlog_is_announced_in_order_under_the_keys_of_its_statuses,
    a_game_that_is_deleted_with_a_backlog_is_announced_to_its_end,
    a_backlog_outlives_damage_and_an_import_whose_own_events_are_not_announced,
    a_ledger_that_stops_saves_its_marks,
);

struct Rig {
    client: Client,
    url: String,
    database: AnyPool,
    /// One for each ledger that is running.
    ledgers: Vec<(ServiceContext, tokio::task::JoinHandle<()>)>,
    _folder: Option<TempDir>,
}

async fn connect(url: &str) -> AnyPool {
    sqlx::any::install_default_drivers();
    AnyPool::connect(url).await.unwrap()
}

/// The URL of a new, empty file.
fn new_sqlite_database(folder: &TempDir) -> String {
    let path = folder.path().join("warren.db");
    std::fs::write(&path, "").unwrap();
    format!("sqlite://{}", path.display())
}

impl Rig {
    async fn on_sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::start(new_sqlite_database(&folder), Some(folder)).await
    }

    async fn on_postgres() -> Self {
        Self::start(new_postgres_database().await, None).await
    }

    /// With two ledgers on the one database.
    async fn start(url: String, folder: Option<TempDir>) -> Self {
        let often = Duration::from_millis(25);
        let timing = Timing { sweep: often, renewal: often, lease: AN_HOUR, overdue: AN_HOUR, ..Timing::default() };
        let client = Client::new(ServiceContext::new(Arc::new(MemoryBus::default())).with_timing(timing));
        let mut rig = Self { client, database: connect(&url).await, url, ledgers: Vec::new(), _folder: folder };
        rig.add_ledger(None).await;
        rig.add_ledger(None).await;
        rig
    }

    async fn add_ledger(&mut self, retention_days: Option<u16>) {
        let context = self.client.context().with_own_stop();
        let args = LedgerArgs { database_url: Some(self.url.clone()), max_running_games: 100, retention_days };
        let own_context = context.clone();
        let task = tokio::spawn(async move { warren_ledger::run(own_context, &args).await.unwrap() });
        self.ledgers.push((context, task));
        eventually("the ledger", async || self.client.ping().await.ok()).await;
    }

    async fn stop_ledgers(&mut self) {
        for (context, task) in self.ledgers.drain(..) {
            context.stop.cancel();
            task.await.unwrap();
        }
    }

    async fn propose(&self, game_id: GameId, proposal: Proposal) -> Result<Verdict, Problem> {
        self.client.change(game_id, Action::Append(proposal.into())).await
    }

    async fn create(&self, update: Update) -> GameRecord {
        accepted(self.propose(self.client.new_game_id(), proposal(None, update)).await)
    }

    async fn append(&self, game: &GameRecord, update: Update) -> GameRecord {
        accepted(self.propose(id(game), proposal(Some(game), update)).await)
    }

    async fn list(&self) -> Vec<GameSummary> {
        self.client
            .games(GameQuery { game: None, status: None, search: None, cursor: None, limit: 100 })
            .await
            .unwrap()
            .games
    }

    async fn events(&self, query: EventQuery) -> (Vec<Value>, Option<u64>) {
        let page = self.client.events(query).await.unwrap();
        (page.events.iter().map(|event| serde_json::from_str(event.get()).unwrap()).collect(), page.next)
    }

    async fn upload(&self, bytes: impl Into<Bytes>) -> BlobId {
        self.client.blobs().upload(bytes.into()).await.unwrap()
    }

    /// Empties the queue of the absent service, and gives the games whose turns were in it.
    async fn take_turns(&self) -> Vec<GameId> {
        let mut games = Vec::new();
        while let Some(delivery) = self.client.context().bus.take(&topology::turns(ABSENT, false).name).await.unwrap() {
            games.push(delivery.message.correlation_id.parse().unwrap());
            delivery.ack().await;
        }
        games
    }

    async fn wait_for_turns_of(&self, games: &[&GameRecord]) {
        let mut seen = Vec::new();
        let all_have_come = async || {
            seen.extend(self.take_turns().await);
            games.iter().all(|game| seen.contains(&id(game))).then_some(())
        };
        eventually("the turns", all_have_come).await;
    }

    /// Moves the times of a running game's turn, which is what moving the clock the other way would do.
    async fn move_timer(&self, game: &GameRecord, by: Millis) {
        let mut row: Value = serde_json::from_str(&self.data_of(game).await).unwrap();
        let state = row["schedule"]["state"].as_object_mut().unwrap().values_mut().next().unwrap();
        for path in ["/dueAt", "/timer/setAt", "/timer/overdueAt"] {
            let time = state.pointer_mut(path).unwrap();
            *time = (time.as_i64().unwrap() + by).into();
        }
        let update = sqlx::query(
            "UPDATE games SET data = $1, sent_at = sent_at + $2, sweep_at = sweep_at + $2, \
             scheduled_at = scheduled_at + $2 WHERE id = $3",
        );
        update.bind(row.to_string()).bind(by).bind(id(game).to_string()).execute(&self.database).await.unwrap();
    }

    async fn data_of(&self, game: &GameRecord) -> String {
        let query = sqlx::query_scalar("SELECT data FROM games WHERE id = $1");
        query.bind(id(game).to_string()).fetch_one(&self.database).await.unwrap()
    }

    async fn set_data(&self, game: &GameRecord, data: &str) {
        let update = sqlx::query("UPDATE games SET data = $1 WHERE id = $2");
        update.bind(data.to_owned()).bind(id(game).to_string()).execute(&self.database).await.unwrap();
    }

    async fn make_games_three_days_old(&self) {
        let long_ago = time::now() - 72 * HOUR;
        self.sql(format!("UPDATE games SET created_at = {long_ago}, updated_at = {long_ago}")).await;
    }

    /// Gives a finished game's manifest and events, and deletes it.
    async fn move_out(&self) -> (GameManifest, Vec<Value>) {
        let game = self.create(events(&["A", "B", "C"], Next::Finish)).await;
        let manifest = self.client.manifest(id(&game), Duration::ZERO).await.unwrap();
        let (chain, _) = self.events(EventQuery::new(id(&game), 0, 100)).await;
        self.client.change(id(&game), Action::Delete).await.unwrap();
        self.wait_for_count("events", 0).await;
        self.wait_for_count("loose_chains", 0).await;
        (manifest, chain)
    }

    async fn upload_events(&self, manifest: &GameManifest, chain: &[Value]) -> ChainId {
        let mut writer = EventWriter::new(self.client.blobs());
        for event in chain {
            writer.write(event.clone()).await.unwrap();
        }
        writer.finish(manifest).await.unwrap()
    }

    /// Starts a subscriber afresh.
    async fn subscribe(&self) {
        let bus = &self.client.context().bus;
        bus.declare(&Queue { topic: Some("#".into()), ..Queue::named("all") }).await.unwrap();
        bus.purge("all").await.unwrap();
    }

    /// The types of the messages that the subscriber gets of a game, without repeats, once all has been announced.
    async fn announced(&self, game: &GameRecord) -> Vec<String> {
        self.wait_for_count("games WHERE announced < recorded", 0).await;
        self.wait_for_count("dropped_backlogs", 0).await;
        let mut bodies = HashSet::new();
        let mut types = Vec::new();
        while let Some(delivery) = self.client.context().bus.take("all").await.unwrap() {
            let message = &delivery.message;
            if message.correlation_id == id(game).to_string() && bodies.insert(message.body.clone()) {
                types.push(message.kind.clone());
            }
            delivery.ack().await;
        }
        types
    }

    /// Leaves no ledger running, and the database as if the broker had never confirmed anything.
    async fn lose_announcements(&mut self) {
        self.stop_ledgers().await;
        self.sql("UPDATE games SET announced = 0".into()).await;
        self.subscribe().await;
    }

    async fn count(&self, rows: &str) -> i64 {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {rows}")));
        query.fetch_one(&self.database).await.unwrap()
    }

    async fn wait_for_count(&self, rows: &str, expected: i64) {
        eventually(&format!("{expected} of {rows}"), async || (self.count(rows).await == expected).then_some(())).await;
    }

    async fn sql(&self, statement: String) {
        sqlx::query(AssertSqlSafe(statement)).execute(&self.database).await.unwrap();
    }
}

fn id(game: &GameRecord) -> GameId {
    game.summary.game_id
}

fn accepted(verdict: Result<Verdict, Problem>) -> GameRecord {
    match verdict {
        Ok(Verdict::Accepted(record)) => *record,
        refused => panic!("{refused:?}"),
    }
}

fn proposal(after: Option<&GameRecord>, update: Update) -> Proposal {
    Proposal { game: "test".into(), after: after.map(GameRecord::head), command: None, update, pin: false }
}

fn events(types: &[&str], next: Next) -> Update {
    let events = types.iter().map(|kind| Draft::of(&json!({"type": kind, "text": "it's \u{0} 東京"}))).collect();
    Update {
        name: None,
        events,
        state: json!({}),
        settings: None,
        result: None,
        progress: None,
        next,
        keep: vec![],
        release: vec![],
    }
}

fn one_move() -> Update {
    events(&["MOVE"], Next::Wait)
}

fn move_and_turn_of(service: &str) -> Update {
    events(&["MOVE"], Next::Turn(NextTurn::of(service)))
}

fn bytes_of_length(length: u32) -> Bytes {
    (0..length).map(|index| (index % 251) as u8).collect()
}

async fn of_many_proposals_for_one_head_one_is_taken(rig: Rig) {
    let game_id = rig.client.new_game_id();
    let mut head = None;
    for _ in 0..10 {
        let mut verdicts = join_all((0..20).map(|_| rig.propose(game_id, proposal(head.as_ref(), one_move())))).await;
        verdicts.retain(|verdict| !matches!(verdict, Ok(Verdict::Stale)));
        assert_eq!(verdicts.len(), 1, "{verdicts:?}");
        head = verdicts.pop().map(accepted);
    }
    let (chain, _) = rig.events(EventQuery::new(game_id, 0, 100)).await;
    check_chain(&chain);
    assert_eq!(chain.len(), 10);

    // The tombstone keeps a redelivered opening from bringing the game back.
    rig.client.change(game_id, Action::Delete).await.unwrap();
    assert!(matches!(rig.propose(game_id, proposal(None, one_move())).await, Ok(Verdict::Deleted)));
    rig.wait_for_count("events", 0).await;
}

async fn a_command_applies_once_and_never_late(rig: Rig) {
    let game_id = id(&rig.create(one_move()).await);
    let command = async |receipt: &Receipt| {
        let head = rig.client.game(game_id).await.unwrap();
        rig.propose(game_id, Proposal { command: Some(receipt.clone()), ..proposal(Some(&head), one_move()) }).await
    };
    let in_time = rig.client.new_receipt(time::now() + HOUR);
    accepted(command(&in_time).await);
    accepted(command(&in_time).await);
    let late = rig.client.new_receipt(time::now() - HOUR);
    assert_eq!(command(&late).await.unwrap_err().kind, ProblemKind::Interrupted);
    assert_eq!(rig.count("events").await, 2);
}

async fn a_turn_that_proposes_nonsense_fails_its_game(rig: Rig) {
    let running = rig.create(move_and_turn_of(ABSENT)).await;
    let failed = rig.append(&running, move_and_turn_of("no.#.word")).await.summary;
    assert_eq!(failed.status, Status::Failed);
    assert!(failed.reason.unwrap().contains("lower-case letters"));
}

async fn games_are_listed_and_events_paged(rig: Rig) {
    let long = rig.create(events(&[["A", "B", "B"]; 50].concat(), Next::Finish)).await;
    let (page, next) = rig.events(EventQuery { except: Some("B".into()), ..EventQuery::new(id(&long), 4, 2) }).await;
    assert_eq!(page.iter().map(|event| event["sequence"].clone()).collect::<Value>(), json!([6, 9]));
    assert_eq!(next, Some(12));
    assert_eq!(rig.events(EventQuery::new(id(&long), 148, 2)).await.1, None);

    join_all((0..7).map(|_| rig.create(one_move()))).await;
    let mut listed = Vec::new();
    let mut cursor = None;
    for _ in 0..3 {
        let query =
            GameQuery { game: Some("test".into()), status: Some(Status::Waiting), search: None, cursor, limit: 3 };
        let page = rig.client.games(query).await.unwrap();
        listed.extend(page.games.into_iter().map(|game| (game.created, game.game_id)));
        cursor = page.next;
    }
    assert_eq!((listed.len(), cursor), (7, None));
    assert!(listed.is_sorted_by(|newer, older| newer > older));
}

async fn of_many_writers_of_one_cursor_one_wins(rig: Rig) {
    assert!(rig.client.cursor("reader").await.unwrap().is_none());
    for version in 1..=3 {
        let write = |writer: usize| rig.client.put_cursor("reader", Cursor { version, value: json!(writer) });
        let outcomes = join_all((0..8).map(write)).await;
        let winners: Vec<usize> = (0..8).filter(|&writer| *outcomes[writer].as_ref().unwrap()).collect();
        let stored = rig.client.cursor("reader").await.unwrap().unwrap();
        assert_eq!((stored.version, json!([stored.value])), (version, json!(winners)));
    }
}

async fn a_blob_lasts_while_a_game_keeps_it(rig: Rig) {
    let bytes = bytes_of_length(2_500_000);
    let blob = BlobId::of(&bytes);
    let one = rig.create(Update { keep: vec![rig.upload(bytes.clone()).await], ..one_move() }).await;
    let other = rig.create(Update { keep: vec![rig.upload(bytes.clone()).await], ..one_move() }).await;
    assert_eq!(rig.count("blob_chunks").await, 3);

    rig.append(&one, Update { release: vec![blob.clone()], ..one_move() }).await;
    assert_eq!(rig.client.blobs().load(&blob, Purpose::Request).await.unwrap(), bytes);
    rig.client.change(id(&other), Action::Delete).await.unwrap();
    assert_eq!((rig.count("blobs").await, rig.count("blob_chunks").await), (0, 0));

    let keeps_what_is_gone = proposal(None, Update { keep: vec![blob], ..one_move() });
    let refusal = rig.propose(rig.client.new_game_id(), keeps_what_is_gone).await.unwrap_err();
    assert!(refusal.detail.contains("no longer there"));
}

async fn a_released_blob_lingers_for_readers_and_longer_for_an_export(rig: Rig) {
    let is_there = async |blob| rig.client.blobs().download(blob).await.is_ok();
    let pass_hours =
        |hours: Millis| rig.sql(format!("UPDATE blobs SET needed_until = needed_until - {}", hours * HOUR));
    let exported = rig.upload("exported").await;
    let read = rig.upload("read").await;
    let game = rig.create(Update { keep: vec![exported.clone()], ..move_and_turn_of(ABSENT) }).await;
    rig.client.manifest(id(&game), 10 * AN_HOUR).await.unwrap();
    let game =
        rig.append(&game, Update { keep: vec![read.clone()], release: vec![exported.clone()], ..one_move() }).await;
    rig.append(&game, Update { release: vec![read.clone()], ..one_move() }).await;

    // When this upload has gone, a cleanup has had its chance to take the others.
    let forgotten = rig.upload("forgotten").await;
    rig.sql(format!("UPDATE blobs SET offered_at = 0 WHERE id = '{forgotten}'")).await;
    rig.wait_for_count("blobs", 2).await;
    assert!(is_there(&read).await);

    pass_hours(5).await;
    rig.wait_for_count("blobs", 1).await;
    assert!(is_there(&exported).await);
    pass_hours(6).await;
    rig.wait_for_count("blobs", 0).await;
}

async fn a_deleted_game_leaves_nothing_behind_however_large(rig: Rig) {
    let keep = vec![rig.upload(bytes_of_length(5_500_000)).await];
    let game = rig.create(Update { keep, ..events(&["MOVE"; 2_100], Next::Finish) }).await;
    rig.create(one_move()).await;

    rig.client.change(id(&game), Action::Delete).await.unwrap();
    assert_eq!(rig.client.game(id(&game)).await.unwrap_err().kind, ProblemKind::NotFound);
    for table in ["blobs", "blob_chunks", "game_blobs", "loose_chains"] {
        rig.wait_for_count(table, 0).await;
    }
    assert_eq!(rig.count("events").await, 1);
}

async fn cleaning_takes_stale_uploads_and_with_retention_old_games(mut rig: Rig) {
    let kept = rig.upload("kept").await;
    rig.upload("forgotten").await;
    rig.create(events(&["MOVE"], Next::Finish)).await;
    let running = rig.create(Update { keep: vec![kept], ..move_and_turn_of(ABSENT) }).await;
    rig.make_games_three_days_old().await;
    rig.sql("UPDATE blobs SET offered_at = 0".into()).await;
    rig.upload("fresh").await;
    rig.create(events(&["MOVE"], Next::Finish)).await;

    rig.wait_for_count("blobs", 2).await;
    assert_eq!(rig.count("events").await, 3);
    // A ledger applies its retention as it starts.
    rig.add_ledger(Some(2)).await;
    rig.wait_for_count("events", 2).await;
    rig.client.game(id(&running)).await.unwrap();
}

async fn retention_spares_a_pinned_game(mut rig: Rig) {
    let pinned = Proposal { pin: true, ..proposal(None, one_move()) };
    let pinned = accepted(rig.propose(rig.client.new_game_id(), pinned).await);
    // A later change that says nothing of the pin leaves it in place.
    let pinned = rig.append(&pinned, one_move()).await;
    rig.create(one_move()).await;
    let damaged = rig.create(one_move()).await;
    rig.set_data(&damaged, "{").await;
    rig.make_games_three_days_old().await;

    rig.add_ledger(Some(2)).await;
    rig.wait_for_count("games WHERE status = 'deleted'", 2).await;
    assert_eq!(rig.list().await, [pinned.summary]);
}

async fn a_damaged_row_is_listed_as_failed_and_can_be_deleted(rig: Rig) {
    let healthy = rig.create(one_move()).await;
    let row_of_another_game = rig.data_of(&healthy).await;
    for data in ["", "{\"head\":", "{}", "null", &"[".repeat(1_000), &row_of_another_game] {
        let game = rig.create(Update { keep: vec![rig.upload("board").await], ..one_move() }).await;
        rig.set_data(&game, data).await;

        let listed = rig.list().await;
        assert_eq!(listed.len(), 2);
        assert!(listed.contains(&healthy.summary));
        let damaged = listed.into_iter().find(|summary| summary.game_id == id(&game)).unwrap();
        let names_the_game = |text: &str| text.contains(&format!("game {} is damaged", id(&game)));
        assert_eq!(damaged.status, Status::Failed);
        assert!(names_the_game(&damaged.reason.unwrap()));
        assert!(names_the_game(&rig.client.manifest(id(&game), Duration::ZERO).await.unwrap_err().detail));

        assert!(matches!(rig.client.change(id(&game), Action::Delete).await, Ok(Verdict::Deleted)));
        assert_eq!(rig.list().await, std::slice::from_ref(&healthy.summary));
        assert_eq!(rig.count("blobs").await, 0);
        rig.wait_for_count("events", 1).await;
    }
}

async fn a_damaged_row_stops_neither_a_start_nor_a_sweep_nor_a_commit(mut rig: Rig) {
    let damaged = rig.create(move_and_turn_of(ABSENT)).await;
    let healthy = rig.create(move_and_turn_of(ABSENT)).await;
    rig.wait_for_turns_of(&[&damaged, &healthy]).await;
    rig.stop_ledgers().await;
    rig.move_timer(&damaged, -3 * HOUR).await;
    rig.move_timer(&healthy, -2 * HOUR).await;
    rig.set_data(&damaged, "not JSON").await;

    rig.add_ledger(None).await;
    rig.wait_for_turns_of(&[&healthy]).await;
    assert_eq!(rig.count("games WHERE status = 'running'").await, 1);

    let (refused, taken) = tokio::join!(
        rig.propose(id(&damaged), proposal(Some(&damaged), one_move())),
        rig.propose(id(&healthy), proposal(Some(&healthy), one_move())),
    );
    assert_eq!(refused.unwrap_err().kind, ProblemKind::Conflict);
    assert_eq!(accepted(taken).summary.sequence, 1);
    rig.client.ping().await.unwrap();
}

async fn a_row_that_is_behind_its_events_fails_only_its_own_game(rig: Rig) {
    let healthy = rig.create(one_move()).await;
    let behind = rig.create(move_and_turn_of(ABSENT)).await;
    let old_row = rig.data_of(&behind).await;
    rig.append(&behind, move_and_turn_of(ABSENT)).await;
    rig.set_data(&behind, &old_row).await;

    let (refused, taken) = tokio::join!(
        rig.propose(id(&behind), proposal(Some(&behind), one_move())),
        rig.propose(id(&healthy), proposal(Some(&healthy), one_move())),
    );
    assert!(refused.unwrap_err().detail.contains(&id(&behind).to_string()));
    assert_eq!(accepted(taken).summary.sequence, 1);
    assert_eq!(rig.client.game(id(&behind)).await.unwrap().summary.status, Status::Failed);
    rig.client.change(id(&behind), Action::Delete).await.unwrap();
    rig.wait_for_count("events", 2).await;
}

async fn turns_are_sent_again_when_the_clock_has_been_set_back(rig: Rig) {
    let lost = rig.create(move_and_turn_of(ABSENT)).await;
    let leased = rig.create(move_and_turn_of(ABSENT)).await;
    rig.wait_for_turns_of(&[&lost, &leased]).await;
    let claim = Action::Claim { ticket: leased.turn.ticket, lease: Ticket(Uuid::new_v4()) };
    accepted(rig.client.change(id(&leased), claim).await);
    let not_due_yet = NextTurn { due: Some(Due::In(HOUR as u32)), ..NextTurn::of(ABSENT) };
    let paced = rig.create(events(&["MOVE"], Next::Turn(not_due_yet))).await;

    for game in [&lost, &leased, &paced] {
        rig.move_timer(game, HOUR).await;
    }
    rig.wait_for_turns_of(&[&lost, &leased, &paced]).await;
}

async fn an_import_is_unseen_until_it_is_whole(rig: Rig) {
    let (manifest, chain) = rig.move_out().await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    assert_eq!(rig.list().await, []);

    assert_eq!(rig.client.finish_import(manifest.clone(), chain_id).await, Ok(Arrival::Added));
    assert_eq!(rig.client.finish_import(manifest.clone(), chain_id).await, Ok(Arrival::Unchanged));
    assert_eq!(rig.events(EventQuery::new(manifest.summary.game_id, 0, 100)).await.0, chain);
    assert_eq!(rig.list().await, [manifest.summary]);
    assert_eq!(rig.count("loose_chains").await, 0);
}

async fn an_abandoned_import_is_cleaned_up(rig: Rig) {
    let (manifest, chain) = rig.move_out().await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    assert_eq!(rig.count("events").await, 3);

    rig.sql(format!("UPDATE loose_chains SET delete_after = delete_after - {}", 2 * HOUR)).await;
    rig.wait_for_count("loose_chains", 0).await;
    assert_eq!(rig.count("events").await, 0);
    assert!(rig.client.finish_import(manifest, chain_id).await.unwrap_err().detail.contains("no longer there"));
}

async fn a_manifest_past_its_bounds_is_refused(rig: Rig) {
    let (manifest, chain) = rig.move_out().await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    let with_summary = |summary| GameManifest { summary, ..manifest.clone() };
    let summary = || manifest.summary.clone();
    let key = |_| IdempotencyKey { id: Uuid::new_v4(), fingerprint: "0".repeat(64) };
    let nested = (0..100).fold(json!(0), |inner, _| json!([inner]));
    let running = with_summary(GameSummary { status: Status::Running, ..summary() });
    for (forged, fault) in [
        (with_summary(GameSummary { reason: Some("x".repeat(1 << 20)), ..summary() }), "`reason`"),
        (with_summary(GameSummary { result: nested, ..summary() }), "nested"),
        (GameManifest { state: json!("x".repeat(1 << 20)), ..manifest.clone() }, "state"),
        (GameManifest { keys: (0..16_385).map(key).collect(), ..manifest.clone() }, "`keys`"),
        (GameManifest { turn: Some(NextTurn::of("finished")), ..running.clone() }, "is a status"),
        (running, "`turn`"),
    ] {
        let refusal = rig.client.finish_import(forged, chain_id).await.unwrap_err();
        assert_eq!(refusal.kind, ProblemKind::BadInput, "{refusal}");
        assert!(refusal.detail.contains(fault), "{refusal}");
    }
    assert_eq!(rig.list().await, []);
}

async fn a_backlog_is_announced_in_order_under_the_keys_of_its_statuses(mut rig: Rig) {
    let game = rig.create(move_and_turn_of(ABSENT)).await;
    let game = rig.append(&game, events(&[&["MOVE"; 300][..], &["ASK"]].concat(), Next::Wait)).await;
    let game = rig.append(&game, events(&["END"], Next::Finish)).await;
    rig.lose_announcements().await;
    rig.take_turns().await;
    let bus = rig.client.context().bus.clone();
    for word in ["waiting", "finished"] {
        bus.declare(&Queue { topic: Some(format!("test.*.{word}")), ..Queue::named(word) }).await.unwrap();
    }

    rig.add_ledger(None).await;
    assert_eq!(rig.announced(&game).await, [&["MOVE"; 301][..], &["ASK", "END"]].concat());
    assert_eq!(bus.take("waiting").await.unwrap().unwrap().message.kind, "ASK");
    assert_eq!(bus.take("finished").await.unwrap().unwrap().message.kind, "END");
    assert_eq!(rig.take_turns().await, []);
}

async fn a_game_that_is_deleted_with_a_backlog_is_announced_to_its_end(mut rig: Rig) {
    let game = rig.create(events(&["A", "B"], Next::Finish)).await;
    rig.lose_announcements().await;
    rig.make_games_three_days_old().await;
    rig.add_ledger(Some(2)).await;
    rig.wait_for_count("events", 0).await;
    assert_eq!(rig.announced(&game).await, ["A", "B", "deleted"]);

    // As a ledger leaves it that dies just after it has committed a deletion.
    let game = rig.create(events(&["C", "D"], Next::Finish)).await;
    rig.lose_announcements().await;
    let game_id = id(&game);
    rig.sql("UPDATE games SET status = 'deleted', data = NULL, recorded = 0".into()).await;
    rig.sql(format!("INSERT INTO loose_chains VALUES ('{game_id}', 0)")).await;
    rig.sql(format!("INSERT INTO dropped_backlogs VALUES ('{game_id}', '{game_id}', 'test', 2, 1, 0)")).await;
    rig.add_ledger(None).await;
    assert_eq!(rig.announced(&game).await, ["D", "deleted"]);
    rig.wait_for_count("events", 0).await;
}

async fn a_backlog_outlives_damage_and_an_import_whose_own_events_are_not_announced(mut rig: Rig) {
    let damaged = rig.create(events(&["A", "B", "C"], Next::Finish)).await;
    rig.lose_announcements().await;
    rig.set_data(&damaged, "{").await;
    rig.sql("UPDATE events SET json = '{' WHERE sequence = 1".into()).await;
    rig.add_ledger(None).await;
    assert_eq!(rig.announced(&damaged).await, ["A", "C"]);

    // The game is put back to its first event, which it has not announced, and an import then brings its second.
    let game = rig.create(events(&["D"], Next::Wait)).await;
    let first_row = rig.data_of(&game).await;
    rig.append(&game, events(&["E"], Next::Wait)).await;
    let manifest = rig.client.manifest(id(&game), Duration::ZERO).await.unwrap();
    let (chain, _) = rig.events(EventQuery::new(id(&game), 0, 100)).await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    rig.stop_ledgers().await;
    rig.set_data(&game, &first_row).await;
    rig.subscribe().await;
    rig.add_ledger(None).await;
    rig.sql(format!("UPDATE games SET announced = 0, recorded = 1 WHERE id = '{}'", id(&game))).await;
    assert_eq!(rig.client.finish_import(manifest, chain_id).await, Ok(Arrival::Extended));
    assert_eq!(rig.announced(&game).await, ["D"]);

    rig.append(&rig.client.game(id(&game)).await.unwrap(), events(&["F"], Next::Finish)).await;
    assert_eq!(rig.announced(&game).await, ["F"]);
}

async fn a_ledger_that_stops_saves_its_marks(mut rig: Rig) {
    rig.stop_ledgers().await;
    let never_sweeps = Timing { sweep: AN_HOUR, ..rig.client.context().timing };
    rig.client = Client::new(rig.client.context().clone().with_timing(never_sweeps));
    rig.add_ledger(None).await;
    rig.create(one_move()).await;
    assert_eq!(rig.count("games WHERE announced < recorded").await, 1);
    rig.stop_ledgers().await;
    assert_eq!(rig.count("games WHERE announced < recorded").await, 0);
}

/// Release 0.1.0 left a tombstone when retention took the default game.
async fn an_upgrade_removes_the_tombstone_of_the_default_game(url: String) {
    let database = connect(&url).await;
    let sql = std::fs::read_to_string(repository("services/ledger/migrations/0001_ledger.sql")).unwrap();
    let released = Migration::new(1, "ledger".into(), MigrationType::Simple, AssertSqlSafe(sql).into_sql_str(), false);
    Migrator::with_migrations(vec![released]).run(&database).await.unwrap();
    let other_game = Uuid::new_v4();
    for game_id in [DEFAULT_GAME, other_game] {
        let tombstone = sqlx::query(
            "INSERT INTO games (id, game, status, created_at, updated_at) VALUES ($1, '', 'deleted', 0, 0)",
        );
        tombstone.bind(game_id.to_string()).execute(&database).await.unwrap();
    }

    let rig = Rig::start(url, None).await;
    accepted(rig.propose(GameId(DEFAULT_GAME), proposal(None, one_move())).await);
    assert!(matches!(rig.propose(GameId(other_game), proposal(None, one_move())).await, Ok(Verdict::Deleted)));
}

mod an_upgrade_removes_the_tombstone_of_the_default_game {
    #[tokio::test]
    async fn sqlite() {
        let folder = tempfile::tempdir().unwrap();
        super::an_upgrade_removes_the_tombstone_of_the_default_game(super::new_sqlite_database(&folder)).await;
    }

    #[tokio::test]
    #[ignore = "needs PostgreSQL: run ./scripts/test"]
    async fn postgres() {
        super::an_upgrade_removes_the_tombstone_of_the_default_game(super::new_postgres_database().await).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run ./scripts/test"]
async fn on_postgres_a_password_may_be_any_text() {
    let password = "k3/X#y?+Z,q%41 w==";
    let url = new_postgres_database().await;
    let user = format!("user_{}", Uuid::new_v4().simple());
    let create_user = format!("CREATE ROLE {user} LOGIN SUPERUSER PASSWORD '{password}'");
    sqlx::query(AssertSqlSafe(create_user)).execute(&connect(&url).await).await.unwrap();

    for (login, variable) in
        [(user.clone(), password), (format!("{user}:wrong"), password), ("warren:warren".into(), "")]
    {
        let url = url.replace("warren:warren", &login);
        let settings =
            [("WARREN_DATABASE_URL", &*url), ("WARREN_DATABASE_PASSWORD", variable), ("WARREN_LOG", "debug")];
        let warren = Warren::single(&settings).await;
        assert_eq!(warren.api.post("/api/v1/three?wait=60", json!({"value": 56})).await.json()["status"], "finished");
        assert!(!warren.process("warren").log().contains("k3"), "the password is in the log");
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn options_in_a_sqlite_url_name_no_file_unless_release_0_1_0_has_made_it() {
    let folder = tempfile::tempdir().unwrap();
    let (plain, odd) = (folder.path().join("w.db"), folder.path().join("w.db?mode=rwc"));
    let url = format!("sqlite://{}", odd.display());
    let mut warren = Warren::single(&[("WARREN_DATABASE_URL", &url)]).await;
    let game = warren.api.post("/api/v1/three?wait=60", json!({"value": 56})).await.json();
    warren.stop("warren").await;
    assert!(plain.exists() && !odd.exists());

    std::fs::rename(&plain, &odd).unwrap();
    warren.start("warren");
    warren.api.until_ready().await;
    assert_eq!(warren.api.summary(&game).await, game);
    assert!(!plain.exists());
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_backup_taken_in_mid_play_restores_and_plays_on() {
    let warren = Warren::single(&[]).await;
    let game = warren.api.post("/api/v1/life", json!({"pattern": "diehard", "intervalMs": 30})).await.json();
    warren.api.until(&game, |game| game["sequence"] != 0).await;
    let mut restored = Warren::new(&[]);
    let live = connect(&warren.settings["WARREN_DATABASE_URL"]).await;
    sqlx::query("VACUUM INTO $1").bind(restored.file("warren.db").display().to_string()).execute(&live).await.unwrap();

    restored.start("warren");
    assert_eq!(restored.api.at_rest(&game).await["result"], warren.api.at_rest(&game).await["result"]);
    restored.api.verified(&game).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn verification_names_the_first_event_that_was_tampered_with() {
    let warren = Warren::single(&[]).await;
    let (api, database) = (&warren.api, connect(&warren.settings["WARREN_DATABASE_URL"]).await);
    for (route, settings, field, forged) in [
        ("three", json!({"value": 56}), "moveValue", json!(20)),
        ("life", json!({"pattern": "glider", "intervalMs": 10}), "population", json!("6")),
        ("aliens", json!({"map": "Ash east=Birch\n", "aliens": 5, "seed": 1}), "survivors", json!(4)),
    ] {
        let game = api.post(&format!("/api/v1/{route}?wait=60"), settings).await.json();
        let events = api.verified(&game).await;
        let flaw_with = async |statement: &'static str, event: &Value| {
            let change = sqlx::query(statement).bind(game["gameId"].as_str().unwrap()).bind(event["sequence"].as_i64());
            change.bind(event.to_string()).execute(&database).await.unwrap();
            let found = api.get(&Api::path_of(&game, "games", "/verify")).await.json();
            assert_eq!((&found["valid"], &found["sequence"]), (&json!(false), &event["sequence"]));
            found["reason"].as_str().unwrap().to_owned()
        };
        let delete = "DELETE FROM events WHERE game_id = $1 AND sequence = $2 AND json = $3";
        assert!(flaw_with(delete, events.last().unwrap()).await.contains("missing"));

        let update = "UPDATE events SET json = $3 WHERE game_id = $1 AND sequence = $2";
        let mut event = events[1].clone();
        event[field] = forged;
        assert!(flaw_with(update, &event).await.contains("differs from its hash"));
        // With a hash to match, only the replay can tell.
        event.as_object_mut().unwrap().remove("hash");
        event["hash"] = warren_events::hash_of(&event).into();
        let reason = flaw_with(update, &event).await;
        assert!(reason.contains("the rules give") || reason.contains("the move after"), "{reason}");
    }
}
