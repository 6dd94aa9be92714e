//! Names, links and pictures.

use fantoccini::key::Key;
use serde_json::json;
use warren_integration_tests::{Api, eventually};

use crate::page::Page;

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_game_is_named_and_found_again() {
    const NAME: &str = "Zoë's <b>ship</b>";
    let page = Page::open("life").await;
    page.warren.api.post("/api/v1/life", json!({"pattern": "acorn", "start": false})).await.json();
    page.open_pattern("Loafer").await;
    page.fill("Name", &format!("{NAME}{}", Key::Enter)).await;
    let has_title = async || (page.browser.title().await.ok()? == format!("{NAME} · Warren")).then_some(());
    eventually("the name in the tab", has_title).await;
    page.click("RLE").await;
    assert!(String::from_utf8(page.downloaded("-s-b-ship-b-0.rle").await).unwrap().contains("x = 9, y = 9"));

    page.click("Games").await;
    page.lists(".games strong", &[NAME, "Acorn"]).await;
    page.lists(".games .badge canvas", &["", ""]).await;
    page.fill("Find a game", "SHIP").await;
    page.lists(".games strong", &[NAME]).await;
    page.reload().await;
    page.lists(".games strong", &[NAME]).await;
    page.enter(".games .open").await;
    page.holds("Name", NAME).await;
    page.figure("Population", |population| population == 20).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn links_hold_a_generation_and_a_view_or_the_pattern_itself() {
    let page = Page::open("life").await;
    page.open_pattern("R-pentomino").await;
    let game = page.game().await;
    page.click("Step").await;
    page.figure("Population", |population| population == 6).await;
    let fitted = page.scale().await;
    page.click("Zoom in").await;
    eventually("a closer view", async || (page.scale().await == 2.0 * fitted).then_some(())).await;
    page.click("Link").await;
    let this_view = page.value("This view").await;
    let to_watch = page.value("To watch").await;
    let pattern = page.value("The pattern itself").await;
    page.warren.api.post(&Api::path_of(&game, "life", "/jump?wait=60"), json!({"to": 8})).await.json();

    page.browser.goto(&to_watch).await.unwrap();
    page.lists(".toolbar h2", &["R-pentomino"]).await;
    page.figure("Generation", |generation| generation == 8).await;
    assert!(page.texts("aside, .transport").await.is_empty());
    let before = page.game().await;
    page.stroke(&[(0, 0)]).await;
    page.type_keys("r. ").await;

    page.browser.goto(&this_view).await.unwrap();
    page.shows("[data-figure=Generation]", "1of 8").await;
    eventually("the same view", async || (page.scale().await == 2.0 * fitted).then_some(())).await;
    assert_eq!(page.game().await["sequence"], before["sequence"], "one who watches changes nothing");

    page.visit("games").await;
    page.lacks(".toolbar").await;
    page.warren.api.post(&Api::path_of(&game, "life", "/rewind"), json!({})).await.json();
    page.browser.goto(&this_view).await.unwrap();
    page.shows(".error", "has no generation 1, so this is 0").await;

    page.browser.goto(&pattern).await.unwrap();
    page.lacks(".caption").await;
    page.figure("Population", |population| population == 6).await;
    assert_ne!(page.game().await["gameId"], game["gameId"]);
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_picture_takes_the_selection_a_range_and_a_step() {
    let page = Page::open("life").await;
    page.pick("Pulsar").await;
    page.stroke(&[(0, 0)]).await;
    page.holds("Name", "Pulsar").await;
    page.click("Select").await;
    page.stroke(&[(-10, -8), (9, 7)]).await;
    page.click("Picture").await;
    page.fill("Cell size", "5").await;
    page.shows("dialog", "100 × 80 pixels").await;
    page.click("GIF").await;
    page.fill("At generation", "0").await;
    page.fill("Generations", "1e1").await;
    page.fill("Show every", "2").await;
    page.click("Download").await;

    let query = "/board?format=gif&x=-10&y=-8&width=20&height=16&scale=5&generations=10&step=2&intervalMs=80";
    let expected = page.warren.api.get(&Api::path_of(&page.game().await, "life", query)).await;
    assert_eq!(page.downloaded("pulsar.gif").await, expected.body);
    page.close(&[]).await;
}
