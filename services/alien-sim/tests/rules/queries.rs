//! Maps, layouts, fights and moves.

use serde_json::{Value, json};
use warren_events::ProblemKind::{BadInput, NotFound};

use crate::helpers::{ALL_SLICES, Game, ask, assert_refused, created, long_invasion, no_game, play_on, square_map};

async fn fights(game: &Game, offset: u64, limit: u32) -> Value {
    ask(game, json!({"fights": {"offset": offset, "limit": limit}})).await
}

async fn moves(game: &Game, round: u64, alien: u32, limit: u32) -> Value {
    ask(game, json!({"moves": {"round": round, "alien": alien, "limit": limit}})).await
}

fn listed_fights(events: &[Value]) -> Vec<Value> {
    events.iter().filter_map(|event| event["fights"].as_array()).flatten().cloned().collect()
}

#[tokio::test]
async fn fights_come_in_pages_while_the_invasion_runs_and_after_it() {
    for slices in [5, ALL_SLICES] {
        let mut game = long_invasion(1).await;

        let told = listed_fights(&game.turn(slices, 1).await.unwrap());

        assert_eq!(fights(&game, 0, 1_000).await, json!({"items": told, "next": null}));
        assert_eq!(fights(&game, 1, 1).await, json!({"items": [told[1]], "next": told[2]}));
        assert_eq!(fights(&game, u64::MAX, u32::MAX).await, json!({"items": [], "next": null}));
    }
}

#[tokio::test]
async fn the_map_is_what_the_events_so_far_have_left_of_it() {
    let mut game = long_invasion(1).await;
    assert_eq!(game.query(json!("map")).await.unwrap(), square_map(8).await);

    for slices in [5, ALL_SLICES] {
        game.turn(slices, 1).await.unwrap();

        let map = String::from_utf8(game.query(json!("map")).await.unwrap()).unwrap();
        assert_eq!(game.manifest().summary.result["destroyed"], 64 - map.lines().count());
    }
}

#[tokio::test]
async fn moves_come_in_pages_that_may_start_within_a_round() {
    let mut game = created(8, json!({"aliens": 3, "fightAt": 4, "maxMoves": 1, "seed": 1})).await;
    assert_eq!(moves(&game, 0, 0, 10).await, json!({"items": [], "next": null}));
    play_on(&mut game, 1).await;

    let all = moves(&game, 0, 0, 10).await;

    let items = all["items"].as_array().unwrap();
    assert_eq!(items.len(), 6);
    assert_eq!(moves(&game, 0, 3, 2).await, json!({"items": items[2..4], "next": items[4]}));
}

#[tokio::test]
async fn moves_are_the_same_from_a_saved_invasion_as_from_the_landing() {
    let mut game = long_invasion(2).await;
    game.turn(1, 1).await.unwrap();
    let early_checkpoint = game.manifest().state["checkpoint"].clone();
    let round = early_checkpoint["saved"]["round"].as_u64().unwrap();
    game.turn(1, 1).await.unwrap();
    let from_the_landing = moves(&game, round, 0, 150).await;

    game.manifest_mut().state["checkpoint"] = early_checkpoint;

    assert_eq!(moves(&game, round, 0, 150).await, from_the_landing);
    assert_eq!(from_the_landing["items"][0]["round"], round);
}

#[tokio::test]
async fn a_square_map_is_laid_out_as_a_square() {
    let layout = ask(&long_invasion(1).await, json!("layout")).await;

    assert_eq!([&layout["width"], &layout["height"]], [8, 8]);
}

#[tokio::test]
async fn bad_queries_are_refused() {
    assert_refused(no_game().query(json!("map")).await, NotFound, "there is no game");
    assert_refused(no_game().query(json!({"generate": {"side": 0}})).await, BadInput, "at least 1");
    assert_refused(no_game().query(json!({"generate": {"side": 2, "missing": 2}})).await, BadInput, "from 0 to 1");
}
