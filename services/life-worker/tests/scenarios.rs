//! Games of Life as given, when, then. No ledger, bus or process takes part.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use warren_events::{Binary, Payload, ProblemKind, Status};
use warren_game::{Depth, Scenario};
use warren_life_worker::Life;

type Game = Scenario<Life>;

async fn given(pattern: &str, settings: Value) -> Game {
    let mut game = Scenario::new(Life::offline());
    let file = Payload::Inline(Binary(pattern.to_owned().into()));
    game.command(json!({"create": {"settings": settings, "file": file}})).await.unwrap();
    game
}

async fn given_soup(mut settings: Value) -> Game {
    let mut game = Scenario::new(Life::offline());
    settings["seed"] = "1".into();
    game.command(json!({"create": {"settings": settings}})).await.unwrap();
    game
}

fn paste(pattern: &str, settings: Value) -> Value {
    json!({"paste": {"settings": settings, "file": Payload::Inline(Binary(format!("{pattern}\n").into()))}})
}

/// The board's top left corner and its RLE, as in `0,0 3o!`.
async fn board(game: &Game, generation: Option<u32>) -> String {
    let file = game.query(json!({"board": {"generation": generation}})).await.unwrap();
    let file = String::from_utf8(file).unwrap();
    let corner = file.split_once("Pos=").unwrap().1.split_whitespace().next().unwrap();
    format!("{corner} {}", file.lines().skip_while(|line| line.starts_with('#')).skip(1).collect::<String>())
}

async fn jump(game: &mut Game, generations: u32) {
    game.command(json!({"jump": {"generations": generations}})).await.unwrap();
    play_out(game, u32::MAX, u64::MAX).await;
}

fn generation(game: &Game) -> &str {
    game.manifest().summary.result["generation"].as_str().unwrap()
}

fn types(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["type"].as_str().unwrap()).collect()
}

fn status(game: &Game) -> Status {
    game.manifest().summary.status
}

async fn play_out(game: &mut Game, slices: u32, effort: u64) -> Vec<Vec<Value>> {
    let mut turns = Vec::new();
    while status(game) == Status::Running {
        turns.push(game.turn(slices, effort).await.unwrap());
    }
    turns
}

async fn flaw(game: &Game, depth: Depth) -> Option<String> {
    game.verify(depth).await.unwrap().flaw.map(|flaw| flaw.reason)
}

#[tokio::test]
async fn a_paced_game_plays_one_generation_a_turn_until_its_limit() {
    let mut game = given("r-pentomino", json!({"intervalMs": 100, "generations": 3})).await;
    let events = play_out(&mut game, 1, 1).await.concat();
    assert_eq!(types(&events), ["GENERATION", "GENERATION", "END_GAME"]);
    assert_eq!([&events[0]["population"], &events[1]["population"], &events[2]["population"]], ["6", "7", "9"]);
    assert_eq!(status(&game), Status::Finished);
}

#[tokio::test]
async fn a_step_after_the_end_starts_the_game_and_stops_it_again() {
    let mut game = given("r-pentomino", json!({"generations": 3})).await;
    play_out(&mut game, 1, 10).await;
    let events = game.command(json!("step")).await.unwrap();
    assert_eq!(types(&events), ["START", "GENERATION", "STOP"]);
    assert_eq!(status(&game), Status::Paused);
}

#[tokio::test]
async fn a_game_that_is_jumping_takes_only_a_stop_or_a_new_board() {
    let mut game = given("acorn", json!({"jump": "5000"})).await;
    let refusal = game.command(json!("step")).await.unwrap_err();
    assert_eq!(refusal.kind, ProblemKind::Conflict);
    assert_eq!(types(&game.command(json!("stop")).await.unwrap()), ["STOP"]);
    assert_eq!(game.manifest().summary.settings["jumpingTo"], Value::Null);
}

#[tokio::test]
async fn a_jump_that_starts_again_from_each_checkpoint_has_the_same_one_event() {
    for settings in [
        json!({"random": "100x100", "rule": "B3/S23:T100,100", "jump": "3000"}),
        json!({"random": "64x64", "rule": "B3/S23:P100000,100000", "jump": "20000"}),
    ] {
        let whole = play_out(&mut given_soup(settings.clone()).await, u32::MAX, u64::MAX).await;
        let mut game = given_soup(settings).await;
        let sliced = play_out(&mut game, 1, 2_000).await;
        assert_eq!(whole.len(), 1);
        assert!(sliced.len() > 2, "{} turns", sliced.len());
        assert_eq!(sliced.concat(), whole.concat());
        assert_eq!(flaw(&game, Depth::Replay).await, None);
    }
}

#[tokio::test]
async fn a_jump_shows_its_progress_and_a_stop_leaves_the_game_where_it_began() {
    let mut game = given_soup(json!({"random": "100x100", "jump": "3000"})).await;
    game.turn(1, 400).await.unwrap();
    let progress = game.manifest().summary.progress.clone().unwrap();
    assert_eq!(progress.total, "3000");
    assert!((1..3000).contains(&progress.done.parse::<u32>().unwrap()));
    assert_eq!(game.manifest().blobs.len(), 1);

    game.command(json!("stop")).await.unwrap();
    assert_eq!(game.manifest().summary.result["generation"], "0");
    assert_eq!(game.manifest().blobs, []);
}

#[tokio::test]
async fn a_game_steps_and_plays_on_after_any_jump() {
    // The gun has 36 cells, and makes a glider of 5 in every 30 generations. The second count is past 64 bits.
    for gliders in [33_333_333_333u128, 1 << 70] {
        let mut game = given("gosper-gun", json!({"start": false, "intervalMs": 10})).await;
        game.command(json!({"jump": {"generations": (30 * gliders - 2).to_string()}})).await.unwrap();
        play_out(&mut game, u32::MAX, u64::MAX).await;
        assert_eq!(types(&game.command(json!("step")).await.unwrap()), ["GENERATION"]);
        game.command(json!("start")).await.unwrap();
        let events = game.turn(1, 1).await.unwrap();
        assert_eq!(events[0]["population"], (36 + 5 * gliders).to_string());
        assert_eq!(flaw(&game, Depth::Replay).await, None);
    }
}

#[tokio::test]
async fn a_board_that_outgrows_its_first_allowance_gets_a_larger_one() {
    // 20,000 cells that are each in a tile of their own need over 10 MiB.
    let far_apart = format!("x = 0, y = 0\n{}!", "o99b".repeat(20_000));
    let game = given(&far_apart, json!({"start": false})).await;
    assert_eq!(game.manifest().summary.result["population"], "20000");
}

#[tokio::test]
async fn verification_covers_the_status_the_result_and_the_saved_board() {
    let finished = async |pattern| {
        let mut game = given(pattern, json!({"generations": 20})).await;
        play_out(&mut game, 1, 100).await;
        game
    };
    let other_board = finished("acorn").await.manifest().state["checkpoint"]["board"].clone();
    for depth in [Depth::Replay, Depth::EventsOnly] {
        let mut game = finished("r-pentomino").await;
        assert_eq!(flaw(&game, depth).await, None);
        let sound = game.manifest().clone();

        game.manifest_mut().summary.status = Status::Paused;
        assert!(flaw(&game, depth).await.unwrap().contains("status"));

        *game.manifest_mut() = sound.clone();
        game.manifest_mut().summary.result["population"] = "1".into();
        assert!(flaw(&game, depth).await.unwrap().contains("population"));
        game.manifest_mut().state["checkpoint"]["outcome"]["population"] = "1".into();
        assert!(flaw(&game, depth).await.unwrap().contains("population"));

        *game.manifest_mut() = sound;
        game.manifest_mut().state["checkpoint"]["board"] = other_board.clone();
        assert!(flaw(&game, depth).await.unwrap().contains("saved board"));
    }
}

#[tokio::test]
async fn a_stored_generation_before_the_saved_board_is_an_error() {
    let mut game = given("r-pentomino", json!({"intervalMs": 100})).await;
    game.turn(1, 1).await.unwrap();
    game.manifest_mut().state["generation"] = "0".into();
    let refusal = game.turn(1, 1).await.unwrap_err();
    assert_eq!(refusal.detail, "the saved board is of generation 1, and does not lead to 0");
}

#[tokio::test]
async fn after_any_commands_turns_and_failures_the_game_verifies() {
    let commands = [
        json!("start"),
        json!("stop"),
        json!("step"),
        json!("reset"),
        json!({"randomize": {"random": "8x8", "seed": "3"}}),
        json!({"cells": {"toggle": [[0, 0], [1, 0], [2, 0]]}}),
        json!({"jump": {"generations": "40"}}),
        json!({"jump": {"generations": "0"}}),
        json!({"change": {"intervalMs": 0}}),
        json!({"change": {"intervalMs": 50}}),
        json!({"change": {"generations": "2"}}),
        json!({"change": {"generations": "0"}}),
        json!({"change": {"rule": "B36/S23"}}),
        json!({"change": {"rule": "B3/S23:T16,16"}}),
        json!({"change": {"endless": true}}),
        json!({"change": {"endless": false}}),
        json!({"change": {"stepSize": 8, "intervalMs": 10}}),
        json!({"change": {"stepSize": 1}}),
        paste("acorn", json!({"x": -2, "y": -1, "mode": "xor"})),
        json!({"fill": {"x": -3, "y": -3, "width": 5, "height": 5, "density": 0.5}}),
        json!("undo"),
        json!("undo"),
        json!("undo"),
        json!("redo"),
        json!({"rewind": {}}),
        json!({"rewind": {"generation": 1}}),
    ];
    for seed in 0..40 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut game = given("glider", json!({"start": seed % 2 == 0})).await;
        for step in 0..40 {
            match (status(&game), random.random_range(0..8)) {
                (Status::Running, 0) => game.fail("a test"),
                (Status::Running, 1..=4) => drop(game.turn(1, 3).await.unwrap()),
                _ => {
                    let refusal = game.command(commands[random.random_range(0..commands.len())].clone()).await.err();
                    let reasons = ["is jumping", "there is nothing to", "has generations"];
                    let is_expected = |detail: &str| reasons.iter().any(|reason| detail.contains(reason));
                    assert!(refusal.as_ref().is_none_or(|refusal| is_expected(&refusal.detail)), "{refusal:?}");
                }
            }
            for depth in [Depth::Replay, Depth::EventsOnly] {
                assert_eq!(flaw(&game, depth).await, None, "seed {seed}, step {step}");
            }
        }
    }
}

#[tokio::test]
async fn a_paste_or_a_fill_meets_the_board_as_it_says() {
    let area = json!({"x": 0, "y": 0, "width": 2, "height": 1});
    for (edit, expected) in [
        (paste("obo!", json!({"x": 2, "y": 0})), "0,0 5o!"),
        (paste("o2bo!", json!({"x": 2, "y": 0, "mode": "xor"})), "0,0 2obobo!"),
        (paste("obo!", json!({"x": 1, "y": 0, "mode": "and"})), "0,0 2obo!"),
        (paste("o2bo!", json!({"x": 1, "y": 0, "mode": "copy"})), "0,0 2o2bo!"),
        (paste("2o!", json!({"x": -1, "y": -1, "orientation": "rotate90", "clear": area})), "-1,-1 o$o2b2o!"),
        (paste("x = 1, y = 1, rule = B2/S:T4,4\no!", json!({"x": 7, "y": 0})), "0,0 4o3bo!"),
        // The grid ends at x = 9.
        (paste("3o!", json!({"x": 8, "y": 0})), "0,0 4o4b2o!"),
        (json!({"fill": {"x": 8, "y": 0, "width": "2^100", "height": 1}}), "0,0 4o4b2o!"),
        (json!({"fill": {"x": 1, "y": "-2^90", "width": 2, "height": "2^100", "state": 0}}), "0,0 o2bo!"),
        (json!({"fill": {"x": 2, "y": 0, "width": 3, "height": 2, "density": 1}}), "0,0 5o$2b3o!"),
        (json!({"fill": {"x": 2, "y": 0, "width": 3, "height": 2, "density": 0}}), "0,0 2o!"),
    ] {
        let mut game =
            given("#CXRLE Pos=0,0\nx = 4, y = 1, rule = B3/S23:P20,20\n4o!\n", json!({"start": false})).await;
        game.command(edit.clone()).await.unwrap();
        assert_eq!(board(&game, None).await, expected, "{edit}");
        game.command(json!("undo")).await.unwrap();
        assert_eq!(board(&game, None).await, "0,0 4o!", "{edit}");
        assert_eq!(flaw(&game, Depth::Replay).await, None);
    }
}

#[tokio::test]
async fn a_control_that_makes_no_sense_is_refused_and_changes_nothing() {
    let mut game = given("glider", json!({"start": false, "rule": "B3/S23:P20,20"})).await;
    let fill = |more: Value| {
        let mut fill = json!({"x": 0, "y": 0, "width": 2, "height": 2});
        fill.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!({"fill": fill})
    };
    for (command, words) in [
        (paste("glider", json!({"x": 50, "y": 0})), "wholly off the grid"),
        (paste("glider", json!({"x": "2^126", "y": 0})), "2^125 cells from the origin"),
        (paste("glidder", json!({"x": 0, "y": 0})), "did you mean `glider`"),
        (paste(&format!("x = 0, y = 0\n{}!", "ob".repeat(600_000)), json!({"x": 0, "y": 0})), "at most 1 MiB"),
        (fill(json!({"width": 0})), "at least 1"),
        (fill(json!({"state": 2})), "has states 0 to 1, not 2"),
        (fill(json!({"state": 1, "density": 0.5})), "either `state`"),
        (fill(json!({"density": 2})), "from 0 to 1"),
        (json!({"change": {"stepSize": 0}}), "from 1 to 2^100"),
        (json!({"rewind": {"generation": 1}}), "generations 0 to 0"),
        (json!("undo"), "nothing to undo"),
        (json!("redo"), "nothing to redo"),
    ] {
        let refusal = game.command(command).await.unwrap_err();
        assert!(refusal.detail.contains(words), "{refusal}");
    }
    assert_eq!(game.manifest().summary.sequence, 0);
}

#[tokio::test]
async fn undo_goes_back_through_every_kind_of_edit_and_redo_returns() {
    let mut game = given("#CXRLE Pos=0,0 Gen=7\nx = 3, y = 3\nb2o$2o$bo!\n", json!({"start": false})).await;
    let moment = async |game: &Game| {
        let settings = &game.manifest().summary.settings;
        format!("{} {} {} {}", board(game, None).await, generation(game), settings["rule"], settings["firstGeneration"])
    };
    let edits = [
        json!({"cells": {"alive": [[9, 9], [9, 10], [9, 11]]}}),
        json!({"change": {"rule": "B36/S23:T40,40"}}),
        json!({"rewind": {"generation": 10}}),
        json!({"randomize": {"random": "8x8", "seed": 3}}),
        json!("reset"),
    ];
    let mut moments = Vec::new();
    for edit in edits {
        jump(&mut game, 5).await;
        moments.push(moment(&game).await);
        game.command(edit).await.unwrap();
    }
    moments.push(moment(&game).await);

    for expected in moments.iter().rev().skip(1) {
        game.command(json!("undo")).await.unwrap();
        assert_eq!(moment(&game).await, *expected);
    }
    assert_eq!(game.manifest().summary.settings["canUndo"], false);
    for expected in &moments[1..] {
        game.command(json!("redo")).await.unwrap();
        assert_eq!(moment(&game).await, *expected);
    }
    assert_eq!(game.manifest().summary.settings["canRedo"], false);
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}

#[tokio::test]
async fn the_past_of_a_rewound_game_lacks_the_edits_that_were_dropped() {
    let mut game = given("glider", json!({"start": false})).await;
    jump(&mut game, 8).await;
    game.command(paste("block", json!({"x": -20, "y": -20}))).await.unwrap();
    jump(&mut game, 8).await;
    game.command(json!({"rewind": {}})).await.unwrap();
    assert_eq!((generation(&game), &game.manifest().summary.result["population"]), ("8", &json!("9")));

    game.command(json!({"rewind": {"generation": 4}})).await.unwrap();
    jump(&mut game, 16).await;
    assert_eq!(board(&game, Some(12)).await, "3,3 bo$2bo$3o!");
}

#[tokio::test]
async fn a_game_at_a_dead_end_plays_on_for_as_long_as_it_is_endless() {
    let mut game = given("blinker", json!({"intervalMs": 10})).await;
    play_out(&mut game, 1, 1).await;
    game.command(json!({"change": {"endless": true}})).await.unwrap();
    assert_eq!(status(&game), Status::Paused);
    game.command(json!("start")).await.unwrap();
    for _ in 0..6 {
        assert_eq!(types(&game.turn(1, 1).await.unwrap()), ["GENERATION"]);
    }
    game.command(json!({"change": {"endless": false}})).await.unwrap();
    assert_eq!(types(&play_out(&mut game, 1, 1).await.concat()), ["GENERATION", "END_GAME"]);
    assert_eq!(game.manifest().summary.result["stats"]["generations"], "10");
}

#[tokio::test]
async fn ticks_of_many_generations_are_jumps_that_pause_at_the_limit() {
    let mut game = given("gosper-gun", json!({"intervalMs": 10, "stepSize": 3000, "generations": 7500})).await;
    let events = play_out(&mut game, 1, 50).await.concat();
    assert_eq!(types(&events), ["GENERATION", "GENERATION", "GENERATION", "STOP"]);
    assert_eq!([&events[0]["step"], &events[2]["step"], &events[2]["population"]], ["3000", "1500", "1286"]);
    assert_eq!(types(&game.command(json!("step")).await.unwrap()), ["JUMP"]);
    play_out(&mut game, u32::MAX, u64::MAX).await;
    assert_eq!(generation(&game), "10500");
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}

#[tokio::test]
async fn the_peak_of_a_flat_out_run_is_in_its_curve_and_outlasts_a_jump() {
    let mut game = given("r-pentomino", json!({"generations": 1200})).await;
    play_out(&mut game, u32::MAX, u64::MAX).await;
    let curve: Value =
        serde_json::from_slice(&game.query(json!({"populations": {"points": 4}})).await.unwrap()).unwrap();
    assert_eq!([&curve["exact"], &curve["complete"]], [true, true]);
    // It peaks at generation 821.
    assert_eq!(curve["points"][3], json!({"generation": "1200", "population": "116", "peak": "319"}));

    jump(&mut game, 10).await;
    jump(&mut game, 1 << 30).await;
    assert_eq!(game.manifest().summary.result["peakBeforeJump"], "319");
    let curve: Value =
        serde_json::from_slice(&game.query(json!({"populations": {"points": 4}})).await.unwrap()).unwrap();
    assert_eq!([&curve["exact"], &curve["complete"]], [false, true]);
    assert_eq!(curve["points"][1]["population"], "116");
}
