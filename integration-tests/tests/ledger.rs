//! The ledger and its store, through its queues, on SQLite and on PostgreSQL alike.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::future::join_all;
use serde_json::{Value, json};
use sqlx::{AnyPool, AssertSqlSafe};
use tempfile::TempDir;
use uuid::Uuid;
use warren_bus::MemoryBus;
use warren_events::ledger::{
    Action, Decision, EventQuery, GamePage, GameQuery, Next, Proposal, Receipt, Record, Request, Verdict,
};
use warren_events::{BlobId, Draft, Problem, ProblemKind, Status, time};
use warren_integration_tests::{Api, Warren, check_chain, eventually, new_postgres_database};
use warren_ledger::LedgerArgs;
use warren_service::{Client, Node};

macro_rules! on_both {
    ($($test:ident),*) => {$(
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
    a_blob_lasts_while_a_game_keeps_it,
    cleaning_takes_stale_uploads_and_with_retention_old_games
);

struct Rig {
    client: Client,
    url: String,
    database: AnyPool,
    _folder: Option<TempDir>,
}

async fn connect(url: &str) -> AnyPool {
    sqlx::any::install_default_drivers();
    AnyPool::connect(url).await.unwrap()
}

impl Rig {
    async fn on_sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::start(format!("sqlite://{}/warren.db", folder.path().display()), Some(folder)).await
    }

    async fn on_postgres() -> Self {
        Self::start(new_postgres_database().await, None).await
    }

    /// With two ledgers on the one database.
    async fn start(url: String, folder: Option<TempDir>) -> Self {
        let client = Client::new(Node::new(Arc::new(MemoryBus::default())));
        add_ledger(&client, &url, None);
        eventually("the ledger", async || client.read::<()>(Request::Ping).await.ok()).await;
        add_ledger(&client, &url, None);
        Self { client, database: connect(&url).await, url, _folder: folder }
    }

    async fn propose(
        &self,
        game_id: Uuid,
        after: Option<&Record>,
        decision: Decision,
        command: Option<Receipt>,
    ) -> Result<Verdict, Problem> {
        let proposal = Proposal { game: "test".into(), after: after.map(Record::head), command, decision };
        self.client.change(game_id, Action::Append(proposal.into())).await
    }

    async fn append(&self, after: Option<&Record>, decision: Decision) -> Record {
        let game_id = after.map_or_else(Uuid::now_v7, |record| record.summary.game_id);
        match self.propose(game_id, after, decision, None).await.unwrap() {
            Verdict::Accepted(record) => *record,
            refused => panic!("{refused:?}"),
        }
    }

    async fn count(&self, table: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {table}")))
            .fetch_one(&self.database)
            .await
            .unwrap()
    }

    async fn sql(&self, statement: String) {
        sqlx::query(AssertSqlSafe(statement)).execute(&self.database).await.unwrap();
    }
}

fn add_ledger(client: &Client, url: &str, retention_days: Option<u16>) {
    let (node, args) =
        (client.node.clone(), LedgerArgs { database_url: Some(url.into()), max_running_games: 100, retention_days });
    tokio::spawn(async move { warren_ledger::run(node, &args).await.unwrap() });
}

fn events(types: &[&str], next: Next) -> Decision {
    Decision::new(
        types.iter().map(|kind| Draft::of(&json!({"type": kind, "text": "it's \u{0} 東京"}))).collect(),
        &(),
        next,
    )
}

fn one_move() -> Decision {
    events(&["MOVE"], Next::Wait)
}

fn page_of(record: &Record, from: u64, limit: u32, except: Option<&str>) -> EventQuery {
    EventQuery { game_id: record.summary.game_id, from, limit, except: except.map(String::from) }
}

async fn of_many_proposals_for_one_head_one_is_taken(rig: Rig) {
    let (game_id, mut head) = (Uuid::now_v7(), None);
    for _ in 0..10 {
        let verdicts = join_all((0..20).map(|_| rig.propose(game_id, head.as_ref(), one_move(), None))).await;
        let accepted =
            |verdict: Result<_, _>| if let Verdict::Accepted(record) = verdict.unwrap() { Some(*record) } else { None };
        let mut winners: Vec<Record> = verdicts.into_iter().filter_map(accepted).collect();
        assert_eq!(winners.len(), 1);
        head = winners.pop();
    }
    let chain = rig.client.events(page_of(&head.unwrap(), 0, 100, None)).await.unwrap().events;
    check_chain(&chain);
    assert_eq!(chain.len(), 10);

    // The tombstone keeps a redelivered opening from bringing the game back.
    rig.client.change(game_id, Action::Delete).await.unwrap();
    assert!(matches!(rig.propose(game_id, None, one_move(), None).await, Ok(Verdict::Deleted)));
    assert_eq!(rig.count("events").await, 0);
}

async fn a_command_applies_once_and_never_late(rig: Rig) {
    let receipt =
        Receipt { id: Uuid::new_v4(), deadline: time::after(time::now(), Duration::from_secs(600)), fingerprint: None };
    let first = rig.append(None, one_move()).await;
    let game_id = first.summary.game_id;
    for _ in 0..2 {
        let head = rig.client.game(game_id).await.unwrap();
        assert!(matches!(
            rig.propose(game_id, Some(&head), one_move(), Some(receipt.clone())).await,
            Ok(Verdict::Accepted(_))
        ));
    }
    let late = Receipt { id: Uuid::new_v4(), deadline: time::now() - 1, ..receipt };
    let head = rig.client.game(game_id).await.unwrap();
    assert_eq!(
        rig.propose(game_id, Some(&head), one_move(), Some(late)).await.unwrap_err().kind,
        ProblemKind::Interrupted
    );
    assert_eq!(rig.count("events").await, 2);
}

async fn a_turn_that_proposes_nonsense_fails_its_game(rig: Rig) {
    let running = rig.append(None, events(&["MOVE"], Next::turn_of("absent"))).await;
    let failed = rig.append(Some(&running), events(&["MOVE"], Next::turn_of("no.#.word"))).await.summary;
    assert!(failed.status == Status::Failed && failed.reason.unwrap().contains("lower-case letters"));
}

async fn games_are_listed_and_events_paged(rig: Rig) {
    let long = rig.append(None, events(&[["A", "B", "B"]; 50].concat(), Next::Finish)).await;
    let page = rig.client.events(page_of(&long, 4, 2, Some("B"))).await.unwrap();
    assert_eq!(
        (page.events.iter().map(|event| event["sequence"].clone()).collect::<Value>(), page.next),
        (json!([6, 9]), Some(12))
    );
    assert_eq!(rig.client.events(page_of(&long, 148, 2, None)).await.unwrap().next, None);

    join_all((0..7).map(|_| rig.append(None, one_move()))).await;
    let (mut listed, mut cursor) = (Vec::new(), None);
    for _ in 0..3 {
        let query = GameQuery { game: Some("test".into()), status: Some(Status::Waiting), cursor, limit: 3 };
        let page: GamePage = rig.client.read(Request::Games(query)).await.unwrap();
        listed.extend(page.games.into_iter().map(|game| (game.created, game.game_id)));
        cursor = page.next;
    }
    assert!(cursor.is_none() && listed.len() == 7 && listed.is_sorted_by(|newer, older| newer > older));
}

async fn a_blob_lasts_while_a_game_keeps_it(rig: Rig) {
    let bytes: Bytes = (0..2_500_000u32).map(|index| (index % 251) as u8).collect();
    let keeping = async || Decision { keep: vec![rig.client.upload(bytes.clone()).await.unwrap()], ..one_move() };
    let (one, other) = (rig.append(None, keeping().await).await, rig.append(None, keeping().await).await);
    let id = BlobId::of(&bytes);
    assert_eq!(rig.count("blob_chunks").await, 3);

    rig.append(Some(&one), Decision { release: vec![id.clone()], ..one_move() }).await;
    assert_eq!(rig.client.load(&id).await.unwrap(), bytes);
    rig.client.change(other.summary.game_id, Action::Delete).await.unwrap();
    assert_eq!((rig.count("blobs").await, rig.count("blob_chunks").await), (0, 0));
    let refusal = rig.propose(Uuid::now_v7(), None, Decision { keep: vec![id], ..one_move() }, None).await.unwrap_err();
    assert!(refusal.detail.contains("no longer there"));
}

async fn cleaning_takes_stale_uploads_and_with_retention_old_games(rig: Rig) {
    let upload = async |text: &'static str| rig.client.upload(text.into()).await.unwrap();
    let (kept, _forgotten) = (upload("kept").await, upload("forgotten").await);
    rig.append(None, events(&["MOVE"], Next::Finish)).await;
    let running = rig.append(None, Decision { keep: vec![kept], ..events(&["MOVE"], Next::turn_of("absent")) }).await;
    let long_ago = time::now() - 3 * 24 * 3_600_000;
    rig.sql(format!("UPDATE games SET created_at = {long_ago}, updated_at = {long_ago}")).await;
    rig.sql(format!("UPDATE blobs SET offered_at = {long_ago}")).await;
    upload("fresh").await;
    rig.append(None, events(&["MOVE"], Next::Finish)).await;

    // A ledger cleans as it starts.
    add_ledger(&rig.client, &rig.url, None);
    eventually("the upload to go", async || (rig.count("blobs").await == 2).then_some(())).await;
    assert_eq!(rig.count("events").await, 3);
    add_ledger(&rig.client, &rig.url, Some(2));
    eventually("the old game to go", async || (rig.count("events").await == 2).then_some(())).await;
    rig.client.game(running.summary.game_id).await.unwrap();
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
