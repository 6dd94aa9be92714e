//! The alien invasion.

use fantoccini::key::Key;
use warren_integration_tests::Api;

use crate::page::Page;

const MARKUP: &str = "<img src=x onerror=alert(1)>";

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_city_named_like_markup_is_only_text() {
    let page = Page::open("aliens").await;
    page.click("Paste").await;
    page.fill("Map text", MARKUP).await;
    page.fill("Aliens", "2").await;
    page.click("Invade").await;
    page.shows(".fights", "destroyed by aliens 1 and 2").await;
    page.click(MARKUP).await;
    page.shows(".tooltip strong", MARKUP).await;
    assert_eq!(page.run("return document.querySelectorAll('main img').length", &[]).await, 0);
    page.shows(".rounds", "Of 2 aliens, none survived, 2 died fighting.").await;

    page.reload().await;
    page.click("New invasion").await;
    page.holds("Map text", MARKUP).await;
    assert!(page.control("Map text").await.is_displayed().await.unwrap(), "the pasted map is still the chosen one");
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn an_invasion_is_replayed_and_what_is_left_is_downloaded() {
    let page = Page::open("aliens").await;
    page.fill("Cities a side", "6").await;
    page.fill("Aliens", "0").await;
    page.click("Invade").await;
    page.shows("form .error", "at least 1 alien").await;
    page.fill("Aliens", "20").await;
    page.fill("Seed", "7").await;
    page.click("Invade").await;

    let game = page.warren.api.at_rest(&page.game().await).await;
    let destroyed = game["result"]["destroyed"].as_u64().unwrap();
    assert!(destroyed > 0);
    page.reload().await;
    page.figure("Destroyed", |shown| shown == destroyed).await;
    assert_eq!(page.texts(".fights li").await.len() as u64, destroyed);
    page.press("Replay", &Key::Home).await;
    page.figure("Standing", |standing| standing == 36).await;
    page.lacks(".fights li").await;

    page.click("What is left").await;
    assert_eq!(page.downloaded("txt").await, page.warren.api.get(&Api::path_of(&game, "aliens", "/map")).await.body);
    page.close(&["status of 400"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn the_replay_skips_the_rounds_after_the_last_fight() {
    let page = Page::open("games").await;
    let game =
        page.warren.api.upload("/api/v1/aliens?aliens=1&wait=60", "Ash east=Birch\nBirch west=Ash\n").await.json();
    page.visit(&format!("aliens/{}", game["gameId"].as_str().unwrap())).await;
    page.figure("Round", |round| round == 10_000).await;
    page.press("Replay", &Key::Left).await;
    page.figure("Round", |round| round == 0).await;
    page.close(&[]).await;
}
