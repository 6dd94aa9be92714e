//! The logs at their default level.

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Reply, Warren, eventually, on_both_buses};

on_both_buses!(each_request_move_and_ending_has_a_line_with_the_games_id);

async fn assert_logged(warren: &Warren, service: &str, game: &Value, words: &str) {
    let game_id = game["gameId"].as_str().unwrap();
    let process = warren.process(warren.host_of(service));
    let has_line = || process.log().lines().any(|line| line.contains(words) && line.contains(game_id));
    eventually(words, async || has_line().then_some(())).await;
}

async fn each_request_move_and_ending_has_a_line_with_the_games_id(warren: Warren) {
    let three = warren.api.post("/api/v1/three?wait=60", json!({"value": 14})).await.json();
    assert_logged(&warren, "gateway", &three, "POST /api/v1/three 201 in").await;
    assert_logged(&warren, "player1", &three, "player 1 starts with 14").await;
    assert_logged(&warren, "player2", &three, "player 2: (14 + 1) / 3 = 5").await;
    assert_logged(&warren, "player1", &three, "player 1: (5 + 1) / 3 = 2").await;
    assert_logged(&warren, "player2", &three, "player 2: (2 + 1) / 3 = 1, and wins").await;

    let life = warren.api.post("/api/v1/life?wait=60", json!({"pattern": "diehard"})).await.json();
    assert_logged(&warren, "life-worker", &life, "Life ends at generation 130, population 0: extinction").await;

    let map = "Ash east=Birch\nBirch west=Ash\n";
    let aliens =
        warren.api.post("/api/v1/aliens?wait=60", json!({"map": map, "aliens": 1, "maxMoves": 7})).await.json();
    let ending = "the invasion ends at round 7: 0 of 2 cities destroyed, 1 of 1 aliens alive";
    assert_logged(&warren, "alien-sim", &aliens, ending).await;

    let log = warren.process(warren.host_of("gateway")).log();
    assert!(!log.contains("/readyz"), "probes are logged: {log}");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_query_stays_out_of_the_log_and_a_path_stays_on_its_line() {
    let warren = Warren::single(&[]).await;

    warren.api.get("/nowhere%0Aforged%1B[2J?token=sesame").await.refused(404, "no route");

    let log = eventually("the line", async || Some(warren.process("warren").log()).filter(|log| log.contains("404")));
    let log = log.await;
    assert!(log.contains("GET /nowhere%0Aforged%1B[2J 404"), "{log}");
    assert!(!log.contains("sesame"), "{log}");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_flood_of_requests_is_summed_up_and_every_one_is_counted() {
    const REQUESTS: usize = 2_000;
    let warren = Warren::single(&[("WARREN_LOG_FORMAT", "json")]).await;

    for _ in 0..REQUESTS / 100 {
        join_all((0..100).map(|_| Reply::to(warren.api.request(Method::GET, "/nowhere")))).await;
    }

    let shown_when_all_are_counted = async || {
        let lines: Vec<Value> = warren.process("warren").log().lines().filter_map(|line| line.parse().ok()).collect();
        let messages = || lines.iter().filter_map(|line| line["message"].as_str());
        let shown = messages().filter(|message| message.starts_with("GET /nowhere 404")).count();
        let counts = messages().filter_map(|message| message.strip_suffix(" not shown")?.rsplit(' ').next());
        let not_shown: usize = counts.map(|count| count.parse::<usize>().unwrap()).sum();
        (shown + not_shown == REQUESTS).then_some(shown)
    };
    let shown = eventually("the sums", shown_when_all_are_counted).await;
    assert!(shown < REQUESTS / 4, "{shown} lines");
}
