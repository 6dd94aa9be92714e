//! Clients that are silent, slow or too many.

use serde_json::{Value, json};
use warren_integration_tests::{Api, Warren, eventually};

use crate::raw_http::Connection;
use crate::{GLIDER, endless};

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_silent_client_is_cut_off_at_any_stage() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let silent = Connection::open(api).await;
    let mut in_the_head = Connection::open(api).await;
    in_the_head.send(b"GET /healthz HTTP/1.1\r\nHost: loc").await;
    let after_a_request = Connection::begin(api, "GET", "/healthz", 0).await;
    let in_a_body = Connection::begin(api, "POST", "/api/v1/life", 1_000).await;
    let in_an_import = Connection::begin(api, "POST", "/api/v1/games/import", 1_000).await;

    silent.read_until_closed().await;
    in_the_head.read_until_closed().await;
    assert!(after_a_request.read_until_closed().await.starts_with("HTTP/1.1 200"));
    for connection in [in_a_body, in_an_import] {
        let answer = connection.read_until_closed().await;
        assert!(answer.starts_with("HTTP/1.1 400") && answer.contains("slower than"), "{answer}");
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn past_the_limit_on_connections_only_stops_are_served() {
    let warren = Warren::single(&[("WARREN_MAX_CONNECTIONS", "4")]).await;
    let api = &warren.api;
    let game = api.post("/api/v1/life", endless(100)).await.json();
    let mut waiting = Vec::new();
    let other = api.post("/api/v1/life", endless(100)).await.json();
    let refusal = eventually("a refusal", async || {
        waiting.push(Connection::begin(api, "GET", &Api::path_of(&other, "games", "?wait=600"), 0).await);
        Some(api.get("/api/v1/games").await).filter(|reply| reply.status != 200)
    })
    .await;
    refusal.refused(429, "WARREN_MAX_CONNECTIONS");
    assert!(refusal.headers.contains_key("retry-after"));
    api.get("/healthz").await.text();
    assert_eq!(api.post(&Api::path_of(&game, "life", "/stop"), Value::Null).await.json()["status"], "paused");

    // Their wait is far from over, so there is room again only if their leaving is noticed.
    drop(waiting);
    eventually("room", async || (api.get("/api/v1/games").await.status == 200).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn uploads_that_trickle_hold_only_the_memory_that_they_have_filled() {
    let warren = Warren::single(&[("WARREN_MEMORY_MB", "128")]).await;
    let api = &warren.api;
    let mut trickling = Vec::new();
    for _ in 0..8 {
        let mut upload = Connection::begin(api, "POST", "/api/v1/life", 60 << 20).await;
        upload.send(&[b'\n'; 100_000]).await;
        trickling.push(upload);
    }
    let large = format!("{}{GLIDER}", "#C a comment\n".repeat(200_000));
    assert_eq!(api.upload("/api/v1/life?start=false", large).await.json()["result"]["population"], "5");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn small_bodies_count_against_the_budget_and_do_not_hold_up_a_stop() {
    let warren = Warren::single(&[("WARREN_MEMORY_MB", "64")]).await;
    let api = &warren.api;
    let game = api.post("/api/v1/life", endless(100)).await.json();
    let body = vec![b' '; 900_000];
    let mut unfinished = Vec::new();
    for _ in 0..64 {
        let mut upload = Connection::begin(api, "POST", "/api/v1/three", body.len() + 1).await;
        upload.send(&body).await;
        unfinished.push(upload);
    }
    let refusal = eventually("a refusal", async || {
        Some(api.upload("/api/v1/three", body.clone()).await).filter(|reply| reply.status != 201)
    })
    .await;
    refusal.refused(429, "WARREN_MEMORY_MB");
    assert_eq!(api.post(&Api::path_of(&game, "life", "/stop"), json!({})).await.json()["status"], "paused");

    drop(unfinished);
    eventually("room", async || (api.upload("/api/v1/three", body.clone()).await.status == 201).then_some(())).await;
}
