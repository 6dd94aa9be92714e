//! Games under rules of many states, and under rules that come from a file.

use serde_json::{Value, json};
use warren_events::{Binary, Payload, Status};
use warren_game::{Depth, Scenario};
use warren_life_worker::Life;

type Game = Scenario<Life>;

/// Every cell takes the state of the one to its left.
const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
                     var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n@COLORS\n2 255 0 0\n";

fn file(text: &str) -> Payload {
    Payload::Inline(Binary(text.to_owned().into()))
}

async fn given(pattern: &str) -> Game {
    let mut game = Scenario::new(Life::offline());
    game.command(json!({"create": {"settings": {"start": false}, "file": file(pattern)}})).await.unwrap();
    game
}

async fn board(game: &Game, query: Value) -> String {
    String::from_utf8(game.query(json!({"board": query})).await.unwrap()).unwrap()
}

async fn cells(game: &Game) -> String {
    board(game, json!({})).await.lines().find(|line| line.ends_with('!')).unwrap().to_owned()
}

async fn assert_verifies(game: &Game) {
    assert_eq!(game.verify(Depth::Replay).await.unwrap().flaw.map(|flaw| flaw.reason), None);
}

#[tokio::test]
async fn a_rule_that_came_with_its_pattern_outlasts_every_control() {
    let mut game = given(&format!("x = 2, y = 1, rule = Drift\nAB!\n{DRIFT}")).await;
    let settings = game.manifest().summary.settings.clone();
    assert_eq!([&settings["states"], &settings["colors"][2]], [&json!(3), &json!("#ff0000")]);

    game.command(json!({"jump": {"generations": 1000}})).await.unwrap();
    while game.manifest().summary.status == Status::Running {
        game.turn(u32::MAX, u64::MAX).await.unwrap();
    }
    assert!(board(&game, json!({})).await.contains("Pos=1000,0"));
    assert!(board(&game, json!({"generation": 7})).await.contains("Pos=7,0"));

    for command in
        [json!("reset"), json!({"randomize": {"random": "8x8"}}), json!("step"), json!("undo"), json!("undo")]
    {
        game.command(command).await.unwrap();
        assert_eq!(game.manifest().summary.settings["states"], 3);
        assert_verifies(&game).await;
    }
    assert_eq!(cells(&game).await, "AB!");
}

#[tokio::test]
async fn a_change_of_rule_takes_a_file_and_can_be_undone() {
    let mut game = given("x = 3, y = 1, rule = WireWorld\nABC!").await;
    game.command(json!({"change": {"rule": DRIFT}})).await.unwrap();
    assert_eq!(cells(&game).await, "A2B!");
    assert!(game.command(json!({"change": {"rule": DRIFT}})).await.unwrap().is_empty());
    assert_verifies(&game).await;

    game.command(json!("undo")).await.unwrap();
    assert_eq!((cells(&game).await.as_str(), &game.manifest().summary.settings["states"]), ("ABC!", &json!(4)));
    let missing = game.command(json!({"change": {"rule": "Drift"}})).await.unwrap_err();
    assert!(missing.detail.contains("needs the file Drift.rule"), "{missing}");
}

#[tokio::test]
async fn edits_keep_and_check_states() {
    let mut game = given("x = 3, y = 1, rule = /2/250\n3A!").await;
    // An RLE line of these states starts with an x, as its header does.
    let settings = json!({"x": 1, "y": 0, "orientation": "flipX"});
    game.command(json!({"paste": {"settings": settings, "file": file("x = 2, y = 1\nBxA!")}})).await.unwrap();
    game.command(json!({"fill": {"x": 3, "y": 0, "width": 2, "height": 1, "state": 3}})).await.unwrap();
    game.command(json!({"cells": {"states": [[0, 0, 4]]}})).await.unwrap();
    assert_eq!(cells(&game).await, "DxAB2C!");

    let view = game.query(json!({"viewport": {"x": 0, "y": 0, "width": 3, "height": 1}})).await.unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&view).unwrap()["states"], json!(Binary(vec![4, 217, 2].into())));
    let refusal = game.command(json!({"cells": {"states": [[0, 0, 250]]}})).await.unwrap_err();
    assert_eq!(refusal.detail, "the rule /2/250 has states 0 to 249, not 250");
    assert_verifies(&game).await;
}

#[tokio::test]
async fn a_files_notes_go_with_its_whole_board_and_not_with_a_part_or_a_later_soup() {
    let mut game = given("#N Blinker\n#O Somebody\n#C It turns.\nx = 3, y = 1\n3o!").await;
    game.command(json!("step")).await.unwrap();
    let has_notes =
        async |game: &Game| board(game, json!({})).await.contains("#N Blinker\n#O Somebody\n#C It turns.\n");
    assert!(has_notes(&game).await);
    assert!(!board(&game, json!({"x": 0, "y": 0, "width": 2, "height": 2})).await.contains("Blinker"));
    game.command(json!({"randomize": {}})).await.unwrap();
    assert!(!has_notes(&game).await);
    game.command(json!("undo")).await.unwrap();
    assert!(has_notes(&game).await);
}

#[tokio::test]
async fn a_paste_is_whole_under_a_rule_that_needs_its_grid() {
    let mut game = given("x = 0, y = 0, rule = R2,C0,M1,S1..9,B0..3,NM:T20,20\n!").await;
    game.command(json!({"paste": {"settings": {"x": -10, "y": 0}, "file": file("15o!\n")}})).await.unwrap();
    assert_eq!(cells(&game).await, "15o!");
}
