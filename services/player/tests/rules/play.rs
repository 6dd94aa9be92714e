//! Games that are created, and played by the services or by people.

use serde_json::json;
use warren_events::ProblemKind::{BadInput, Conflict, NotFound};
use warren_events::Status;
use warren_game::Depth;
use warren_host::Random;
use warren_protocol::Due;

use crate::helpers::{Game, assert_refused, created, flaw, no_game, play_on, status, values};

#[tokio::test]
async fn the_first_event_records_the_start_and_the_seats() {
    let mut game = no_game();

    let events = game.command(json!({"create": {"value": "0x38", "player1": "manual"}})).await.unwrap();

    let opening = json!({
        "type": "START_GAME", "previousMoveValue": 0, "player": "PLAYER_1", "moveValue": 56,
        "format": 2, "player1": "manual", "player2": "auto",
    });
    assert_eq!(events, [opening]);
    assert_eq!(game.manifest().summary.settings, json!({"value": 56, "player1": "manual", "player2": "auto"}));
    assert_eq!(game.manifest().turn.as_ref().unwrap().service, "player2");
}

#[tokio::test]
async fn two_services_play_to_the_end() {
    let mut game = created(json!({"value": 56})).await;

    let events = play_on(&mut game).await;

    assert_eq!(values(&events), [19, 6, 2, 1]);
    assert_eq!(events[3], json!({"type": "END_GAME", "previousMoveValue": 2, "player": "PLAYER_1", "moveValue": 1}));
    let score = json!({"start": 56, "value": 1, "moves": 4, "turn": null, "winner": "PLAYER_1"});
    assert_eq!(game.manifest().summary.result, score);
    assert_eq!(status(&game), Status::Finished);
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}

#[tokio::test]
async fn the_game_waits_for_a_person_and_goes_on_after_their_move() {
    let mut game = created(json!({"value": 56, "player2": "manual"})).await;
    assert_eq!(status(&game), Status::Waiting);

    let events = game.command(json!({"move": {"add": 1}})).await.unwrap();

    assert_eq!(values(&events), [19]);
    assert_eq!(values(&play_on(&mut game).await), [6]);
    assert_eq!(status(&game), Status::Waiting);
}

#[tokio::test]
async fn a_start_of_one_leaves_a_person_nothing_to_choose() {
    let game = created(json!({"value": 1, "player2": "manual"})).await;

    assert_eq!(status(&game), Status::Finished);
    assert_eq!(game.manifest().summary.result["winner"], "PLAYER_2");
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}

#[tokio::test]
async fn a_random_start_comes_from_the_host() {
    let start_with_seed = async |seed| {
        let mut game = no_game();
        game.context.host.random = Random::seeded(seed);
        values(&game.command(json!({"create": {}})).await.unwrap())
    };

    assert_eq!(start_with_seed(1).await, start_with_seed(1).await);
    assert_ne!(start_with_seed(1).await, start_with_seed(2).await);
}

#[tokio::test]
async fn a_bad_start_is_refused() {
    for value in [json!(0), json!(2_147_483_647), json!(1.5), json!("many")] {
        assert_refused(no_game().command(json!({"create": {"value": value}})).await, BadInput, "a start is a whole");
    }
}

#[tokio::test]
async fn a_game_is_created_only_once() {
    let mut game = created(json!({"value": 56})).await;

    assert_refused(game.command(json!({"create": {}})).await, Conflict, "already exists");
}

#[tokio::test]
async fn a_person_may_make_only_a_legal_move_in_their_own_turn() {
    let add = |addend: i64| json!({"move": {"add": addend}});
    assert_refused(no_game().command(add(1)).await, NotFound, "there is no game");

    let mut waiting = created(json!({"value": 56, "player2": "manual"})).await;
    assert_refused(waiting.command(add(0)).await, BadInput, "56 does not divide by three");
    assert_refused(waiting.command(add(4)).await, BadInput, "a player adds -1, 0 or 1, not 4");

    let mut automatic = created(json!({"value": 56})).await;
    assert_refused(automatic.command(add(1)).await, Conflict, "it is the turn of player 2, which moves by itself");
    play_on(&mut automatic).await;
    assert_refused(automatic.command(add(1)).await, Conflict, "the game has ended");
}

#[tokio::test]
async fn every_automatic_move_waits_for_the_interval_and_so_does_the_first() {
    let pause = |game: &Game| game.manifest().turn.as_ref().unwrap().due;
    let mut game = created(json!({"value": 1700, "intervalMs": 200, "player1": "manual"})).await;
    assert_eq!(game.manifest().summary.settings["intervalMs"], 200);
    assert_eq!(pause(&game), Some(Due::In(200)));

    play_on(&mut game).await;
    game.command(json!({"move": {"add": 0}})).await.unwrap();

    assert_eq!(pause(&game), Some(Due::In(200)));
    assert_eq!(flaw(&game, Depth::Replay).await, None);
    assert_eq!(pause(&created(json!({"value": 1700, "intervalMs": 0})).await), None);
}

#[tokio::test]
async fn an_interval_of_over_a_minute_is_refused() {
    let outcome = no_game().command(json!({"create": {"intervalMs": 60_001}})).await;

    assert_refused(outcome, BadInput, "`intervalMs` is from 0 to 60000, not 60001");
}

#[tokio::test]
async fn only_an_asked_seat_replies_at_once_to_a_move_from_the_inbox() {
    for (seat, recorded, status_after) in [
        ("auto", vec![6], Status::Running),
        ("manual", vec![6], Status::Waiting),
        ("asked", vec![6, 2], Status::Waiting),
    ] {
        let mut game = created(json!({"value": 56, "player1": "asked", "player2": seat})).await;
        // Player 2 answers 19.
        game.turn(1, 1).await.unwrap();
        let game_id = game.context.game_id;

        let posted = json!({"gameId": game_id, "player": "PLAYER_1", "type": "NEXT_MOVE", "moveValue": 6});
        let events = game.command(json!({"post": posted})).await.unwrap();

        assert_eq!(values(&events), recorded);
        assert_eq!(status(&game), status_after);
    }
}
