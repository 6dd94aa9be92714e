//! How the gateway reads a request, whatever the game.

use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use warren_integration_tests::{Api, Reply, Warren};

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_body_can_be_declared_a_file() {
    let warren = Warren::single(&[]).await;
    let map = "{Ash} north=Birch\n";
    warren.api.upload("/api/v1/aliens?aliens=1", map).await.refused(400, "not a JSON object");
    warren.api.upload("/api/v1/aliens?aliens=1&body=map", map).await.refused(400, "`body` is `file`");
    let game = warren.api.upload("/api/v1/aliens?aliens=1&body=file&wait=60", map).await.json();
    assert_eq!(game["result"]["cities"], 2);
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_fingerprint_is_the_one_that_release_0_1_0_stored() {
    let warren = Warren::single(&[]).await;
    let request = warren.api.request(Method::POST, "/api/v1/three?value=56").header("idempotency-key", "once");
    let game = Reply::to(request).await.json();
    let export = warren.api.get(&Api::path_of(&game, "games", "/export")).await.text();
    let hashed = r#"player1 {"create":{"value":56,"player1":null,"player2":null}}"#;
    assert!(export.contains(&hex::encode(Sha256::digest(hashed))), "{export}");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn only_the_classic_routes_control_the_default_game() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let game = api.post("/reset", Value::Null).await.json();
    let mut refusals = vec![
        api.patch(&Api::path_of(&game, "life", ""), json!({"intervalMs": 10})).await,
        api.delete(&Api::path_of(&game, "games", "")).await,
        api.post("/player2", json!({"gameId": game["gameId"]})).await,
    ];
    for control in ["/start", "/stop", "/step", "/reset", "/randomize", "/cells", "/jump"] {
        refusals.push(api.post(&Api::path_of(&game, "life", control), Value::Null).await);
    }
    for refusal in refusals {
        refusal.refused(409, "/start, /stop and /reset");
    }
    assert_eq!(api.summary(&game).await["hash"], game["hash"]);
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_wrong_method_changes_nothing_and_is_told_the_right_one() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    for (method, path, allowed) in [
        (Method::HEAD, "/player1/play/56", "GET"),
        (Method::HEAD, "/player1/start", "GET"),
        (Method::HEAD, "/queue/dequeue/all", "GET"),
        (Method::POST, "/", "GET,HEAD"),
        (Method::GET, "/api/v1/life", "POST"),
    ] {
        let reply = Reply::to(api.request(method, path)).await;
        assert_eq!(reply.status, 405, "{path}");
        assert_eq!(reply.headers["allow"], allowed, "{path}");
    }
    assert_eq!(api.get("/api/v1/games").await.json()["games"], json!([]));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn every_working_queue_is_listed_with_its_consumer() {
    let warren = Warren::single(&[]).await;
    let system = warren.api.get("/api/v1/system").await.json();
    let queues = system["queues"].as_array().unwrap();
    let services = system["services"].as_array().unwrap();
    assert_eq!(crate::column(services, "name"), json!(["ledger", "player1", "player2", "life-worker", "alien-sim"]));
    for name in [
        "ledger.transfers",
        "life-worker.stops",
        "alien-sim.stops",
        "life-worker.classic",
        "life.default-game.events",
        "census.shards",
        "trials.long",
    ] {
        assert!(queues.iter().any(|queue| queue["name"] == name && queue["consumers"] == 1), "{name} in {system}");
    }
}
