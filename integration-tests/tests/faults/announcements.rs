//! What is hard on announcements in particular: a ledger that keeps dying, and a subscriber that takes nothing.

use std::slice::from_ref;
use std::time::Duration;

use serde_json::json;
use sqlx::AnyPool;
use tokio::time::sleep;
use warren_integration_tests::{Warren, eventually};

use crate::proxy::Proxy;
use crate::subscriber::{Subscriber, bind_queue};
use crate::workload::Workload;

const A_WHILE: Duration = Duration::from_secs(1);

async fn database_of(warren: &Warren) -> AnyPool {
    sqlx::any::install_default_drivers();
    AnyPool::connect(&warren.settings["WARREN_DATABASE_URL"]).await.unwrap()
}

/// Keeps the ledger from committing until it has proposals in hand, and lets it go on once its network carries nothing.
/// If it then records no event, the network is healed.
async fn records_events_unheard(database: &AnyPool, network: &Proxy) -> bool {
    let count_events = || sqlx::query_scalar::<_, i64>("SELECT count(*) FROM events");
    let Ok(mut lock) = database.begin_with("BEGIN IMMEDIATE").await else { return false };
    let before = count_events().fetch_one(&mut *lock).await.unwrap();
    sleep(A_WHILE).await;
    network.black_hole();
    lock.rollback().await.unwrap();
    sleep(A_WHILE).await;
    let has_recorded = count_events().fetch_one(database).await.unwrap() > before;
    if !has_recorded {
        network.heal();
    }
    has_recorded
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_subscriber_gets_every_event_though_the_ledger_keeps_dying() {
    let mut warren = Warren::separate(&[]).await;
    let broker = warren.broker.clone().unwrap();
    let mut subscriber = Subscriber::new(&broker).await;
    let workload = Workload::start(from_ref(&warren.api)).await;
    let network = Proxy::to(broker.port).await;
    for _ in 0..3 {
        warren.kill("ledger");
        warren.start_with("ledger", &[("WARREN_AMQP_URL", &broker.url_through(network.port))]);
        workload.until_accepted(0).await;
    }
    // A kill seldom falls between a commit and its publishing, so one is made to.
    let database = database_of(&warren).await;
    eventually("events that are recorded and not published", async || {
        workload.until_accepted(0).await;
        records_events_unheard(&database, &network).await.then_some(())
    })
    .await;
    warren.kill("ledger");
    warren.start("ledger");

    workload.finish_and_check().await;
    subscriber.check(&warren.api).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_queue_that_refuses_every_event_neither_stops_games_nor_floods_others() {
    let warren = Warren::separate(&[]).await;
    let broker = warren.broker.clone().unwrap();
    bind_queue(&broker, "full", json!({"x-max-length": 0, "x-overflow": "reject-publish"})).await;
    let mut subscriber = Subscriber::new(&broker).await;
    for _ in 0..5 {
        let game = warren.api.post("/api/v1/three", json!({"value": 1_000_000})).await.json();
        warren.api.at_rest(&game).await;
    }

    let database = database_of(&warren).await;
    eventually("the ledger to give up on the full queue", async || {
        let backlogs = sqlx::query("SELECT id FROM games WHERE announced < recorded").fetch_all(&database).await;
        backlogs.unwrap().is_empty().then_some(())
    })
    .await;
    let events = subscriber.check(&warren.api).await;
    assert!((1..=2 * events as usize).contains(&subscriber.repeats), "{} repeats of {events}", subscriber.repeats);
    assert!(warren.process("ledger").log().contains("refuses events"));
}
