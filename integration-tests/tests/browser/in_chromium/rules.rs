//! Life under other rules, and on other grids.

use fantoccini::key::Key;
use serde_json::json;
use warren_integration_tests::eventually;

use crate::page::Page;

/// State 1 becomes state 2, which stays.
const RULE_FILE: &str = "@RULE Ripen
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
1,0,0,0,0,2
@COLORS
0 10 20 30
1 0 200 0
2 250 0 0
";

async fn until_coloured(page: &Page, (x, y): (i32, i32), colour: [u8; 3]) {
    let has_it = async || (page.colour_at(x, y).await == colour).then_some(());
    eventually(&format!("{colour:?} at {x}, {y}"), has_it).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn the_rule_that_is_shown_is_the_one_that_runs() {
    let page = Page::open("life").await;
    let rules = page.control("Rule").await;
    eventually("the rules", async || rules.select_by_label("HighLife").await.ok()).await;
    page.click("Start").await;
    let game = page.until(|game| game["status"] == "running").await;
    assert_eq!(game["settings"]["rule"], "B36/S23:P160,90");
    page.click("Stop").await;

    page.fill("Notation", &format!("nonsense{}", Key::Enter)).await;
    page.shows("aside .error", "nonsense").await;
    page.holds("Notation", "B36/S23").await;

    page.control("Edges").await.select_by_label("Klein bottle").await.unwrap();
    page.until(|game| game["settings"]["rule"] == "B36/S23:K160*,90").await;
    page.fill("Width", &format!("1,024{}", Key::Enter)).await;
    page.until(|game| game["settings"]["rule"] == "B36/S23:K1024*,90").await;
    page.close(&["status of 400"]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_rule_file_is_played_in_its_colours_and_drawn_from_a_palette() {
    let page = Page::open("life").await;
    let path = page.warren.file("Ripen.rule");
    std::fs::write(&path, RULE_FILE).unwrap();
    page.press("A .rule file", path.to_str().unwrap()).await;
    page.holds("Notation", "Ripen").await;
    let game = page.until(|game| game["settings"]["grid"]["kind"] == "plane").await;
    assert_eq!(game["settings"]["colors"], json!(["#0a141e", "#00c800", "#fa0000"]));
    until_coloured(&page, (0, 0), [10, 20, 30]).await;

    page.stroke(&[(0, 0)]).await;
    page.control("State 2").await.click().await.unwrap();
    page.stroke(&[(2, 0), (3, 0)]).await;
    page.has_cells((0, 0), "A.2B!").await;
    until_coloured(&page, (0, 0), [0, 200, 0]).await;
    page.click("Step").await;
    until_coloured(&page, (0, 0), [250, 0, 0]).await;

    // The game's own rule file must be known when its cells are moved.
    page.type_keys("a>").await;
    page.has_cells((1, -1), "B2$B$B!").await;
    page.control("Edges").await.select_by_label("Wrap around").await.unwrap();
    page.until(|game| game["settings"]["rule"] == "Ripen:T160,90").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_pattern_opens_with_a_rule_file_that_is_chosen_after_it_or_with_it() {
    let page = Page::open("life").await;
    let write = |name: &str, text: &str| {
        std::fs::write(page.warren.file(name), text).unwrap();
        page.warren.file(name).to_str().unwrap().to_owned()
    };
    let rule = write("Ripen.rule", RULE_FILE);
    let pair = write("pair.rle", "x = 2, y = 1, rule = Ripen\nAB!");
    let trio = write("trio.rle", "x = 3, y = 1, rule = Ripen\nABA!");

    page.click("Open").await;
    page.press("Choose a file", &pair).await;
    page.shows("dialog .error", "Choose or drop Ripen.rule").await;
    page.press("Choose a file", &rule).await;
    page.holds("Notation", "Ripen").await;
    page.has_cells((0, 0), "AB!").await;

    page.click("Open").await;
    page.press("Choose a file", &format!("{rule}\n{trio}")).await;
    page.figure("Population", |population| population == 3).await;
    page.has_cells((0, 0), "ABA!").await;
    page.close(&["status of 400"]).await;
}
