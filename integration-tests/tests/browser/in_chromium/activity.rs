//! What a running game shows between two events: how far it has got, and what it waits for.

use serde_json::json;
use warren_integration_tests::{Warren, eventually};

use crate::page::Page;

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_jump_shows_its_progress_as_it_goes() {
    let page = Page::open("games").await;
    let for_ever = json!({"random": "256x256", "rule": "B34/S34:T256,256", "jump": "1000000000000"});
    let game = page.warren.api.post("/api/v1/life", for_ever).await.json();
    page.shows(".games .standing", "of 1,000,000,000,000 generations").await;

    page.visit(&format!("life/{}", game["gameId"].as_str().unwrap())).await;
    let progress = async || page.texts(".caption").await.into_iter().find(|text| text.contains("of 1,000,000,000,000"));
    let first = eventually("progress", progress).await;
    eventually("more progress", async || progress().await.filter(|later| *later != first)).await;
    assert_eq!(page.game().await["sequence"], 0, "no event told the page");
    page.click("Stop").await;
    page.lacks(".caption").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium and RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_game_says_that_it_waits_for_a_stopped_service() {
    let mut warren = Warren::separate(&[]).await;
    warren.stop("player2").await;
    let game = warren.api.post("/api/v1/three", json!({"value": 56})).await.json();
    let id = game["gameId"].as_str().unwrap();
    let mut page = Page::of(warren, &format!("games/{id}")).await;
    page.shows("main header p", "Waiting for player2 to take its turn").await;
    page.visit(&format!("three/{id}")).await;
    page.shows(".prompt", "Waiting for player2 to take its turn").await;

    page.warren.start("player2");
    page.lists(".prompt", &["Player 1 wins, after 4 moves."]).await;
    page.close(&[]).await;
}
