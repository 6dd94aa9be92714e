//! A game's events as a sequence diagram.

use serde_json::{Value, json};
use warren_integration_tests::{Api, eventually};

use crate::page::Page;

async fn visit(page: &Page, game: &Value) {
    page.visit(&format!("games/{}", game["gameId"].as_str().unwrap())).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn three_shows_who_moved_and_the_ledgers_times_as_it_is_played() {
    let page = Page::open("games").await;
    let api = &page.warren.api;
    let game = api.post("/api/v1/three?wait=60", json!({"value": 19, "player1": "manual"})).await.json();
    visit(&page, &game).await;
    page.lists(".lanes strong", &["gateway", "player1", "player2", "ledger"]).await;
    let hops = [
        "gateway to player1: command: create",
        "player1 to ledger: START_GAME19",
        "ledger to player2: turn",
        "player2 to ledger: NEXT_MOVE6",
        "gateway to player1: a person's move",
        "player1 to ledger: NEXT_MOVE2",
        "ledger to player2: turn",
        "player2 to ledger: END_GAME1",
    ];
    page.lists(".hop", &hops[..4]).await;
    api.post(&Api::path_of(&game, "three", "/moves"), json!({"add": 0})).await.json();
    page.lists(".hop", &hops).await;

    let events = api.verified(&game).await;
    let between = "return (Date.parse(arguments[1]) - Date.parse(arguments[0])).toLocaleString('en') + ' ms'";
    let expected = page.run(between, &[events[0]["created"].clone(), events[1]["created"].clone()]).await;
    assert_eq!(page.texts(".sequence-diagram time").await[1], expected);

    // A program plays player 1, and posts its moves to the service of player 2.
    let opening = json!({
        "gameId": uuid::Uuid::new_v4().to_string(),
        "type": "START_GAME",
        "player": "PLAYER_1",
        "moveValue": 56,
    });
    api.post("/player2", opening.clone()).await.json();
    visit(&page, &opening).await;
    let hops = [
        "gateway to player2: a posted move",
        "player2 to ledger: START_GAME56",
        "player2 to ledger: its replyNEXT_MOVE19",
    ];
    page.lists(".hop", &hops).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn life_tells_a_step_from_a_turn_and_a_long_chain_is_shown_a_window_at_a_time() {
    let page = Page::open("games").await;
    let api = &page.warren.api;
    let gun = json!({"pattern": "gosper-gun", "intervalMs": 50, "generations": 0, "start": false});
    let game = api.post("/api/v1/life", gun).await.json();
    visit(&page, &game).await;
    for command in ["/step", "/start"] {
        api.post(&Api::path_of(&game, "life", command), Value::Null).await.json();
    }
    let window_has_moved = async || {
        let sequences = page.texts(".sequence-diagram .sequence").await;
        (sequences.first()?.replace(',', "").parse::<u64>().unwrap() > 10).then_some(sequences.len())
    };
    assert_eq!(eventually("the window to follow the game", window_has_moved).await, 25);

    page.click("First").await;
    page.shows(".pager", "0 to 24 of").await;
    let causes = page.texts(".hop:not(.proposal) .label").await;
    assert_eq!(causes[..3], ["command: create", "command: step", "command: start"]);
    assert_eq!(causes[4..], ["turn"; 21]);
    api.post(&Api::path_of(&game, "life", "/stop"), Value::Null).await.json();
    page.click("Latest").await;
    page.shows(".sequence-diagram li:last-child", "gateway to life-worker: command: stop").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn an_invasion_is_a_command_and_then_one_job() {
    let page = Page::open("games").await;
    let game = page.warren.api.upload("/api/v1/aliens?aliens=2&seed=1&wait=60", "Ash east=Birch\n").await.json();
    visit(&page, &game).await;
    page.lists(".lanes strong", &["gateway", "alien-sim", "ledger"]).await;
    page.shows(".sequence-diagram li:last-child", "alien-sim to ledger: the job goes onEND_GAME").await;
    let causes = ["gateway to alien-sim: command: create", "ledger to alien-sim: turn"];
    assert_eq!(page.texts(".hop:not(.proposal)").await, causes);
    page.close(&[]).await;
}
