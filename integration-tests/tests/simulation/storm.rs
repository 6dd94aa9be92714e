//! Games of every kind in a storm of faults, with commands that race them.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde_json::{Value, json};
use warren_api::three::{PLAYER_1, PLAYER_2};
use warren_api::{aliens, census, life, trials};
use warren_events::{Binary, Payload, Status};
use warren_protocol::GameSummary;

use crate::counting::{self, Plan};
use crate::flaky::Weather;
use crate::user::User;
use crate::world::{Run, Setup, World};

const SEEDS: u64 = 40;
const CRASHES: usize = 6;
const LONGEST_CALM: Duration = Duration::from_secs(2);
const PROCESSES: &[&str] =
    &["ledger", PLAYER_1, PLAYER_2, life::SERVICE, "life-worker#2", aliens::SERVICE, counting::SERVICE, "counter#2"];

const R_PENTOMINO: &str = "b2o$2o$bo!\n";
const GLIDER: &str = "bo$2bo$3o!\n";
const DIEHARD: &str = "6bo$2o$bo3b3o!\n";
const MAP: &str = "A east=B south=C\nB west=A south=D\nC north=A east=D\nD north=B west=C east=E\n";

fn create(settings: Value, file: &'static str) -> Value {
    json!({"create": {"settings": settings, "file": Payload::Inline(Binary(file.into()))}})
}

async fn play_through(user: &User, service: &str, creation: Value) -> Result<GameSummary, String> {
    user.finish(user.create(service, creation).await?).await
}

async fn stop_change_and_start(user: &User) -> Result<GameSummary, String> {
    let game = user.create(life::SERVICE, create(json!({"intervalMs": 100, "generations": 8}), R_PENTOMINO)).await?;
    user.stop(life::SERVICE, game, life::LifeCommand::Stop).await?;
    let changed = user.command(life::SERVICE, game, json!({"change": {"intervalMs": 110}})).await?;
    // Starting a game that ran out before the stop would run it again.
    if changed.status == Status::Paused {
        user.command(life::SERVICE, game, life::LifeCommand::Start).await?;
    }
    user.finish(game).await
}

/// Applied twice, a toggle would undo itself.
async fn toggle_a_cell(user: &User) -> Result<GameSummary, String> {
    let game = user.create(life::SERVICE, create(json!({"start": false}), "2o$o!\n")).await?;
    user.command(life::SERVICE, game, json!({"cells": {"toggle": [[1, 1]]}})).await?;
    user.command(life::SERVICE, game, life::LifeCommand::Start).await?;
    user.finish(game).await
}

async fn move_a_game(user: &User) -> Result<GameSummary, String> {
    let game = play_through(user, PLAYER_1, json!({"create": {"value": 56}})).await?;
    user.export_delete_and_import(game.game_id).await?;
    user.finish(game.game_id).await
}

/// Gives the game as it was last seen. The count of games at the end shows that no late message has brought it back.
async fn delete_in_mid_play(user: &User, service: &str, creation: Value) -> Result<GameSummary, String> {
    let game = user.create(service, creation).await?;
    tokio::time::sleep(Duration::from_millis(500)).await;
    let last_seen = user.record(game).await?.summary;
    user.delete(game).await?;
    Ok(last_seen)
}

/// Gives the results of the games that are left.
async fn play(world: &World, user: &User) -> Result<Vec<Value>, String> {
    let (games, deleted_life, deleted_count) = tokio::try_join!(
        async {
            tokio::try_join!(
                play_through(user, PLAYER_1, json!({"create": {"value": 1_000}})),
                play_through(user, life::SERVICE, create(json!({}), DIEHARD)),
                play_through(user, life::SERVICE, create(json!({"jump": "1000000"}), GLIDER)),
                play_through(user, aliens::SERVICE, create(json!({"aliens": 3, "seed": 1, "maxMoves": 20}), MAP)),
                play_through(user, counting::SERVICE, json!(Plan::Jump(2_000))),
                play_through(user, census::GAME, json!({"create": {"settings": {"soups": 12, "seed": "storm"}}})),
                play_through(user, trials::GAME, create(json!({"aliens": "2,3", "trials": 9, "seed": 1}), MAP)),
                stop_change_and_start(user),
                toggle_a_cell(user),
                move_a_game(user),
            )
        },
        delete_in_mid_play(user, life::SERVICE, create(json!({"intervalMs": 100, "endless": true}), GLIDER)),
        delete_in_mid_play(user, counting::SERVICE, json!(Plan::Jump(counting::ENDLESS))),
    )?;
    let games = <[GameSummary; 10]>::from(games);
    let listed = user.count_games().await?;
    if listed != games.len() {
        return Err(format!("the ledger has {listed} games"));
    }
    world.subscriber().until_told_of(&games, &[deleted_life, deleted_count]).await?;
    Ok(games.map(|game| game.result).into())
}

fn simulate(seed: u64) -> Run<Vec<Value>> {
    // With slow computations, Life's and the aliens' jobs go through the long queue too.
    let computation_time = Duration::from_millis(if seed % 3 == 1 { 110 } else { 1 });
    Setup { seed, weather: Weather::STORM, computation_time, ..Setup::calm(PROCESSES) }.run(async |world, user| {
        let (results, ()) = tokio::join!(play(world, user), world.crash_now_and_then(PROCESSES, CRASHES, LONGEST_CALM));
        results
    })
}

/// `WARREN_SEED` is one seed, or a range such as `1-1000`.
fn chosen_seeds() -> RangeInclusive<u64> {
    let Ok(text) = std::env::var("WARREN_SEED") else { return 1..=SEEDS };
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    first.parse().unwrap()..=last.parse().unwrap()
}

#[test]
fn no_game_is_lost_forked_stuck_or_wrong() {
    let expected = Setup::calm(PROCESSES).run(async |world, user| play(world, user).await).outcome.unwrap();
    let failure = |seed| match simulate(seed).outcome {
        Ok(results) if results == expected => None,
        Ok(results) => Some(format!("seed {seed}: the results are {}, not {}", json!(results), json!(expected))),
        Err(reason) => Some(format!("seed {seed}: {reason}")),
    };
    let failures: Vec<String> = chosen_seeds().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn it_catches_a_ledger_that_appends_without_comparing() {
    let weather = Weather { defeats_the_comparison: true, repeat: 0.3, ..Weather::default() };
    let setup = Setup { weather, ..Setup::calm(&["ledger", PLAYER_1, PLAYER_2]) };
    let run = setup.run(async |_, user| play_through(user, PLAYER_1, json!({"create": {"value": 1_000}})).await);
    let reason = run.outcome.unwrap_err();
    assert!(reason.contains("is not valid"), "{reason}");
}

#[test]
fn a_seed_replays_exactly_and_another_seed_does_not() {
    let mut previous = Vec::new();
    for seed in 1..=3 {
        let first = simulate(seed).trace;
        let second = simulate(seed).trace;
        // Line by line, so that a failure shows where the two runs part.
        for (index, (in_first, in_second)) in first.iter().zip(&second).enumerate() {
            assert_eq!(in_first, in_second, "message {index} of seed {seed}");
        }
        assert_eq!(first.len(), second.len());
        assert!(first.iter().any(|line| line.contains("END_GAME") && line.contains("\"hash\"")));
        assert!(first != previous);
        previous = first;
    }
}
