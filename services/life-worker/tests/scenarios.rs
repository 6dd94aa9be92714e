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
    ];
    for seed in 0..40 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut game = given("glider", json!({"start": seed % 2 == 0})).await;
        for step in 0..25 {
            match (status(&game), random.random_range(0..8)) {
                (Status::Running, 0) => game.fail("a test"),
                (Status::Running, 1..=4) => drop(game.turn(1, 3).await.unwrap()),
                _ => {
                    let refusal = game.command(commands[random.random_range(0..commands.len())].clone()).await.err();
                    assert!(refusal.is_none_or(|refusal| refusal.detail.contains("is jumping")));
                }
            }
            for depth in [Depth::Replay, Depth::EventsOnly] {
                assert_eq!(flaw(&game, depth).await, None, "seed {seed}, step {step}");
            }
        }
    }
}
