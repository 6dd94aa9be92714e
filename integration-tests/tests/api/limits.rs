//! What a user sees on reaching a limit that the operator has set.

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, Warren, eventually};

use crate::{GLIDER, endless};

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_refusal_names_the_limit() {
    let limits = [
        ("WARREN_MAX_BODY_MB", "1"),
        ("WARREN_MAX_PATTERN_MB", "1"),
        ("WARREN_LIFE_MEMORY_MB", "8"),
        ("WARREN_MAX_CITIES", "2"),
        ("WARREN_MAX_VIEWERS", "1"),
    ];
    let warren = Warren::single(&limits).await;
    let api = &warren.api;
    let announced = api.request(Method::POST, "/api/v1/life").header("content-length", "1048577");
    let never_sent = reqwest::Body::wrap_stream(futures::stream::pending::<std::io::Result<Vec<u8>>>());
    Reply::to(announced.body(never_sent)).await.refused(413, "WARREN_MAX_BODY_MB");
    api.post("/api/v1/life", json!({"random": "20000x20000"})).await.refused(413, "8 MiB");
    api.upload("/api/v1/aliens?aliens=1", "Ash north=Birch east=Cedar\n").await.refused(413, "WARREN_MAX_CITIES");
    let large = api.post("/api/v1/life", json!({"random": "2000x2000", "start": false})).await.json();
    api.get(&Api::path_of(&large, "life", "/board")).await.refused(413, "1 MiB");

    let watch =
        || api.request(Method::GET, &Api::path_of(&large, "games", "/events")).header("accept", "text/event-stream");
    let first = watch().send().await.unwrap();
    Reply::to(watch()).await.refused(429, "WARREN_MAX_VIEWERS");
    drop(first);
    eventually("the seat to be free", async || watch().send().await.unwrap().error_for_status().ok()).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn overload_refuses_new_games_while_accepted_ones_go_on() {
    let warren = Warren::single(&[("WARREN_MAX_RUNNING_GAMES", "1")]).await;
    let api = &warren.api;
    let accepted = api.post("/api/v1/life", endless(10)).await.json();
    // The count of running games is refreshed twice a second, so the limit can be passed for that long.
    let refusal = eventually("a refusal", async || {
        Some(api.upload("/api/v1/life", GLIDER).await).filter(|reply| reply.status != 201)
    })
    .await;
    refusal.refused(429, "WARREN_MAX_RUNNING_GAMES");
    assert!(refusal.headers.contains_key("retry-after"));
    api.patch(&Api::path_of(&accepted, "life", ""), json!({"generations": 20})).await.json();
    assert_eq!(api.at_rest(&accepted).await["status"], "finished");
    eventually("room", async || (api.upload("/api/v1/life", GLIDER).await.status == 201).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_game_pauses_unless_it_is_watched_and_a_stalled_viewer_holds_up_nobody() {
    let warren = Warren::single(&[("WARREN_UNWATCHED_SECONDS", "8")]).await;
    let api = &warren.api;
    let watched = api.post("/api/v1/life", endless(10)).await.json();
    let watch = || {
        api.request(Method::GET, &Api::path_of(&watched, "games", "/events"))
            .header("accept", "text/event-stream")
            .send()
    };
    let (_never_read, mut viewer) = (watch().await.unwrap(), watch().await.unwrap());
    tokio::spawn(async move { while let Ok(Some(_)) = viewer.chunk().await {} });

    let forgotten = api.post("/api/v1/life", endless(10)).await.json();
    let paused = api.at_rest(&forgotten).await;
    assert!(paused["reason"].as_str().unwrap().contains("8 s with nobody watching"), "{paused}");
    let further =
        api.until(&watched, |game| game["sequence"].as_u64() > Some(900) || game["status"] != "running").await;
    assert_eq!(further["status"], "running");
    api.post(&Api::path_of(&forgotten, "life", "/start"), Value::Null).await.json();
    api.until(&forgotten, |game| game["sequence"].as_u64() > Some(820)).await;
    api.verified(&forgotten).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_job_past_its_time_or_memory_fails_with_the_reason() {
    let warren = Warren::single(&[("WARREN_MAX_JOB_SECONDS", "1"), ("WARREN_LIFE_MEMORY_MB", "4")]).await;
    let api = &warren.api;
    let slow = json!({"random": "64x64", "rule": "B34/S34:T64,64", "jump": "1000000000000000"});
    let slow = api.post("/api/v1/life?wait=60", slow).await.json();
    assert!(
        slow["status"] == "failed" && slow["reason"].as_str().unwrap().contains("WARREN_MAX_JOB_SECONDS"),
        "{slow}"
    );
    let retried = api.post(&Api::path_of(&slow, "games", "/retry?wait=60"), Value::Null).await.json();
    assert_eq!(crate::column(&api.verified(&retried).await, "type"), json!(["START_GAME", "FAIL", "RETRY", "FAIL"]));

    let warren = Warren::single(&[("WARREN_LIFE_MEMORY_MB", "4")]).await;
    let growing =
        warren.api.post("/api/v1/life?wait=60", json!({"pattern": "r-pentomino", "rule": "B23/S23"})).await.json();
    assert!(
        growing["status"] == "failed" && growing["reason"].as_str().unwrap().contains("memory limit of 4 MiB"),
        "{growing}"
    );
}
