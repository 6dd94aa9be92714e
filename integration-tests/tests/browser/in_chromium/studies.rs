//! The soup census, trials, and the ash of a run.

use fantoccini::key::Key;
use serde_json::{Value, json};
use warren_integration_tests::{Api, eventually};

use crate::page::Page;

const MARKUP: &str = "<img src=x onerror=alert(1)> &#?";

fn apgcodes(objects: &Value) -> Vec<&str> {
    objects.as_array().unwrap().iter().map(|object| object["apgcode"].as_str().unwrap()).collect()
}

/// Waits for the study in the address to end, and gives it.
async fn finished_study(page: &Page) -> Value {
    page.shows(".study .pill.finished", "").await;
    page.game().await
}

/// How many of the legend's shades are on the map.
async fn colours_on_map(page: &Page) -> u64 {
    let script = "const canvas = document.querySelector('.findings canvas');
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        const drawn = new Set(new Uint32Array(data.buffer));
        const packed = (swatch) => getComputedStyle(swatch).backgroundColor.match(/\\d+/g)
            .reduce((sum, part, index) => sum + part * 256 ** index, 255 * 256 ** 3);
        return [...document.querySelectorAll('.scale i')].filter((swatch) => drawn.has(packed(swatch))).length";
    page.run(script, &[]).await.as_u64().unwrap()
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_census_leads_to_a_soup_that_makes_its_rarest_object() {
    let page = Page::open("studies").await;
    page.fill("Soups", "1.5").await;
    page.click("Start a census").await;
    page.shows("form .error", "not a whole number").await;
    page.fill("Soups", "1e2").await;
    page.fill("Seed", MARKUP).await;
    page.click("Start a census").await;

    let census = finished_study(&page).await;
    let result = &census["result"];
    assert_eq!(census["settings"]["seed"], MARKUP);
    page.shows(".question", &format!("Seed {MARKUP}")).await;
    page.figure("Soups", |soups| soups == 100).await;
    page.figure("Objects", |objects| objects == result["totalObjects"]).await;
    page.lists(".object code", &apgcodes(&result["objects"])).await;
    page.lists("[data-key=xs4_33] strong", &["block"]).await;
    page.lists("[data-key=xq4_153] .thumbnail rect", &[""; 5]).await;
    page.lists(".workers b", &["100%"]).await;
    page.shows(".picks li:first-child", &format!("Soup {}", result["longest"][0]["index"])).await;
    assert_eq!(page.run("return document.querySelectorAll('main img').length", &[]).await, 0);
    page.click("CSV").await;
    assert_eq!(
        page.downloaded("csv").await,
        page.warren.api.get(&Api::path_of(&census, "census", "/objects")).await.body
    );

    let rarest = *apgcodes(&result["objects"]).last().unwrap();
    page.fill("Find an object", "Blink").await;
    page.lists(".object code", &["xp2_7"]).await;
    page.fill("Find an object", &Key::Backspace).await;
    page.click("Rarest").await;
    page.reload().await;
    page.lists(".objects li:first-child code", &[rarest]).await;
    page.enter(".object").await;
    page.shows(".life .play", "Stop").await;
    page.click("Flat out").await;
    page.shows(&format!(".ash li[title='{rarest}']"), "×").await;
    page.close(&["status of 400"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_census_fills_in_until_it_is_ended_and_is_then_a_game_like_any_other() {
    let page = Page::open("studies").await;
    page.fill("Soups", "1,000,000,000").await;
    page.fill("Seed", MARKUP).await;
    page.click("Count the objects").await;
    let first = page.figure("Soups", |soups| soups > 0).await;
    page.reload().await;
    page.figure("Soups", |soups| soups > first).await;
    page.shows(".timing", "left").await;
    page.shows(".workers .working", "100%").await;
    page.shows(".objects", "beehive").await;

    page.enter(".study .button").await;
    let census = finished_study(&page).await;
    page.shows(".study .pill", "Ended early").await;
    page.figure("Soups", |soups| soups == census["result"]["soupsDone"]).await;
    page.lacks(".workers .working").await;

    page.click("Games").await;
    page.shows(".games .standing", &format!("Seed {MARKUP} · Ended early")).await;
    assert_eq!(page.run("return document.querySelectorAll('main img').length", &[]).await, 0);
    page.enter(".games .events").await;
    page.lists(".lanes strong", &["gateway", "life-worker", "ledger"]).await;
    page.shows(".sequence-diagram li:last-child", "command: cancel").await;
    page.click("Open").await;
    page.shows(".objects", "beehive").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn many_kinds_are_shown_a_page_at_a_time_and_can_be_searched() {
    let page = Page::open("studies").await;
    page.fill("Soups", "200").await;
    page.control("Known as").await.select_by_label("Day & Night").await.unwrap();
    page.fill("Seed", "many").await;
    let symmetric = async || page.control("Symmetry").await.select_by_value("D8_1").await.ok();
    eventually("the list of symmetries", symmetric).await;
    page.click("Count the objects").await;

    let census = finished_study(&page).await;
    let all = apgcodes(&census["result"]["objects"]);
    assert!(all.len() > 60, "{} kinds fit on one page", all.len());
    page.shows(".question", "Census of Day & Night").await;
    page.lists(".object code", &all[..60]).await;
    page.click("Next").await;
    page.lists(".object code", &all[60..all.len().min(120)]).await;
    page.fill("Find an object", "XP4_").await;
    let period_four: Vec<_> = all.iter().copied().filter(|apgcode| apgcode.starts_with("xp4_")).collect();
    assert!(!period_four.is_empty());
    page.lists(".object code", &period_four).await;
    page.fill("Find an object", "no such thing").await;
    page.shows(".gallery", "No object has that").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn trials_draw_their_curve_and_the_map_of_the_point_that_is_picked() {
    let page = Page::open("trials").await;
    page.fill("Cities a side", "6").await;
    page.click("Try a list").await;
    page.fill("Numbers of aliens", "10..40/10").await;
    page.fill("Trials at each", "2e2").await;
    page.fill("Seed", "7").await;
    page.click("Run the trials").await;

    let trials = finished_study(&page).await;
    page.figure("Trials", |done| done == 800).await;
    page.lists(".points tbody th", &["10", "20", "30", "40"]).await;
    page.lists(".chart .point", &[""; 4]).await;
    let heights = "return [...document.querySelectorAll('.chart .point')].map((point) => point.cy.baseVal.value)";
    let heights: Vec<f64> = serde_json::from_value(page.run(heights, &[]).await).unwrap();
    assert!(heights.is_sorted_by(|one, next| one > next), "more aliens destroy more: {heights:?}");
    page.shows(".findings h2", "with 40 aliens").await;
    eventually("the legend's colours on the map", async || (colours_on_map(&page).await >= 3).then_some(())).await;

    page.press("Aliens on show", &Key::Home).await;
    page.shows(".reading", "With 10 aliens").await;
    page.shows(".findings h2", "with 10 aliens").await;
    let odds = page.warren.api.get(&Api::path_of(&trials, "trials", "/cities?aliens=10")).await.json();
    let likeliest = odds["chances"].as_array().unwrap().iter().filter_map(Value::as_f64).fold(0.0, f64::max);
    page.lists(".picks li:first-child span", &[&format!("{}%", (1000.0 * likeliest).round() / 10.0)]).await;

    page.click("Cities as CSV").await;
    let csv = page.warren.api.get(&Api::path_of(&trials, "trials", "/cities?format=csv")).await.body;
    assert_eq!(page.downloaded("csv").await, csv);

    page.enter(".chain-link").await;
    page.click("Verify").await;
    page.shows(".verdict", "replaying a sample").await;
    page.click("Replay all").await;
    page.shows(".verdict", "replaying the rules gives the same game").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_search_marks_the_aliens_needed_and_a_city_named_like_markup_is_only_text() {
    const CITY: &str = "<img/src/onerror>";
    let page = Page::open("studies").await;
    page.paste(&format!("{CITY} east=Bar\nBar west={CITY} east=Baz\nBaz west=Bar")).await;
    page.fill("Trials at each", "50").await;
    page.click("Start trials").await;

    let needed = finished_study(&page).await["result"]["needed"].as_u64().unwrap();
    page.figure("Aliens needed", |shown| shown == needed).await;
    page.lists(".chart .answer", &["50% of the map", &format!("{needed} needed")]).await;
    page.click(CITY).await;
    page.shows(".tooltip", &format!("{CITY}Falls in")).await;
    assert_eq!(page.run("return document.querySelectorAll('main img').length", &[]).await, 0);
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn the_report_of_a_run_shows_its_ash() {
    let page = Page::open("games").await;
    let run =
        page.warren.api.post("/api/v1/life?wait=60", json!({"pattern": "r-pentomino", "intervalMs": 0})).await.json();
    page.visit(&format!("life/{}", run["gameId"].as_str().unwrap())).await;
    page.click("Report").await;
    page.shows(".ash", "25 objects of 7 kinds").await;
    let mut objects = page.texts(".ash li").await;
    objects.sort();
    assert_eq!(objects, ["1 × boat", "1 × loaf", "1 × ship", "4 × beehive", "4 × blinker", "6 × glider", "8 × block"]);
    page.lists(".ash [title=xs4_33] rect", &[""; 4]).await;
    page.close(&[]).await;
}
