//! An outside program in a seat of Three.

use serde_json::{Value, json};
use uuid::Uuid;
use warren_bus::{Bus, Message};
use warren_integration_tests::{Api, binary, eventually, free_port, succeeded};
use warren_messaging::topology;

use crate::outsider::{Outsider, move_in, payload};

const INBOX: &str = "three.inbox";

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn a_program_takes_a_seat_through_rabbitmq() {
    let mut outsider = Outsider::start(&[]).await;
    it_plays_either_side_and_a_repeat_changes_nothing(&outsider).await;
    an_asked_opponent_answers_at_once(&outsider).await;
    a_person_and_a_paced_service_make_their_own_moves(&outsider).await;
    a_wrong_move_is_refused_with_its_reason(&outsider).await;
    an_unknown_game_is_opened_and_a_deleted_one_is_not(&outsider).await;
    a_move_that_came_too_early_can_be_replayed(&outsider).await;
    moves_published_ahead_are_applied_in_order(&outsider).await;

    outsider.warren.start_with("gateway#2", &[("WARREN_LISTEN", &free_port().to_string())]);
    outsider.until_logged("gateway#2", "Warren is ready").await;
    moves_published_ahead_are_applied_in_order(&outsider).await;
    assert!(outsider.warren.process("gateway#2").log().contains("three.inbox took a move"));
    let game = outsider.ask(INBOX, json!({"value": 100, "player2": "asked"})).await;
    assert_eq!(outsider.ask(INBOX, move_in(&game, "PLAYER_2", 2)).await["detail"], "the move after 100 is 33, not 2");
}

async fn it_plays_either_side_and_a_repeat_changes_nothing(outsider: &Outsider) {
    let waiting = outsider.broker.subscribe("three.*.waiting").await;
    for (seat, me, moves) in
        [("player1", "PLAYER_1", [(33, 11), (4, 1)]), ("player2", "PLAYER_2", [(100, 33), (11, 4)])]
    {
        let game = outsider.ask(INBOX, json!({"value": 100, seat: "asked"})).await;
        for (theirs, mine) in moves {
            let event = payload(&outsider.broker.take(&waiting).await);
            assert_eq!((&event["gameId"], &event["moveValue"]), (&game["gameId"], &json!(theirs)));
            for _ in 0..2 {
                assert_eq!(outsider.ask(INBOX, move_in(&game, me, mine)).await["game"], "three");
            }
        }
        assert_eq!(outsider.values_at_end(&game).await, json!([100, 33, 11, 4, 1]));
    }
}

async fn an_asked_opponent_answers_at_once(outsider: &Outsider) {
    let game = outsider.ask(INBOX, json!({"value": 100, "player1": "asked", "player2": "asked"})).await;
    // A program in both seats finds that every other move has been made for it.
    for (player, value, value_after) in
        [("PLAYER_2", 33, 11), ("PLAYER_1", 11, 4), ("PLAYER_2", 4, 1), ("PLAYER_1", 1, 1)]
    {
        assert_eq!(outsider.ask(INBOX, move_in(&game, player, value)).await["result"]["value"], value_after);
    }
    assert_eq!(outsider.values_at_end(&game).await, json!([100, 33, 11, 4, 1]));
}

async fn a_person_and_a_paced_service_make_their_own_moves(outsider: &Outsider) {
    let game = outsider.ask(INBOX, json!({"value": 10, "player1": "manual", "player2": "asked"})).await;
    let summary = outsider.ask(INBOX, move_in(&game, "PLAYER_2", 3)).await;
    assert_eq!([&summary["status"], &summary["result"]["turn"]], ["waiting", "PLAYER_1"]);
    outsider.warren.api.post(&Api::path_of(&game, "three", "/moves"), json!({"add": 0})).await.json();
    assert_eq!(outsider.values_at_end(&game).await, json!([10, 3, 1]));

    let game = outsider.ask(INBOX, json!({"value": 10, "player2": "asked", "intervalMs": 60_000})).await;
    let summary = outsider.ask(INBOX, move_in(&game, "PLAYER_2", 3)).await;
    assert_eq!([&summary["status"], &summary["result"]["turn"]], ["running", "PLAYER_1"]);
}

async fn a_wrong_move_is_refused_with_its_reason(outsider: &Outsider) {
    let game = outsider.ask(INBOX, json!({"value": 100, "player2": "asked"})).await;
    let with = |field: &str, value: Value| {
        let mut event = move_in(&game, "PLAYER_2", 33);
        event[field] = value;
        event
    };
    for (event, route, status, cause) in [
        (with("moveValue", json!(2)), "/player1", 400, "the move after 100 is 33, not 2"),
        (with("type", json!("END_GAME")), "/player1", 400, "`type` should be NEXT_MOVE"),
        (with("player", json!("PLAYER_1")), "/player2", 409, "it is the turn of player 2"),
        (with("player", json!("me")), "/player1", 400, "expected `PLAYER_1` or `PLAYER_2`"),
        (with("gameId", json!("mine")), "/player1", 400, "`gameId`"),
        (with("hash", json!("0")), "/player1", 400, "differs from its `hash`"),
        (json!({"moveValue": 33}), "/player1", 400, "missing field `gameId`"),
    ] {
        let by_http = outsider.warren.api.post(route, event.clone()).await.refused(status, cause);
        assert_eq!(outsider.ask(INBOX, &event).await, by_http);
        let reason = outsider.reason_for(INBOX, &event).await;
        assert!(reason.contains(cause), "{reason}");
    }
    assert_eq!(outsider.warren.api.summary(&game).await["sequence"], 0);
}

async fn an_unknown_game_is_opened_and_a_deleted_one_is_not(outsider: &Outsider) {
    let game = json!({"gameId": Uuid::new_v4()});
    assert!(outsider.reason_for(INBOX, move_in(&game, "PLAYER_2", 0)).await.starts_with("no move gives 0"));
    assert_eq!(outsider.ask(INBOX, move_in(&game, "PLAYER_2", 33)).await["result"]["value"], 11);

    outsider.warren.api.delete(&Api::path_of(&game, "games", "")).await.text();
    assert!(outsider.reason_for(INBOX, move_in(&game, "PLAYER_2", 4)).await.ends_with("has been deleted"));
}

async fn a_move_that_came_too_early_can_be_replayed(outsider: &Outsider) {
    let game = outsider.ask(INBOX, json!({"value": 100, "player2": "asked"})).await;
    outsider.broker.type_into(INBOX, &move_in(&game, "PLAYER_2", 4).to_string()).await;
    let is_set_aside =
        async || (outsider.warren.api.get("/api/v1/dead-letters").await.json()["total"] == 1).then_some(());
    eventually("a dead letter", is_set_aside).await;
    outsider.ask(INBOX, move_in(&game, "PLAYER_2", 33)).await;

    let replay =
        binary("warren").args(["dead-letters", "replay", "--all", "--server", &outsider.warren.api.url]).output();
    assert_eq!(succeeded(replay.unwrap()).0, "Replayed 1 dead letter.\n");
    assert_eq!(outsider.values_at_end(&game).await, json!([100, 33, 11, 4, 1]));
}

async fn moves_published_ahead_are_applied_in_order(outsider: &Outsider) {
    let values: Vec<u32> = (0..=10).rev().map(|power| 3u32.pow(power)).collect();
    let mut games = Vec::new();
    for (opponent, interval_ms) in [("auto", 0), ("auto", 100), ("asked", 0)] {
        let settings = json!({"value": values[0], "player1": opponent, "player2": "asked", "intervalMs": interval_ms});
        games.push(outsider.ask(INBOX, settings).await);
    }
    let bus = outsider.connect().await;
    let route = topology::inbox("three").route();
    let my_values = values.iter().skip(1).step_by(2);
    let moves = my_values.flat_map(|&value| games.iter().map(move |game| move_in(game, "PLAYER_2", value)));
    let publish = |event: Value| bus.publish(&route, Message::new("", "", event.to_string()));
    futures::future::try_join_all(moves.map(publish)).await.unwrap();

    for game in &games {
        assert_eq!(outsider.values_at_end(game).await, json!(values));
    }
    assert_eq!(outsider.broker.peek("dead-letters").await, [] as [Value; 0]);
}
