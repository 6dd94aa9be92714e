//! Watching Life: playing on past dead ends, long steps, the camera, the chart, and the keys.

use fantoccini::key::Key;
use serde_json::json;
use warren_integration_tests::eventually;

use crate::page::Page;

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_pulsar_is_watched_for_100_generations_with_what_it_is_beside_it() {
    let page = Page::open("life").await;
    page.open_pattern("Pulsar").await;
    page.click("Start").await;
    page.lists(".about .identity dd", &["Oscillator", "Pulsar", "3"]).await;
    page.figure("Generation", |generation| generation >= 100).await;
    assert!(page.texts("dialog").await.is_empty());
    assert_eq!(page.game().await["status"], "running");
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_drawing_stops_at_its_dead_end_and_keeps_running_when_told_to() {
    let page = Page::open("life").await;
    page.shows(".featured", "Acorn").await;
    page.stroke(&[(-1, -20), (1, -20)]).await;
    page.click("Start").await;
    page.shows("dialog h2", "Oscillator, period 2").await;
    page.enter("dialog .row button:nth-child(2)").await;
    page.figure("Generation", |generation| generation > 10).await;
    assert_eq!(page.game().await["settings"]["endless"], true);
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn the_camera_follows_a_glider_at_hyperspeed() {
    let page = Page::open("life").await;
    page.open_pattern("Glider").await;
    page.shows("[aria-pressed=true]", "Follow the cells").await;
    page.fill("Step size", &format!("2^20{}", Key::Enter)).await;
    page.click("Step").await;
    page.figure("Generation", |generation| generation == 1 << 20).await;

    page.click("Hyperspeed").await;
    page.click("Start").await;
    page.holds("Step size", "2^23").await;
    page.until_middle_is_painted().await;

    page.press("Board", &Key::Left).await;
    page.shows("[aria-pressed=false]", "Follow the cells").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn after_a_click_on_a_button_the_keys_are_still_the_games() {
    let page = Page::open("life").await;
    page.open_pattern("Gosper glider gun").await;
    page.click("Step").await;
    page.type_keys("..,").await;
    page.shows("[data-figure=Generation]", "2of 3").await;
    page.type_keys(". ").await;
    page.shows("button.play", "Stop").await;
    page.type_keys(" ").await;
    page.shows("button.play", "Start").await;

    // A button that is reached with Tab is pressed by Space, as anywhere.
    page.type_keys(&format!("{} ", Key::Tab)).await;
    page.figure("Generation", |generation| generation == 0).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_flat_out_run_has_its_curve_and_its_lifespan_and_keeps_its_peak() {
    let page = Page::open("games").await;
    for (limit, lifespan) in [(0, "Generations survived1,103"), (2_000, "Lifespan1,103 generations")] {
        let settings = json!({"pattern": "r-pentomino", "generations": limit});
        let game = page.warren.api.post("/api/v1/life?wait=60", settings).await.json();
        page.visit(&format!("life/{}", game["gameId"].as_str().unwrap())).await;
        page.figure("Generation", |generation| game["result"]["generation"] == generation.to_string().as_str()).await;
        page.click("Report").await;
        page.shows("dialog", lifespan).await;
        page.click("Back to the board").await;
    }
    let points = "return document.querySelector('.curve').getAttribute('d').split('L').length";
    eventually("the whole curve", async || (page.run(points, &[]).await.as_u64()? > 300).then_some(())).await;
    page.shows(".timeline", "peak 319").await;

    page.fill("Jump to generation", &format!("1e12{}", Key::Enter)).await;
    page.shows("[data-figure=Generation]", "1,000,000,000,000").await;
    page.shows(".timeline", "highest seen 319").await;
    page.close(&[]).await;
}
