//! Creating and cancelling.

use serde_json::json;
use warren_alien_sim::Aliens;
use warren_aliens::Limits;
use warren_events::ProblemKind::{BadInput, Conflict, NotFound, PastLimit};
use warren_events::{BlobId, Status};
use warren_game::Scenario;
use warren_host::Random;

use crate::helpers::{assert_refused, assert_valid, create, long_invasion, no_game, square_map, status};

#[tokio::test]
async fn the_first_event_records_all_that_decides_the_invasion() {
    let map = b"Ash north=Elm\n";
    let mut game = no_game();

    let events = game.command(create(map, json!({"aliens": 2, "seed": 7}))).await.unwrap();

    let opening = json!({
        "type": "START_GAME", "map": BlobId::of(map), "aliens": 2, "rules": 1, "fightAt": 2, "maxMoves": 10_000,
        "seed": "7", "cities": 2, "roads": 1, "format": 2,
    });
    assert_eq!(events, [opening]);
    let manifest = game.manifest();
    assert!(manifest.summary.settings["warnings"].to_string().contains("one-way"));
    assert!(!manifest.turn.as_ref().unwrap().long);
    assert_valid(&game).await;
}

#[tokio::test]
async fn a_random_seed_comes_from_the_host() {
    let mut game = no_game();
    game.context.host.random = Random::seeded(1);

    let events = game.command(create(b"Ash\n", json!({"aliens": 2}))).await.unwrap();

    assert_eq!(events[0]["seed"], Random::seeded(1).value::<u64>().to_string());
}

#[tokio::test]
async fn a_large_map_goes_straight_to_the_long_queue() {
    // Such short lines also make the first guess of the number of cities too low.
    let map: String = (0..100_001).map(|number| format!("C{number}\n")).collect();
    let mut game = no_game();

    let events = game.command(create(map.as_bytes(), json!({"aliens": 1}))).await.unwrap();

    assert_eq!(events[0]["cities"], 100_001);
    assert!(game.manifest().turn.as_ref().unwrap().long);
}

#[tokio::test]
async fn bad_settings_and_maps_are_refused() {
    let cases = [
        (create(b"Ash\n", json!({})), "say how many `aliens` land"),
        (create(b"Ash\n", json!({"aliens": 0})), "at least 1 alien"),
        (create(b"Ash\n", json!({"aliens": 1, "rules": 3})), "the rules must be 1 or 2, not 3"),
        (json!({"create": {"settings": {"aliens": 1}}}), "give a map as the body, or as `map`"),
        (create(b"Ash up=Elm\n", json!({"aliens": 1})), "line 1"),
        (create(b"Ash north=ElmElm south=Ash", json!({"aliens": 1})), "--data-binary"),
    ];
    for (command, words) in cases {
        assert_refused(no_game().command(command).await, BadInput, words);
    }
}

#[tokio::test]
async fn a_map_whose_second_byte_is_zero_is_refused() {
    let command = create(b"A\0sh north=Elm\nElm south=Ash\n", json!({"aliens": 1}));

    assert_refused(no_game().command(command).await, BadInput, "line 1");
}

#[tokio::test]
async fn a_limit_names_its_setting() {
    let mut game = Scenario::new(Aliens::new(Limits { cities: 1_500, aliens: 5 }, 1));

    let too_many_aliens = game.command(create(b"Ash\n", json!({"aliens": 6}))).await;
    let too_many_cities = game.command(create(&square_map(39).await, json!({"aliens": 5}))).await;
    let too_long_a_side = game.query(json!({"generate": {"side": 39}})).await;

    assert_refused(too_many_aliens, PastLimit, "the limit is 5 (WARREN_MAX_ALIENS)");
    assert_refused(too_many_cities, PastLimit, "the limit is 1500 (WARREN_MAX_CITIES)");
    assert_refused(too_long_a_side, PastLimit, "the limit is 38 (WARREN_MAX_CITIES)");
}

#[tokio::test]
async fn a_cancelled_invasion_ends_with_the_counts_that_were_told() {
    let mut game = long_invasion(1).await;
    game.turn(2, 1).await.unwrap();
    let mut result = game.manifest().summary.result.clone();

    let events = game.command(json!("cancel")).await.unwrap();

    result["cancelled"] = json!(true);
    assert_eq!(game.manifest().summary.result, result);
    result["type"] = json!("END_GAME");
    assert_eq!(events, [result]);
    assert_eq!(status(&game), Status::Finished);
    assert_valid(&game).await;
}

#[tokio::test]
async fn a_failed_invasion_can_be_cancelled() {
    let mut game = long_invasion(1).await;
    game.fail("the worker died");
    assert_valid(&game).await;

    game.command(json!("cancel")).await.unwrap();

    assert_eq!(status(&game), Status::Finished);
    assert_valid(&game).await;
}

#[tokio::test]
async fn commands_that_do_not_suit_the_game_are_refused() {
    assert_refused(no_game().command(json!("cancel")).await, NotFound, "there is no game");

    let mut game = long_invasion(1).await;
    assert_refused(game.command(create(b"Ash\n", json!({"aliens": 1}))).await, Conflict, "already exists");
    game.command(json!("cancel")).await.unwrap();
    assert_refused(game.command(json!("cancel")).await, Conflict, "has already finished");
}
