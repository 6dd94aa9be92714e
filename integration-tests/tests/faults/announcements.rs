//! What is hard on announcements in particular: a ledger that keeps dying, and a subscriber that takes nothing.

use std::slice::from_ref;

use serde_json::json;
use warren_integration_tests::{Warren, eventually};

use crate::subscriber::{Subscriber, bind_queue};
use crate::workload::Workload;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_subscriber_gets_every_event_though_the_ledger_keeps_dying() {
    let mut warren = Warren::separate(&[]).await;
    let mut subscriber = Subscriber::new(warren.broker.as_ref().unwrap()).await;
    let workload = Workload::start(from_ref(&warren.api)).await;
    for _ in 0..6 {
        workload.until_accepted(0).await;
        warren.kill("ledger");
        warren.start("ledger");
    }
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

    sqlx::any::install_default_drivers();
    let database = sqlx::AnyPool::connect(&warren.settings["WARREN_DATABASE_URL"]).await.unwrap();
    eventually("the ledger to give up on the full queue", async || {
        let backlogs = sqlx::query("SELECT id FROM games WHERE announced < recorded").fetch_all(&database).await;
        backlogs.unwrap().is_empty().then_some(())
    })
    .await;
    let events = subscriber.check(&warren.api).await;
    assert!((1..=2 * events as usize).contains(&subscriber.repeats), "{} repeats of {events}", subscriber.repeats);
    assert!(warren.process("ledger").log().contains("refuses events"));
}
