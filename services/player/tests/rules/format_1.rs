//! Games that release 0.1.0 exported.

use serde_json::json;
use warren_game::Depth;

use crate::export::{extend_chain, replace_game};
use crate::helpers::{Game, created, flaw, play_on, values};

/// A person is player 2, and is to move from 6.
const WAITING: &str = include_str!("0.1.0/waiting.jsonl");
/// A client took up a game in the middle.
const POSTED: &str = include_str!("0.1.0/posted.jsonl");

async fn exported(export: &str) -> Game {
    let mut game = created(json!({})).await;
    replace_game(&mut game, export).await;
    game
}

#[tokio::test]
async fn they_are_valid_unless_they_have_been_changed() {
    for export in [WAITING, POSTED] {
        let mut game = exported(export).await;
        assert_eq!(flaw(&game, Depth::Replay).await, None);

        game.manifest_mut().summary.result["moves"] = json!(9);
        assert!(flaw(&game, Depth::Replay).await.unwrap().contains("`moves` of the stored result"));
    }
}

#[tokio::test]
async fn a_waiting_game_plays_on_and_is_still_valid() {
    let mut game = exported(WAITING).await;

    let mut events = game.command(json!({"move": {"add": 0}})).await.unwrap();
    events.extend(play_on(&mut game).await);

    assert_eq!(values(&events), [2, 1]);
    extend_chain(&mut game, &events).await;
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}
