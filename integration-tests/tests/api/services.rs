//! The separate binaries as an operator meets them.

use std::collections::BTreeMap;

use futures::future::join_all;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Broker, Process, SERVICES, Warren, binary, check_chain, eventually, free_port};

use crate::{GLIDER, endless};

#[test]
#[ignore = "needs the built binaries: run ./scripts/test"]
fn every_binary_has_help() {
    for name in SERVICES.into_iter().chain(["warren"]) {
        let help = binary(name).arg("--help").output().unwrap();
        assert!(
            help.status.success() && String::from_utf8_lossy(&help.stdout).contains(&format!("Usage: {name}")),
            "{name}"
        );
    }
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_they_start_in_any_order_report_on_themselves_and_stop_cleanly() {
    let url = Broker::shared().await.url();
    let mut warren = Warren::new(&[("WARREN_AMQP_URL", &url), ("WARREN_LOG_FORMAT", "json")]);
    let mut admins = BTreeMap::new();
    for service in SERVICES {
        let admin = free_port();
        warren.settings.insert("WARREN_ADMIN_LISTEN".into(), format!("127.0.0.1:{admin}"));
        warren.start(service);
        admins.insert(service, Api::new(admin, None));
        admins[service].until_ready().await;
        if service != "ledger" {
            warren.api.get("/readyz").await.refused(503, "ledger");
        }
    }
    warren.api.until_ready().await;
    let game = warren.api.get("/player1/play/56").await.json();
    assert!(admins["player2"].get("/metrics").await.text().contains(r#"warren_turn_seconds_count{service="player2"}"#));
    assert!(admins["ledger"].get("/metrics").await.text().contains(r#"warren_events_total{game="three"} 5"#));
    assert!(warren.api.get("/metrics").await.text().contains(r#"route="/player1/play/{value}""#));
    let log: Vec<Value> = warren.process("player1").log().lines().map(|line| line.parse().unwrap()).collect();
    assert!(log.iter().any(|line| line["span"]["game_id"] == game[0]["gameId"]), "{log:?}");

    // A long turn is handed back on the way out, and the next worker takes it up.
    let running = warren.api.post("/api/v1/life", endless(0)).await.json();
    warren.api.until(&running, |game| game["sequence"] != 0).await;
    for service in SERVICES {
        warren.stop(service).await;
    }
    warren.settings.remove("WARREN_ADMIN_LISTEN");
    SERVICES.into_iter().rev().for_each(|service| warren.start(service));
    let resumed_at = warren.api.until(&running, |_| true).await["sequence"].as_u64().unwrap();
    warren.api.until(&running, |game| game["sequence"].as_u64().unwrap() > resumed_at + 1).await;
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_moves_wait_in_the_queue_of_a_stopped_player() {
    let mut warren = Warren::separate(&[("WARREN_RECENT_QUEUES", "true")]).await;
    let (api, broker) = (warren.api.clone(), warren.broker.clone().unwrap());
    warren.stop("player2").await;
    api.get("/readyz").await.refused(503, "player2");
    let games = join_all((0..3).map(async |_| api.get("/player1/play/56?wait=5").await.refused(504, "PLAYER_2"))).await;
    api.post("/player2", json!({"gameId": games[0]["gameId"]})).await.refused(503, "player2 is not running");

    // They have been overdue for a while, and still there are no copies. Nor does looking count against them.
    for _ in 0..10 {
        assert_eq!(broker.peek("player2").await.len(), 3);
    }
    let turn = &broker.peek("player2").await[0];
    let event: Value = turn["payload"].as_str().unwrap().parse().unwrap();
    let properties = &turn["properties"];
    assert_eq!((&properties["message_id"], &properties["correlation_id"]), (&event["eventId"], &event["gameId"]));
    assert_eq!((&properties["type"], &properties["content_type"]), (&json!("START_GAME"), &json!("application/json")));
    assert!(properties["timestamp"].is_u64() && properties["delivery_mode"] == 2);

    warren.start("player2");
    for game in &games {
        assert_eq!(api.at_rest(game).await["status"], "finished");
    }
    let recent =
        eventually("the recent events", async || Some(broker.peek("recent.three").await).filter(|all| all.len() == 15))
            .await;
    let recent = recent.iter().map(|message| message["payload"].as_str().unwrap().parse::<Value>().unwrap());
    check_chain(&recent.filter(|event| event["gameId"] == games[0]["gameId"]).collect::<Vec<_>>());
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_what_is_typed_into_a_queue_is_set_aside_and_blocks_nothing() {
    let warren = Warren::separate(&[]).await;
    let broker = warren.broker.as_ref().unwrap();
    let queues = [
        "alien-sim.long",
        "census.shards",
        "ledger.append",
        "ledger.requests",
        "life-worker.classic",
        "life.queries",
        "life.states",
        "player1.commands",
        "player2",
    ];
    for queue in queues {
        broker.type_into(queue, "hello").await;
    }
    warren.api.get("/player1/play/56").await.json();
    warren.api.get("/dequeue").await.refused(404, "empty");

    let letters = eventually("dead letters", async || {
        Some(broker.peek("dead-letters").await).filter(|all| all.len() == queues.len())
    })
    .await;
    let mut origins: Vec<&str> =
        letters.iter().map(|letter| letter["properties"]["headers"]["queue"].as_str().unwrap()).collect();
    origins.sort();
    assert_eq!(origins, queues);
    let is_explained = |letter: &Value| letter["properties"]["headers"]["reason"].as_str().unwrap().contains("line 1");
    assert!(letters.iter().all(|letter| letter["payload"] == "hello" && is_explained(letter)));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_single_process_keeps_its_games_in_the_users_data_folder() {
    let mut warren = Warren::new(&[]);
    let home = warren.file("a home?");
    warren.settings.remove("WARREN_DATABASE_URL");
    warren.settings.extend([("HOME".into(), home.display().to_string()), ("XDG_DATA_HOME".into(), String::new())]);
    warren.start("warren");
    warren.api.until_ready().await;
    let game = warren.api.upload("/api/v1/life?wait=60", GLIDER).await.json();

    let mut second = Process::spawn(binary("warren").envs(&warren.settings), &warren.file("second.log"));
    assert_eq!(second.exit_status().await.code(), Some(2));
    assert!(second.log().contains("is taken"));

    warren.stop("warren").await;
    warren.start("warren");
    warren.api.until_ready().await;
    assert_eq!(warren.api.summary(&game).await, game);
    assert!(warren.process("warren").log().contains(&*home.to_string_lossy()));
}
