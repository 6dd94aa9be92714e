//! A stored game that its events do not lead to is not valid.

use serde_json::json;
use warren_api::three::ThreeEvent;
use warren_events::{Status, from_value};
use warren_game::{Depth, GameError, Replay, Rules};
use warren_player::Three;
use warren_protocol::GameManifest;
use warren_three::Player;

use crate::helpers::{created, flaw, no_game, play_on};

#[tokio::test]
async fn a_changed_game_is_found_at_either_depth() {
    type Change = fn(&mut GameManifest);
    let cases: [(Change, &str); 4] = [
        (|game| game.summary.result["winner"] = json!("PLAYER_2"), "`winner` of the stored result"),
        (|game| game.summary.status = Status::Waiting, "`status` of the stored game"),
        (|game| game.summary.settings["player1"] = json!("manual"), "`player1` of the stored settings"),
        (|game| game.state["moves"] = json!(9), "`moves` of the stored state"),
    ];
    for (change, words) in cases {
        let mut game = created(json!({"value": 56})).await;
        play_on(&mut game).await;

        change(game.manifest_mut());

        for depth in [Depth::Replay, Depth::EventsOnly] {
            let flaw = flaw(&game, depth).await.unwrap();
            assert!(flaw.contains(words), "{flaw}");
        }
    }
}

#[tokio::test]
async fn a_failed_game_is_valid() {
    let mut game = created(json!({"value": 56})).await;

    game.fail("the worker died");

    assert_eq!(flaw(&game, Depth::Replay).await, None);
}

#[tokio::test]
async fn a_replay_refuses_moves_that_break_the_rules() {
    let event = |kind: &str, player: &str, previous: u32, value: u32| -> ThreeEvent {
        from_value(json!({"type": kind, "player": player, "previousMoveValue": previous, "moveValue": value})).unwrap()
    };
    let opening = event("START_GAME", "PLAYER_1", 0, 56);
    let cases = [
        (event("NEXT_MOVE", "PLAYER_2", 56, 18), "the move after 56 is 19, not 18"),
        (event("NEXT_MOVE", "PLAYER_1", 56, 19), "it is the turn of player 2"),
        (event("NEXT_MOVE", "PLAYER_2", 0, 19), "`previousMoveValue` should be 56"),
    ];
    for (second, reason) in cases {
        let rules = Three { me: Player::One };
        let mut replay = rules.start_replay(&opening, None, Depth::Replay, &no_game().context).await.unwrap();

        let Err(GameError::Problem(problem)) = replay.check_event(&second) else { panic!("accepted {second:?}") };

        assert_eq!(problem.detail, reason);
    }
}
