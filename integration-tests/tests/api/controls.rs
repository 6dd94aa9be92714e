//! Life's controls for building and watching.

use serde_json::{Value, json};
use warren_integration_tests::{Api, Warren, on_both_buses};

use crate::{GLIDER, generation};

on_both_buses!(
    a_game_moves_with_its_rule_file_and_notes,
    a_game_that_was_built_in_moves_with_its_undos,
    a_step_size_can_change_while_the_game_runs
);

async fn a_game_that_was_built_in_moves_with_its_undos(warren: Warren) {
    let api = &warren.api;
    let preview = api.post("/api/v1/preview", json!({"pattern": "acorn", "orientation": "swapXY"})).await.json();
    let expected = json!({
        "x": "0", "y": "0", "width": "3", "height": "7", "rule": "B3/S23", "population": "7",
        "rle": "2bo$obo2$bo$2bo$2bo$2bo!", "name": "Acorn",
    });
    assert_eq!(preview, expected);

    let game = api.upload("/api/v1/life?start=false", GLIDER).await.json();
    let path = |route: &str| Api::path_of(&game, "life", route);
    api.post(&path("/paste"), json!({"pattern": preview["rle"], "x": 10, "y": "-1e1"})).await.json();
    api.upload(&path("/paste?x=-30&y=0&orientation=flipX"), GLIDER).await.json();
    api.post(&path("/paste"), json!({"x": 0, "y": 0})).await.refused(400, "give a pattern");
    api.post(&path("/fill"), json!({"x": 40, "y": 40, "width": 2, "height": 2})).await.json();
    api.post(&path("/redo"), Value::Null).await.refused(409, "nothing to redo");
    let undone = api.post(&path("/undo"), Value::Null).await.json();
    assert_eq!(undone["result"]["population"], "17");

    let other = Warren::single(&[]).await;
    let export = api.get(&Api::path_of(&game, "games", "/export")).await.text();
    assert_eq!(other.api.upload("/api/v1/games/import", export).await.json()["replayed"], true);
    assert_eq!(other.api.post(&path("/redo"), Value::Null).await.json()["result"]["population"], "21");
    other.api.verified(&game).await;
}

async fn a_step_size_can_change_while_the_game_runs(warren: Warren) {
    let api = &warren.api;
    for rule in ["B3/S23", "B3/S23:T64,64"] {
        let settings = json!({"pattern": "gosper-gun", "rule": rule, "intervalMs": 10, "stepSize": "2^12"});
        let game = api.post("/api/v1/life", settings).await.json();
        let path = |route: &str| Api::path_of(&game, "life", route);
        api.until(&game, |game| generation(game) >= 3 << 12).await;
        api.patch(&path(""), json!({"stepSize": "2^20"})).await.json();
        api.until(&game, |game| generation(game) >= 3 << 20).await;
        let stopped = api.post(&path("/stop"), Value::Null).await.json();
        let stepped = api.post(&path("/step"), Value::Null).await.json();
        assert_eq!(generation(&stepped), generation(&stopped) + (1 << 20));

        let jump = json!({"pattern": "gosper-gun", "rule": rule, "jump": stepped["result"]["generation"]});
        let jumped = api.post("/api/v1/life?wait=60", jump).await.json();
        let board = async |game| api.get(&Api::path_of(game, "life", "/board?x=-99&y=-99&width=200&height=200")).await;
        assert_eq!(board(&game).await.text(), board(&jumped).await.text());
        api.verified(&game).await;
    }
    assert_eq!(api.get("/api/v1/count?text=2^40").await.json(), json!({"count": "1099511627776"}));
    api.get("/api/v1/count?text=soon").await.refused(400, "not a whole number");
}

async fn a_game_moves_with_its_rule_file_and_notes(warren: Warren) {
    let api = &warren.api;
    let file = "#O Somebody\nx = 1, y = 1, rule = Ageing:K9*,9\nA!\n\
                @RULE Ageing\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";
    let game = api.upload("/api/v1/life?wait=60", file).await.json();
    assert_eq!([&game["settings"]["grid"]["kind"], &game["result"]["ending"]["kind"]], ["kleinBottle", "still-life"]);
    let path = |route: &str| Api::path_of(&game, "life", route);

    let other = Warren::single(&[]).await;
    let export = api.get(&Api::path_of(&game, "games", "/export")).await.text();
    assert_eq!(other.api.upload("/api/v1/games/import", export).await.json()["replayed"], true);
    let board = other.api.get(&path("/board")).await.text();
    assert!(board.contains("#O Somebody\n") && board.contains("\nB!\n"), "{board}");
    assert_eq!(other.api.post(&path("/reset"), Value::Null).await.json()["settings"]["states"], 3);
    other.api.verified(&game).await;

    for named in api.get("/api/v1/rules").await.json().as_array().unwrap() {
        let preview = api.post("/api/v1/preview", json!({"pattern": "block", "rule": named["name"]})).await.json();
        assert_eq!(preview["rule"], named["rule"]);
    }
}
