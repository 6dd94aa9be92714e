//! One invasion as release 0.1.0 exported it while it ran and when it had finished, and one that was cancelled.

use serde_json::{Value, json};
use warren_game::Depth;

use crate::export::{extend_chain, replace_game};
use crate::helpers::{ALL_SLICES, Game, ask, assert_valid, created, fights_and_ending, flaw, play_on};

const RUNNING: &str = include_str!("0.1.0/running.jsonl");
const FINISHED: &str = include_str!("0.1.0/finished.jsonl");
const CANCELLED: &str = include_str!("0.1.0/cancelled.jsonl");

async fn exported(export: &str) -> Game {
    let mut game = created(1, json!({"aliens": 1})).await;
    replace_game(&mut game, export).await;
    game
}

/// The game's events after the one at `sequence`, without their envelopes.
async fn events_after(game: &Game, sequence: u64) -> Vec<Value> {
    let (events, _) = game.context.events(sequence + 1, None).await.unwrap();
    events.iter().map(|event| event.body().unwrap()).collect()
}

#[tokio::test]
async fn they_are_valid_unless_they_have_been_changed() {
    for export in [RUNNING, FINISHED, CANCELLED] {
        let mut game = exported(export).await;
        assert_valid(&game).await;

        game.manifest_mut().summary.result["destroyed"] = json!(63);
        assert!(flaw(&game, Depth::EventsOnly).await.unwrap().contains("`destroyed` of the stored result"));
    }
}

#[tokio::test]
async fn a_running_invasion_finishes_as_it_did_then() {
    let finished = exported(FINISHED).await;
    let mut game = exported(RUNNING).await;
    let expected = fights_and_ending(&events_after(&finished, game.manifest().summary.sequence).await);
    assert!(expected.len() > 1, "there are fights to come");

    let events = play_on(&mut game, ALL_SLICES).await;

    assert_eq!(fights_and_ending(&events), expected);
    assert_eq!(game.manifest().summary.settings, finished.manifest().summary.settings);
    assert_eq!(game.manifest().summary.result, finished.manifest().summary.result);
    let all_fights = json!({"fights": {"offset": 0, "limit": 100}});
    assert_eq!(ask(&game, all_fights.clone()).await, ask(&finished, all_fights).await);
    extend_chain(&mut game, &events).await;
    assert_eq!(flaw(&game, Depth::Replay).await, None);
}
