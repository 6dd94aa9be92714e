//! The Game of Three.

use crate::page::Page;

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_person_wins_and_the_services_play_each_other() {
    let page = Page::open("three").await;
    page.fill("Starting number", "56").await;
    page.click("Start a game").await;
    page.shows(".prompt", "Player 1 wins, after 4 moves").await;
    let sums = ["Starts with 56", "(56 + 1) ÷ 3 = 19", "(19 − 1) ÷ 3 = 6", "(6 + 0) ÷ 3 = 2", "(2 + 1) ÷ 3 = 1"];
    assert_eq!(page.texts(".move p").await, sums);

    // The first seat.
    page.click("Me").await;
    page.fill("Starting number", "56").await;
    page.click("Start a game").await;
    page.click("+1").await;
    page.shows(".error", "does not divide by three").await;
    page.click("−1").await;
    page.shows(".moves", "= 2").await;
    page.reload().await;
    page.click("+1").await;
    page.shows(".prompt", "You win").await;
    assert_eq!(page.game().await["result"]["winner"], "PLAYER_1");
    page.close(&["status of 400"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_pause_holds_back_the_moves() {
    let page = Page::open("three").await;
    page.fill("Starting number", "56").await;
    page.fill("Pause", "60001").await;
    page.click("Start a game").await;
    page.shows("form .error", "60001").await;

    page.fill("Pause", "6e4").await;
    page.click("Start a game").await;
    page.shows(".prompt", "to move").await;
    let game = page.game().await;
    assert_eq!(game["settings"]["intervalMs"], 60_000);
    assert_eq!(game["status"], "running");
    assert_eq!(page.value("Pause").await, "6e4", "kept for the next game");
    page.close(&["status of 400"]).await;
}
