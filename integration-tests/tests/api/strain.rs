//! One game, request or row must not harm the others.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{Connection as _, SqliteConnection};
use warren_integration_tests::{Api, Reply, Warren, eventually};

use crate::GLIDER;
use crate::raw_http::Connection;

async fn database(warren: &Warren) -> SqliteConnection {
    SqliteConnection::connect(&warren.settings["WARREN_DATABASE_URL"]).await.unwrap()
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_crowd_at_one_game_gets_429_and_the_other_games_go_on() {
    let mut warren = Warren::separate(&[]).await;
    // Without player 2, every game of Three keeps its request waiting.
    warren.stop("player2").await;
    let api = &warren.api;
    let play = async || Connection::begin(api, "GET", "/player1/play/56?wait=600", 0).await;
    let mut crowd = Vec::new();
    for _ in 0..512 {
        crowd.push(play().await);
    }
    let one_more = async || api.post("/api/v1/three", json!({"value": 56})).await;
    let refusal = eventually("a refusal", async || {
        // An earlier try may have taken the last slot from one of the crowd.
        crowd.push(play().await);
        Some(one_more().await).filter(|reply| reply.status != 201)
    })
    .await;
    refusal.refused(429, "too many three requests");
    assert!(refusal.headers.contains_key("retry-after"));
    assert_eq!(api.upload("/api/v1/life?wait=60", GLIDER).await.json()["status"], "finished");

    drop(crowd);
    eventually("room", async || (one_more().await.status == 201).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn slow_queries_end_when_their_clients_leave() {
    let warren = Warren::single(&[("WARREN_REQUEST_SECONDS", "600")]).await;
    let api = &warren.api;
    let chaos = json!({"random": "256x256", "rule": "B34/S34:T256,256", "seed": 1, "start": false});
    let game = api.post("/api/v1/life", chaos).await.json();
    let film = Api::path_of(&game, "life", "/board?format=gif&scale=8&generations=1000");
    // More than the worker takes at once, so that the last query is answered only if these have ended.
    let abandon = async |_| Reply::try_to(api.request(Method::GET, &film).timeout(Duration::from_millis(500))).await;
    let abandoned = futures::future::join_all((0..200).map(abandon)).await;
    assert!(abandoned.iter().any(Result::is_err), "the queries are not slow");
    let board = Api::path_of(&game, "life", "/board");
    eventually("an answer", async || (api.get(&board).await.status == 200).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_large_answer_arrives_whole_and_is_not_stored() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let game = api.post("/api/v1/life", json!({"random": "2000x2000", "seed": 1, "start": false})).await.json();
    let mut database = database(&warren).await;
    let mut count_blobs =
        async || sqlx::query_scalar::<_, i64>("SELECT count(*) FROM blobs").fetch_one(&mut database).await.unwrap();
    let before = count_blobs().await;
    let board = api.get(&Api::path_of(&game, "life", "/board?format=cells")).await.text();
    assert!(board.len() > 3 << 20);
    let cells = board.lines().filter(|line| !line.starts_with('!')).map(|line| line.matches('O').count());
    assert_eq!(game["result"]["population"], cells.sum::<usize>().to_string());
    assert_eq!(count_blobs().await, before);
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_running_game_exports_whole() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let chaos = json!({"random": "640x640", "rule": "B34/S34:T640,640", "seed": 1, "intervalMs": 10});
    let game = api.post("/api/v1/life", chaos).await.json();
    for _ in 0..40 {
        let export = api.get(&Api::path_of(&game, "games", "/export")).await.text();
        assert_eq!(export.lines().last(), Some(r#"{"end":{"games":1}}"#));
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_damaged_game_spoils_neither_the_list_nor_another_export() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let damaged = api.post("/api/v1/life", json!({"pattern": "glider", "start": false})).await.json();
    sqlx::query("UPDATE games SET data = '{'").execute(&mut database(&warren).await).await.unwrap();
    let sound = api.post("/api/v1/three?wait=60", Value::Null).await.json();

    let list = api.get("/api/v1/games").await.json();
    assert_eq!(crate::column(list["games"].as_array().unwrap(), "status"), json!(["finished", "failed"]));
    api.get(&Api::path_of(&sound, "games", "/export")).await.text();
    api.get(&Api::path_of(&damaged, "games", "/export")).await.refused(409, damaged["gameId"].as_str().unwrap());
    assert_eq!(api.delete(&Api::path_of(&damaged, "games", "")).await.status, 204);
}
