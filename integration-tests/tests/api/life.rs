//! The Game of Life: runs, jumps, controls and large boards.

use futures::future::join_all;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Warren, on_both_buses};

use crate::{GLIDER, R_PENTOMINO, column, endless, generation};

on_both_buses!(
    a_run_is_the_same_flat_out_or_paced,
    a_jump_goes_on_from_a_written_board,
    controls_are_recorded_and_replay,
    edits_all_land_on_a_running_game,
    a_stop_frees_the_worker { "WARREN_LONG_TURNS": "1" },
    large_boards_travel_as_blobs,
);

async fn control(api: &Api, game: &Value, name: &str, body: Value) -> Value {
    api.post(&Api::path_of(game, "life", &format!("/{name}")), body).await.json()
}

async fn board(api: &Api, game: &Value, query: &str) -> String {
    api.get(&Api::path_of(game, "life", &format!("/board?{query}"))).await.text()
}

async fn a_run_is_the_same_flat_out_or_paced(warren: Warren) {
    let api = &warren.api;
    let settled = api.upload("/api/v1/life?wait=60", R_PENTOMINO).await.json();
    assert_eq!(settled["result"]["ending"], json!({"kind": "settled", "since": "1103"}));
    api.verified(&settled).await;

    let run = async |interval_ms| {
        api.post("/api/v1/life?wait=60", json!({"pattern": "diehard", "intervalMs": interval_ms})).await.json()
    };
    let (flat_out, paced) = (run(0).await, run(10).await);
    assert_eq!((&flat_out["result"]["ending"]["kind"], generation(&flat_out)), (&json!("extinction"), 130));
    assert_eq!(paced["result"], flat_out["result"]);
    let events = api.verified(&paced).await;
    assert_eq!(events.len(), 131);
    assert!(events[1..130].iter().all(|event| event.to_string().len() < 600), "an event should hold no board");
}

async fn a_jump_goes_on_from_a_written_board(warren: Warren) {
    let api = &warren.api;
    let far = api.upload("/api/v1/life?jump=18446744073709551616&wait=60", GLIDER).await.json();
    assert_eq!((&far["status"], &far["result"]["bounds"]["x"]), (&json!("finished"), &json!("4611686018427387904")));
    api.verified(&far).await;
    let further = api.upload("/api/v1/life?jump=4&wait=60", board(api, &far, "").await).await.json();
    assert_eq!(further["result"]["generation"], "18446744073709551620");

    let state =
        json!({"population": 3, "generation": 7, "grid": [[{"alive": true}, {"alive": true}, {"alive": true}]]});
    let blinker = api.post("/api/v1/life?wait=60", state).await.json();
    assert_eq!((generation(&blinker), &blinker["result"]["ending"]["period"]), (9, &json!("2")));
    assert!(api.get(&Api::path_of(&blinker, "life", "/board?format=png")).await.body.starts_with(b"\x89PNG"));
    assert!(api.get(&Api::path_of(&blinker, "life", "/board?format=gif&generations=2")).await.body.starts_with(b"GIF"));
}

async fn controls_are_recorded_and_replay(warren: Warren) {
    let api = &warren.api;
    let game = api.post("/api/v1/life", json!({"random": "16x16", "density": 0, "start": false})).await.json();
    let life = Api::path_of(&game, "life", "");
    let send = async |name: &str, body| control(api, &game, name, body).await;

    api.post(&format!("{life}/cells"), json!({"alive": [[0, 0], [8, 0]]})).await.refused(400, "8");
    send("cells", json!({"alive": [[-1, 0], [0, 0], [5, 5]], "toggle": [["1", "0"], [5, 5]]})).await;
    let row = board(api, &game, "format=lif").await;
    assert_eq!(send("step", Value::Null).await["status"], "paused");
    let column_of_three = board(api, &game, "format=lif").await;
    assert_eq!(send("start?wait=60", Value::Null).await["result"]["ending"]["kind"], "oscillator");

    // A finished game can be edited and started again, and its statistics carry on.
    assert_eq!(send("cells", json!({"dead": [[0, 0]]})).await["status"], "paused");
    let dead = send("start?wait=60", Value::Null).await;
    assert_eq!(
        (&dead["result"]["ending"]["kind"], &dead["result"]["stats"]["generations"]),
        (&json!("extinction"), &json!("3"))
    );
    assert_eq!(board(api, &game, "format=lif&generation=0").await, row);
    assert_eq!(board(api, &game, "format=lif&generation=1").await, column_of_three);
    assert_eq!(board(api, &game, "format=lif&generation=2&x=0&y=0&width=5&height=5").await.lines().last(), Some("1 0"));
    let view = api.get(&format!("{life}/viewport?x=-1&y=-1&width=3&height=3&generation=1")).await.json();
    assert_eq!(view["bits"], "QEBA");
    api.get(&format!("{life}/board?generation=4")).await.refused(400, "generations 0 to 3");

    assert_eq!(generation(&send("randomize", json!({"seed": 5})).await), 0);
    api.patch(&life, json!({"rule": "B34/S34:T16,16", "generations": 5})).await.json();
    assert_eq!(send("start?wait=60", Value::Null).await["result"]["ending"]["kind"], "limit");
    let jumped = send("jump?wait=60", json!({"to": 1000})).await;
    assert_eq!((&jumped["status"], generation(&jumped)), (&json!("paused"), 1000));
    assert_eq!(send("reset", Value::Null).await["result"]["population"], "0");
    let types = "START_GAME CELLS GENERATION START END_GAME CELLS START END_GAME RANDOMIZE CHANGE START END_GAME JUMP JUMPED RESET";
    assert_eq!(column(&api.verified(&game).await, "type"), json!(types.split(' ').collect::<Vec<_>>()));
}

async fn edits_all_land_on_a_running_game(warren: Warren) {
    let api = &warren.api;
    for interval_ms in [10, 0] {
        let game = api.post("/api/v1/life", endless(interval_ms)).await.json();
        api.until(&game, |game| generation(game) > 0).await;
        let edits = join_all((0..20).map(|x| control(api, &game, "cells", json!({"toggle": [[x, 0]]})))).await;
        assert!(edits.iter().all(|edited| edited["status"] == "running"));
        let last_edit = edits.iter().map(generation).max().unwrap();
        api.until(&game, |game| generation(game) > last_edit).await;

        let stopped = control(api, &game, "stop", Value::Null).await;
        let at_stop = board(api, &game, "").await;
        assert_eq!(generation(&control(api, &game, "step", Value::Null).await), generation(&stopped) + 1);
        assert_eq!(board(api, &game, &format!("generation={}", generation(&stopped))).await, at_stop);
        assert_eq!(api.verified(&game).await.iter().filter(|event| event["type"] == "CELLS").count(), 20);
    }
}

async fn a_stop_frees_the_worker(warren: Warren) {
    let api = &warren.api;
    let for_ever = json!({"random": "512x512", "rule": "B34/S34:T512,512", "jump": "1000000000000"});
    let jump = api.post("/api/v1/life?wait=1", for_ever).await.json();
    api.post(&Api::path_of(&jump, "life", "/step"), Value::Null).await.refused(409, "jumping");
    // The only slot for long turns is taken, and short ones still get through.
    assert_eq!(api.upload("/api/v1/life?wait=60", GLIDER).await.json()["status"], "finished");

    let waiting = api.post("/api/v1/life", endless(0)).await.json();
    assert_eq!(generation(&control(api, &jump, "stop", Value::Null).await), 0);
    api.until(&waiting, |game| generation(game) > 0).await;
    api.verified(&jump).await;
}

async fn large_boards_travel_as_blobs(warren: Warren) {
    let api = &warren.api;
    let soup =
        api.post("/api/v1/life?wait=60", json!({"random": "2000x2000", "seed": 1, "generations": 3})).await.json();
    let file = board(api, &soup, "generation=0").await;
    assert!(file.len() > 2 << 20);
    let again = api.upload("/api/v1/life?generations=3&wait=60", file).await.json();
    assert_eq!(again["result"], soup["result"]);
    api.verified(&again).await;
}
