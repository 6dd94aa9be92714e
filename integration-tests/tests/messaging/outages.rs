//! Messages in the inboxes while parts of Warren are down or short of memory.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use warren_bus::{Bus, Message};
use warren_integration_tests::{PATIENCE, eventually};

use crate::outsider::{Outsider, move_in};

/// Longer than the pause between two tries, so that a second copy of a message would have had its turn.
const RETRY_TIME: Duration = Duration::from_secs(3);

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn messages_on_rabbitmq_wait_out_an_outage() {
    let mut outsider = Outsider::start(&[]).await;
    a_message_waits_for_its_service_while_other_games_go_on(&mut outsider).await;
    a_waiting_message_starts_one_game_though_the_connection_is_cut(&mut outsider).await;
    a_message_with_an_id_starts_one_game_though_the_gateway_is_killed(&mut outsider).await;
    large_bodies_share_a_small_budget_and_one_that_can_never_fit_is_refused(&mut outsider).await;
    assert_eq!(outsider.broker.peek("dead-letters").await, [] as [Value; 0]);
}

/// How many messages the gateway has taken from a queue.
async fn deliveries(outsider: &Outsider, queue: &str) -> u32 {
    let metrics = outsider.warren.api.get("/metrics").await.text();
    let name = format!("warren_deliveries_total{{queue=\"{queue}\"}} ");
    metrics.lines().find_map(|line| line.strip_prefix(&name)).unwrap().parse().unwrap()
}

async fn until_delivered(outsider: &Outsider, queue: &str, count: u32) {
    eventually("a delivery", async || (deliveries(outsider, queue).await >= count).then_some(())).await;
}

async fn a_message_waits_for_its_service_while_other_games_go_on(outsider: &mut Outsider) {
    let stuck = outsider.ask("three.inbox", json!({"value": 100, "player1": "asked", "player2": "asked"})).await;
    outsider.warren.stop("life-worker").await;
    outsider.warren.stop("player2").await;
    for _ in 0..6 {
        outsider.broker.type_into("life.inbox", r#"{"pattern": "diehard"}"#).await;
    }
    for value in [100, 11] {
        outsider.broker.type_into("three.inbox", &move_in(&stuck, "PLAYER_1", value).to_string()).await;
    }
    outsider.until_logged("gateway", "life.inbox holds a message: life-worker is not running").await;
    outsider.until_logged("gateway", "three.inbox holds a message: player2 is not running").await;

    let other = outsider.ask("three.inbox", json!({"value": 10, "player2": "asked"})).await;
    outsider.ask("three.inbox", move_in(&other, "PLAYER_2", 3)).await;
    assert_eq!(outsider.values_at_end(&other).await, json!([10, 3, 1]));
    assert_eq!(outsider.warren.api.summary(&stuck).await["sequence"], 0);

    outsider.warren.start("life-worker");
    outsider.warren.start("player2");
    outsider.warren.api.until(&stuck, |summary| summary["result"]["value"] == 4).await;
    eventually("six games", async || (outsider.games("life").await.len() == 6).then_some(())).await;
    assert_eq!(deliveries(outsider, "life.inbox").await, 6, "a waiting message does not go round");
}

async fn a_waiting_message_starts_one_game_though_the_connection_is_cut(outsider: &mut Outsider) {
    outsider.warren.stop("alien-sim").await;
    outsider.broker.type_into("aliens.inbox", r#"{"map": "Ash east=Birch", "aliens": 2}"#).await;
    outsider.until_logged("gateway", "aliens.inbox holds a message").await;

    let gateways_connection = async || {
        let queue = outsider.broker.manage(Method::GET, "queues/VHOST/aliens.inbox", Value::Null).await?;
        Some(queue.pointer("/consumer_details/0/channel_details/connection_name")?.as_str()?.to_owned())
    };
    let path = format!("connections/{}", eventually("the gateway's connection", gateways_connection).await);
    outsider.broker.manage(Method::DELETE, &path, Value::Null).await.unwrap();
    until_delivered(outsider, "aliens.inbox", 2).await;

    outsider.warren.start("alien-sim");
    eventually("a game", async || outsider.games("aliens").await.pop()).await;
    tokio::time::sleep(RETRY_TIME).await;
    assert_eq!(outsider.games("aliens").await.len(), 1);
}

async fn a_message_with_an_id_starts_one_game_though_the_gateway_is_killed(outsider: &mut Outsider) {
    let delivered_before = deliveries(outsider, "three.inbox").await;
    // The frozen ledger keeps the message unacknowledged, with its proposal on the way.
    outsider.warren.process("ledger").signal("STOP");
    let properties = json!({"message_id": "once", "reply_to": outsider.replies});
    outsider.broker.publish("three.inbox", r#"{"value": 777}"#, properties).await;
    until_delivered(outsider, "three.inbox", delivered_before + 1).await;
    outsider.warren.kill("gateway");
    outsider.warren.process("ledger").signal("CONT");
    outsider.warren.start("gateway");

    let game = outsider.next_answer().await;
    outsider.warren.api.until_ready().await;
    assert_eq!(outsider.values_at_end(&game).await, json!([777, 259, 86, 29, 10, 3, 1]));
    assert_eq!(outsider.games("three").await.iter().filter(|game| game["settings"]["value"] == 777).count(), 1);
}

async fn large_bodies_share_a_small_budget_and_one_that_can_never_fit_is_refused(outsider: &mut Outsider) {
    outsider.warren.stop("gateway").await;
    // Large work gets 42 MiB of this. A body is needed twice while it is parsed, and a file in it once more.
    outsider.warren.start_with("gateway", &[("WARREN_MEMORY_MB", "64")]);
    outsider.warren.api.until_ready().await;
    let bus = outsider.connect().await;
    let ask = async |body: &String| {
        let reply = bus.request("life.inbox", Message::new("", "", body.clone()), PATIENCE).await.unwrap();
        serde_json::from_slice::<Value>(&reply.body).unwrap()
    };
    let padding = " ".repeat(15 << 20);
    let padded = format!(r#"{{"pattern": "diehard"{padding}}}"#);
    for summary in futures::future::join_all([&padded; 4].map(ask)).await {
        assert_eq!(summary["game"], "life", "{summary}");
    }
    let with_large_file = format!(r#"{{"pattern": "OOO{padding}"}}"#);
    let by_http = outsider.warren.api.upload("/api/v1/life", with_large_file.clone()).await;
    assert_eq!(ask(&with_large_file).await, by_http.refused(413, "WARREN_MEMORY_MB"));
}
