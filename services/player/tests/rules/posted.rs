//! Games in which a client posts player 1's events to player 2.

use serde_json::{Value, json};
use warren_events::ProblemKind::{BadInput, Conflict};
use warren_events::Status;
use warren_game::Depth;

use crate::helpers::{Game, assert_refused, created, flaw, no_game, status, values};

/// The gateway routes by this. The rules get the game that it names.
const GAME_ID: &str = "019b76da-a800-7000-8000-000000000056";
const EVENT_ID: &str = "0b1f6c2e-5a34-4c1d-9e57-3d2a8f41c690";

fn event(kind: &str, value: u32) -> Value {
    json!({"gameId": GAME_ID, "type": kind, "player": "PLAYER_1", "moveValue": value})
}

fn with(mut event: Value, field: &str, value: &str) -> Value {
    event[field] = value.into();
    event
}

/// Player 1 has started with 56, and player 2 has replied with 19.
async fn opened() -> Game {
    let mut game = no_game();
    game.command(json!({"reply": with(event("START_GAME", 56), "eventId", EVENT_ID)})).await.unwrap();
    game
}

#[tokio::test]
async fn any_move_can_open_a_chain_and_keeps_its_own_id() {
    let mut game = no_game();

    let events = game.command(json!({"reply": with(event("NEXT_MOVE", 6), "eventId", EVENT_ID)})).await.unwrap();

    assert_eq!(values(&events), [6, 2]);
    assert_eq!(events[0]["eventId"], EVENT_ID);
    assert_eq!(status(&game), Status::Waiting);
    assert_eq!(game.manifest().summary.settings, json!({"value": 6, "player1": "asked", "player2": "asked"}));
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}

#[tokio::test]
async fn a_later_move_is_recorded_in_full_with_its_reply() {
    let mut game = opened().await;

    let events = game.command(json!({"reply": event("NEXT_MOVE", 6)})).await.unwrap();

    assert_eq!(values(&events), [6, 2]);
    assert_eq!(events[0]["previousMoveValue"], 19);
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}

#[tokio::test]
async fn a_move_that_is_posted_again_changes_nothing_and_has_the_same_reply() {
    let mut game = opened().await;

    let events = game.command(json!({"reply": event("START_GAME", 56)})).await.unwrap();
    let reply = game.query(json!({"replyTo": event("START_GAME", 56)})).await.unwrap();

    assert!(events.is_empty());
    assert_eq!(values(&[serde_json::from_slice(&reply).unwrap()]), [19]);
}

#[tokio::test]
async fn a_winning_move_is_its_own_answer() {
    let mut game = no_game();

    game.command(json!({"reply": event("END_GAME", 1)})).await.unwrap();
    let reply = game.query(json!({"replyTo": event("END_GAME", 1)})).await.unwrap();

    assert_eq!(status(&game), Status::Finished);
    assert_eq!(values(&[serde_json::from_slice(&reply).unwrap()]), [1]);
}

#[tokio::test]
async fn wrong_events_are_refused() {
    let cases = [
        (event("NEXT_MOVE", 7), BadInput, "the move after 19 is 6, not 7"),
        (with(event("NEXT_MOVE", 6), "player", "PLAYER_2"), BadInput, "a move of player 2: post it to /player1"),
        (with(event("NEXT_MOVE", 6), "hash", "00"), BadInput, "the event differs from its `hash`"),
        (with(event("NEXT_MOVE", 6), "eventId", EVENT_ID), Conflict, "event 0 of this game has that `eventId`"),
    ];
    for (posted, kind, words) in cases {
        assert_refused(opened().await.command(json!({"reply": posted})).await, kind, words);
    }
}

#[tokio::test]
async fn the_service_does_not_move_for_a_person() {
    let mut game = created(json!({"value": 56, "player2": "manual"})).await;

    let outcome = game.command(json!({"reply": event("START_GAME", 56)})).await;

    assert_refused(outcome, Conflict, "a person plays player 2 in this game");
}
