//! The list of games, a chain, and the token.

use serde_json::json;
use warren_integration_tests::{Warren, check_chain, export_of_chess};

use crate::page::Page;

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn with_the_token_a_game_is_found_verified_and_exported() {
    let warren = Warren::single(&[("WARREN_TOKEN", "sesame")]).await;
    warren.api.post("/api/v1/three?wait=60", json!({"value": 56})).await.json();
    warren.api.post("/api/v1/life", json!({"pattern": "glider", "start": false})).await.json();
    let page = Page::of(warren, "games").await;
    page.fill("Token", "barley").await;
    page.click("Unlock").await;
    page.shows("dialog .error", "not this Warren's token").await;
    page.fill("Token", "sesame").await;
    page.click("Unlock").await;
    page.shows(".games", "5 cells").await;

    page.control("Status").await.select_by_value("finished").await.unwrap();
    page.lacks(".games .badge.life").await;
    page.click("5 events").await;
    page.click("Chain").await;
    page.shows(".chain", "END_GAME").await;
    page.click("Verify").await;
    page.shows(".verdict", "The chain is sound. 5 events").await;
    page.click("Export").await;
    let lines = String::from_utf8(page.downloaded("jsonl").await).unwrap();
    let events: Vec<_> =
        lines.lines().filter_map(|line| line.parse::<serde_json::Value>().unwrap().get("event").cloned()).collect();
    assert!(lines.starts_with(r#"{"warrenExport""#));
    assert_eq!(events.len(), 5);
    check_chain(&events);

    // These moves come over an event stream, which needs the token too.
    page.click("Open").await;
    page.shows(".prompt", "Player 1 wins").await;
    page.close(&["status of 401"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_kind_of_game_that_the_page_does_not_know_is_listed_with_its_events() {
    let warren = Warren::single(&[]).await;
    warren.api.upload("/api/v1/games/import", export_of_chess(3)).await.json();
    let page = Page::of(warren, "games").await;
    page.shows(".games", "chess").await;
    page.click("3 events").await;
    page.shows(".sequence-diagram", "MOVE").await;
    page.close(&[]).await;
}
