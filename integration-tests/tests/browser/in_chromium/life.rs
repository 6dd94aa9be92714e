//! The Game of Life: drawing, running, and how a run ends.

use fantoccini::key::Key;
use serde_json::json;
use warren_integration_tests::{Api, eventually};

use crate::page::Page;

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_blinker_drawn_with_the_mouse_is_reported_as_an_oscillator() {
    let page = Page::open("life").await;
    page.shows(".featured", "Gosper glider gun").await;
    assert_eq!(page.warren.api.get("/api/v1/games").await.json()["games"], json!([]), "a visit makes no game");

    for x in [-1, 0, 1] {
        page.stroke(&[(x, 0)]).await;
    }
    page.click("Start").await;
    page.shows("dialog h2", "Oscillator, period 2").await;
    let report = [
        "Generations survived2",
        "Survival rate33.33%",
        "Initial population3",
        "Final population3",
        "Peak population3",
        "Average population3",
        "Total births4",
        "Total deaths4",
        "Births per generation2",
        "Deaths per generation2",
    ];
    assert_eq!(page.texts("dialog .figure").await, report);

    page.click("Back to the board").await;
    page.fill("Jump to generation", &format!("1{}", Key::Enter)).await;
    page.until_painted(0, -1).await;
    assert!(!page.is_painted(-1, 0).await, "at generation 1 it stands upright");
    page.click("Continue from here").await;
    page.lacks(".caption").await;
    page.click("Step").await;
    page.figure("Births", |births| births == 2).await;
    page.click("Reset").await;
    page.figure("Population", |population| population == 0).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_fast_drag_has_no_gaps_and_does_not_wait_for_the_server() {
    let page = Page::open("life").await;
    page.shows(".featured", "Acorn").await;
    page.warren.process("warren").signal("STOP");
    page.stroke(&[(-30, -10), (29, -10)]).await;
    page.until_painted(0, -10).await;
    page.warren.process("warren").signal("CONT");
    let drawn = page.until(|game| game["result"]["population"] == "60").await;
    assert_eq!(drawn["result"]["bounds"], json!({"x": "-30", "y": "-10", "width": "60", "height": "1"}));

    // A stroke that begins on a live cell erases.
    page.stroke(&[(0, -10), (29, -10)]).await;
    page.figure("Population", |population| population == 30).await;

    let scale = page.scale().await;
    page.press("Board", &format!("+{}{}{}{}", Key::Shift, Key::Down, Key::Null, Key::Enter)).await;
    page.figure("Population", |population| population == 31).await;
    eventually("a closer view", async || (page.scale().await == 2.0 * scale).then_some(())).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn speed_and_limit_change_while_it_runs() {
    let page = Page::open("life").await;
    page.fill("Steps a second", &format!("0.1{}", Key::Enter)).await;
    page.click("Gosper glider gun").await;
    page.shows("button.play", "Stop").await;
    assert_eq!(page.game().await["settings"]["intervalMs"], 6_000);

    page.fill("Generation limit", &format!("4e1{}", Key::Enter)).await;
    page.fill("Steps a second", &format!("100{}", Key::Enter)).await;
    page.shows("dialog h2", "Generation limit reached").await;
    page.figure("Generation", |generation| generation == 40).await;
    assert_eq!(page.game().await["settings"]["intervalMs"], 10);
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_pasted_pattern_runs_jumps_and_downloads() {
    let page = Page::open("life").await;
    page.paste("x = 3, y = 1\n3o?!").await;
    page.shows(".stage .error", "line 2, column 3").await;

    page.paste("#C <script>alert(1)</script>\nx = 3, y = 3\nbo$2bo$3o!").await;
    page.click("Open as a new game").await;
    page.figure("Population", |population| population == 5).await;
    page.shows(".about", "c/4 diagonal").await;

    // So far out, a floating-point number cannot tell one cell from the next.
    page.fill("Jump to generation", &format!("4e20{}", Key::Enter)).await;
    page.shows("[data-figure=Generation]", "400,000,000,000,000,000,000").await;
    page.lacks(".caption").await;
    page.click("RLE").await;
    let board = page.warren.api.get(&Api::path_of(&page.game().await, "life", "/board")).await;
    assert_eq!(page.downloaded("rle").await, board.body);
    page.until_middle_is_painted().await;
    page.close(&["status of 400"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_game_goes_on_through_a_reload_and_a_restart_of_the_server() {
    let mut page = Page::open("life").await;
    page.click("Gosper glider gun").await;
    let seen = page.figure("Generation", |generation| generation > 2).await;
    page.reload().await;
    page.figure("Generation", |generation| generation > seen + 2).await;

    page.warren.kill("warren");
    page.shows(".banner", "Connection lost").await;
    let seen = page.figure("Generation", |_| true).await;
    page.warren.start("warren");
    page.lacks(".banner strong").await;
    page.figure("Generation", |generation| generation > seen + 20).await;

    page.click("Stop").await;
    let stopped = page.until(|game| game["status"] == "paused").await;
    let last: u64 = stopped["result"]["generation"].as_str().unwrap().parse().unwrap();
    page.figure("Generation", |generation| generation == last).await;
    page.close(&["net::ERR_", "status of 503"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn extinction_and_still_lifes_are_named_and_the_view_pans() {
    let page = Page::open("life").await;
    page.shows(".featured", "Acorn").await;
    page.stroke(&[(0, 0)]).await;
    page.click("Start").await;
    page.shows("dialog h2", "Extinction").await;
    page.click("Back to the board").await;
    page.stroke(&[(0, 0), (1, 0), (1, 1), (0, 1)]).await;
    page.until(|game| game["result"]["population"] == "4").await;
    page.click("Start").await;
    page.shows("dialog h2", "Still life").await;
    page.click("Back to the board").await;

    page.click("Pan").await;
    page.stroke(&[(5, 5), (15, 10)]).await;
    page.until_painted(10, 5).await;
    assert!(!page.is_painted(0, 0).await);
    page.press("Board", &Key::Left.to_string()).await;
    eventually("the block to move", async || (!page.is_painted(10, 5).await).then_some(())).await;
    assert_eq!(page.warren.api.summary(&page.game().await).await["status"], "finished", "panning edits nothing");
    page.close(&[]).await;
}
