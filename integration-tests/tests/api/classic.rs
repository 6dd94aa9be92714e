//! The routes of the original Life service: one queue of states, and the default game that feeds it.

use futures::future::join_all;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use warren_integration_tests::{Api, Process, Warren, binary, eventually, on_both_buses};

use crate::{column, generation};

on_both_buses!(
    states_come_out_as_they_went_in,
    the_default_game_adds_each_generation_once { "WARREN_PROFILE": "test" },
    the_auto_profile_starts_it { "WARREN_PROFILE": "auto", "WARREN_DEFAULT_BOARD": "4x3" },
);

const DEFAULT_GAME: &str = "00000000-0000-7000-8000-000000000001";

fn state(generation: u32) -> Value {
    json!({"population": 1, "generation": generation, "grid": [[{"alive": true}, {"alive": false}]]})
}

async fn take_all(api: &Api) -> Vec<Value> {
    serde_json::from_value(api.get("/queue/dequeue/all").await.json()).unwrap()
}

async fn until_generation(api: &Api, least: u64) {
    api.until(&json!({"gameId": DEFAULT_GAME}), |game| generation(game) >= least).await;
}

async fn states_come_out_as_they_went_in(warren: Warren) {
    let api = &warren.api;
    api.post("/send", json!({})).await.refused(404, "empty");
    for (generation, route) in (0..).zip(["/queue", "/enqueue", "/queue/enqueue", "/queue", "/queue"]) {
        api.post(route, state(generation)).await.json();
    }
    api.post("/queue", json!({"population": 2, "generation": 0, "grid": [[{"alive": true}]]}))
        .await
        .refused(400, "population");
    api.post("/queue", json!({"population": 0, "generation": 0, "grid": [[{"alive": false}], []]}))
        .await
        .refused(400, "row");
    assert_eq!(api.post("/send", json!({})).await.json(), state(0));
    assert_eq!(api.get("/dequeue").await.json(), state(1));
    assert_eq!(api.post("/queue/dequeue", Value::Null).await.json(), state(2));
    assert_eq!(take_all(api).await, [state(3), state(4)]);
    api.post("/queue", state(5)).await.json();
    api.delete("/queue/clear").await.json();
    assert_eq!(take_all(api).await, [] as [Value; 0]);
}

async fn the_default_game_adds_each_generation_once(warren: Warren) {
    let api = &warren.api;
    let press = async |route| api.post(route, Value::Null).await;
    press("/stop").await.refused(400, "not running");
    press("/start").await.json();
    press("/game/start").await.refused(400, "already");
    // Takes, stops and starts race the running game, and none of them may repeat or lose a generation.
    let mut states = Vec::new();
    for round in 1..=10 {
        until_generation(api, round * 8).await;
        states.extend(join_all((0..4).map(|_| press("/send"))).await.iter().map(|reply| reply.json()));
        press("/game/stop").await.json();
        press("/start").await.json();
    }
    states.extend(take_all(api).await);
    states.sort_by_key(|state| state["generation"].as_u64());
    assert_eq!(column(&states, "generation"), json!(Vec::from_iter(0..states.len().max(80))));

    assert_eq!(press("/reset").await.json()["status"], "paused");
    assert_eq!(take_all(api).await, [] as [Value; 0]);
    press("/start").await.json();
    until_generation(api, 2).await;
    assert_eq!(take_all(api).await[..2], states[..2], "the test profile has a fixed seed");
    api.verified(&json!({"gameId": DEFAULT_GAME})).await;
    api.delete(&format!("/api/v1/games/{DEFAULT_GAME}")).await.refused(409, "/reset");
    assert!(warren.file("warren.db").exists(), "a database that is named is not thrown away");
}

async fn the_auto_profile_starts_it(warren: Warren) {
    let first = eventually("a state", async || take_all(&warren.api).await.into_iter().next()).await;
    assert_eq!((&first["generation"], first["grid"].as_array().unwrap().len()), (&json!(0), 3));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_full_queue_refuses_and_the_game_waits() {
    let warren = Warren::single(&[("WARREN_PROFILE", "test")]).await;
    let api = &warren.api;
    stream::iter(0..9_998).for_each_concurrent(16, async |_| drop(api.post("/queue", state(7)).await.json())).await;
    api.post("/start", Value::Null).await.json();
    until_generation(api, 2).await;
    let refusal = api.post("/queue", state(7)).await;
    refusal.refused(429, "full");
    assert!(refusal.headers.contains_key("retry-after"));

    let mut states = take_all(api).await;
    until_generation(api, 4).await;
    states.extend(take_all(api).await);
    assert_eq!(column(&states[9_997..10_002], "generation"), json!([7, 0, 1, 2, 3]));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_local_profile_plays_in_the_terminal_with_no_api() {
    let warren = Warren::new(&[("WARREN_PROFILE", "local"), ("WARREN_DEFAULT_INTERVAL_MS", "10")]);
    let mut local = Process::spawn(binary("warren").envs(&warren.settings), &warren.file("screen"));
    eventually("some generations", async || local.log().to_lowercase().contains("generation 3").then_some(())).await;
    assert!(std::net::TcpStream::connect(warren.api.url.trim_start_matches("http://")).is_err());
    local.signal("INT");
    assert!(local.exit_status().await.success());
    assert!(!warren.file("warren.db").exists());
}
