//! Building in Life: placing, selecting and turning, and taking it back.

use fantoccini::key::Key;

use crate::page::Page;

const GLIDER: &str = "bo$2bo$3o!";

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn two_library_gliders_are_collided_by_mouse_and_the_result_is_identified() {
    let page = Page::open("life").await;
    page.pick("Glider").await;
    page.stroke(&[(-5, -5)]).await;
    page.has_cells((-6, -6), GLIDER).await;
    page.lacks(".edit-bar .words").await;
    // No edge is in its way.
    page.lists(".about :not([inert]) .identity [data-fact=Kind] dd", &["Spaceship"]).await;

    page.pick("Glider").await;
    page.click("Flip left to right").await;
    page.stroke(&[(4, -8)]).await;
    page.figure("Population", |population| population == 10).await;
    page.click("Start").await;
    page.figure("Generation", |generation| generation > 60).await;
    page.click("Stop").await;
    page.figure("Population", |population| population == 4).await;
    page.click("Identify").await;
    page.lists(".about :not([inert]) .identity dd", &["Ends as a still life", "Block", "16 generations"]).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_slip_is_undone_and_the_pattern_is_rewound_and_run_again() {
    let page = Page::open("life").await;
    page.shows(".featured", "Acorn").await;
    page.stroke(&[(-3, -20), (3, -20)]).await;
    page.has_cells((-3, -20), "7o!").await;
    let game = page.game().await;

    // A stroke is one edit, however many turns it takes.
    page.stroke(&[(0, -30), (9, -30), (9, -25), (0, -25)]).await;
    page.figure("Population", |population| population == 31).await;
    page.click("Undo").await;
    page.has_cells((-3, -20), "7o!").await;
    page.type_keys("r").await;
    page.figure("Population", |population| population > 1_000).await;
    page.type_keys("z").await;
    page.figure("Population", |population| population == 7).await;
    page.click("Reset").await;
    page.figure("Population", |population| population == 0).await;
    page.click("Undo").await;
    page.has_cells((-3, -20), "7o!").await;
    // This drops every cell.
    page.fill("Height", &format!("1e1{}", Key::Enter)).await;
    page.holds("Height", "10").await;
    page.figure("Population", |population| population == 0).await;
    page.click("Undo").await;
    page.holds("Height", "90").await;
    page.click("Redo").await;
    page.holds("Height", "10").await;
    page.click("Undo").await;
    page.holds("Height", "90").await;

    for _ in 0..2 {
        page.click("Start").await;
        page.shows("dialog .ash", "4 × beehive").await;
        page.click("Back to the board").await;
        page.figure("Generation", |generation| generation == 15).await;
        page.click("Rewind").await;
        page.figure("Generation", |generation| generation == 0).await;
        page.has_cells((-3, -20), "7o!").await;
    }
    assert_eq!(page.game().await["gameId"], game["gameId"]);
    page.warren.api.verified(&game).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_selection_is_turned_moved_cut_pasted_filled_and_cleared() {
    let page = Page::open("life").await;
    page.pick("Glider").await;
    page.stroke(&[(1, 1)]).await;
    page.lacks(".edit-bar .words").await;
    page.click("Select").await;
    // Its empty margin turns with it.
    page.stroke(&[(0, 0), (4, 2)]).await;
    page.shows(".edit-bar", "5 × 3").await;
    page.click("Rotate").await;
    page.has_cells((1, -1), "o$obo$2o!").await;
    page.shows(".edit-bar", "3 × 5").await;
    page.click("Flip top to bottom").await;
    page.has_cells((1, 1), "2o$obo$o!").await;

    page.stroke(&[(2, 2), (7, 4), (12, 7)]).await;
    page.has_cells((11, 6), "2o$obo$o!").await;
    page.click("Cut").await;
    page.figure("Population", |population| population == 0).await;
    page.press("Board", &format!("{}v", Key::Control)).await;
    page.shows(".edit-bar", "Open as a new game").await;
    page.stroke(&[(-10, -10)]).await;
    page.has_cells((-11, -11), "2o$obo$o!").await;

    page.click("Select all").await;
    page.click("Fill").await;
    page.has_cells((-11, -11), "3o$3o$3o!").await;
    page.click("Clear").await;
    page.figure("Population", |population| population == 0).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn a_pattern_is_placed_and_moved_by_keys_and_by_touch() {
    let page = Page::open("life").await;
    // A new board loses its edges for a pattern, and gets them back if none is placed.
    page.pick("Block").await;
    page.holds("Edges", "unbounded").await;
    page.type_keys(&Key::Escape).await;
    page.holds("Edges", "plane").await;

    page.type_keys("l").await;
    page.shows("dialog", "Loafer").await;
    page.type_keys(&format!("glider{}", Key::Enter)).await;
    page.lacks("dialog").await;
    page.type_keys(&format!("{}{}x{}", Key::Right, Key::Right, Key::Enter)).await;
    page.has_cells((1, -1), "bo$o$3o!").await;
    page.lacks(".edit-bar .words").await;

    page.type_keys("am").await;
    page.shows(".edit-bar", "Place").await;
    page.type_keys(&format!("{}x{}", Key::Down, Key::Enter)).await;
    page.has_cells((1, 0), GLIDER).await;

    page.click("Move").await;
    page.shows(".edit-bar", "Place").await;
    // A finger drags it from anywhere, and lifting the finger does not place it.
    page.touch(&[(-20, -20), (-15, -20), (-10, -15)]).await;
    page.shows(".edit-bar", "Place").await;
    page.type_keys(&Key::Enter).await;
    page.has_cells((11, 5), GLIDER).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn drawing_on_the_past_goes_on_from_there_and_can_be_undone() {
    let page = Page::open("life").await;
    // All of a bounded grid stays in view after a jump.
    page.control("Edges").await.select_by_label("Wrap around").await.unwrap();
    page.until(|game| game["settings"]["grid"]["kind"] == "torus").await;
    page.pick("Glider").await;
    page.stroke(&[(1, 1)]).await;
    page.lacks(".edit-bar .words").await;
    page.fill("Jump to generation", &format!("2^5{}", Key::Enter)).await;
    page.figure("Generation", |generation| generation == 32).await;
    page.fill("Jump to generation", &format!("2^2{}", Key::Enter)).await;
    page.shows(".caption", "Looking back").await;

    page.stroke(&[(5, 1)]).await;
    page.shows("dialog h2", "Go on from generation 4?").await;
    page.click("Go on from here").await;
    page.has_cells((1, 1), "bo2bo$2bo$3o!").await;
    page.figure("Population", |population| population == 6).await;
    page.type_keys("zz").await;
    page.figure("Generation", |generation| generation == 32).await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn undoing_a_reset_makes_the_game_endless_again() {
    let page = Page::open("life").await;
    page.open_pattern("Pulsar").await;
    page.click("Start").await;
    page.figure("Generation", |generation| generation > 3).await;
    for (button, endless) in [("Reset", false), ("Undo", true), ("Redo", false)] {
        page.click(button).await;
        page.until(|game| game["settings"]["endless"] == endless).await;
    }
    page.close(&[]).await;
}
