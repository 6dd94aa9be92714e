//! The production ledger and workers on a bus that drops, repeats, delays and reorders, with crashes at any point.
//!
//! A seed fixes the faults, but not the scheduling of threads, so a failing seed may need several runs to fail again:
//! `WARREN_SEED=17 cargo test --test simulation` runs that one many times.

mod flaky;
mod poison;
mod world;

use std::time::Duration;

use futures::{StreamExt, stream};
use serde_json::{Value, json};
use warren_events::{Binary, Payload, Summary};

use crate::flaky::Weather;
use crate::world::World;

const SEEDS: u64 = 200;
const AT_ONCE: usize = 6;
const CRASHES: usize = 4;

fn file(text: &'static str) -> Payload {
    Payload::Inline(Binary(text.into()))
}

/// Plays games of every kind, with commands that race them, and gives their results.
async fn play(world: &World) -> Result<Vec<Value>, String> {
    let finished = async |service, settings: Value| world.finish(world.create(service, settings).await?).await;
    let life = |settings: Value, pattern| json!({"create": {"settings": settings, "file": file(pattern)}});
    let interrupted = async {
        let game =
            world.create("life-worker", life(json!({"intervalMs": 10, "generations": 8}), "b2o$2o$bo!\n")).await?;
        world.command("life-worker", &game, json!("stop")).await?;
        world.command("life-worker", &game, json!({"change": {"intervalMs": 11}})).await?;
        // Starting a game that ran out before the stop would run it again.
        if world.summary(&game).await?.status == warren_events::Status::Paused {
            world.command("life-worker", &game, json!("start")).await?;
        }
        world.finish(game).await
    };
    // Applied twice, a toggle would undo itself.
    let toggled = async {
        let game = world.create("life-worker", life(json!({"start": false}), "2o$o!\n")).await?;
        world.command("life-worker", &game, json!({"cells": {"toggle": [[1, 1]]}})).await?;
        world.command("life-worker", &game, json!("start")).await?;
        world.finish(game).await
    };
    let map = file("A east=B south=C\nB west=A south=D\nC north=A east=D\nD north=B west=C east=E\n");
    let games: (Summary, Summary, Summary, Summary, Summary) = futures::try_join!(
        finished("player1", json!({"create": {"value": 1_000}})),
        finished("life-worker", life(json!({}), "6bo$2o$bo3b3o!\n")),
        finished("alien-sim", json!({"create": {"settings": {"aliens": 3, "seed": 1, "maxMoves": 20}, "file": map}})),
        interrupted,
        toggled,
    )?;
    Ok(<[Summary; 5]>::from(games).map(|game| game.result).into())
}

async fn simulate(seed: u64, weather: Weather, expected: &[Value]) -> Result<(), String> {
    let world = World::start(seed, weather);
    let playing = tokio::time::timeout(warren_integration_tests::PATIENCE, play(&world));
    let (results, ()) = tokio::join!(playing, world.crash_now_and_then(CRASHES, Duration::from_millis(60)));
    let results = results.map_err(|_| "a game is stuck".to_owned()).flatten();
    let listed = world.count_games().await;
    world.stop().await;
    match (results?, listed?) {
        (results, _) if results != expected => Err(format!("the results are {}", json!(results))),
        (results, listed) if listed != results.len() => Err(format!("the ledger has {listed} games")),
        _ => Ok(()),
    }
}

async fn failures(seeds: impl Iterator<Item = u64>, weather: Weather) -> Vec<String> {
    let undisturbed = World::start(0, Weather::default());
    let expected = play(&undisturbed).await.unwrap();
    undisturbed.stop().await;
    let simulate = async |seed| simulate(seed, weather, &expected).await.err().map(|why| format!("seed {seed}: {why}"));
    stream::iter(seeds).map(simulate).buffer_unordered(AT_ONCE).filter_map(std::future::ready).collect().await
}

#[tokio::test(flavor = "multi_thread")]
async fn no_game_is_lost_forked_stuck_or_wrong() {
    let chosen = std::env::var("WARREN_SEED").ok().map(|seed| seed.parse().unwrap());
    let failures = failures((1..=SEEDS).map(|seed| chosen.unwrap_or(seed)), Weather::STORM).await;
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[tokio::test(flavor = "multi_thread")]
async fn it_catches_a_ledger_that_appends_without_comparing() {
    let failures = failures(1..=12, Weather { defeats_the_comparison: true, repeat: 0.3, ..Weather::default() }).await;
    assert!(failures.iter().any(|why| why.contains("is not valid")), "{failures:?}");
}
