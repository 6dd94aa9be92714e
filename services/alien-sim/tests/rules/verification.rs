//! A stored invasion that its events do not lead to is not valid.

use serde_json::{Value, json};
use warren_alien_sim::Aliens;
use warren_events::{BlobId, Status, from_value};
use warren_game::{Depth, GameError, Model, Replay, Rules};
use warren_protocol::GameManifest;

use crate::helpers::{ALL_SLICES, Game, assert_valid, create, created, flaw, long_invasion, no_game, play_on};

async fn finished() -> Game {
    let mut game = created(8, json!({"aliens": 20, "seed": 1})).await;
    play_on(&mut game, ALL_SLICES).await;
    game
}

/// Stores `bytes` and makes them one of the game's blobs, as a forger would.
async fn add_blob(game: &mut Game, bytes: impl Into<Vec<u8>>) -> Value {
    let id = game.context.store(bytes.into()).await.unwrap();
    game.manifest_mut().blobs.push(id.clone());
    json!(id)
}

async fn assert_flaw_at_either_depth(game: &Game, words: &str) {
    for depth in [Depth::Replay, Depth::EventsOnly] {
        let flaw = flaw(game, depth).await.unwrap_or_default();
        assert!(flaw.contains(words), "{depth:?}: `{flaw}` lacks `{words}`");
    }
}

#[tokio::test]
async fn a_changed_summary_or_state_is_found() {
    type Change = fn(&mut GameManifest);
    let cases: [(Change, &str); 6] = [
        (|game| game.summary.result["survivors"] = json!(19), "`survivors` of the stored result"),
        (|game| game.summary.result["cancelled"] = json!(true), "`cancelled` of the stored result"),
        (|game| game.summary.status = Status::Paused, "`status` of the stored game"),
        (|game| game.summary.settings["seed"] = json!("2"), "`seed` of the stored settings"),
        (|game| game.state["roundsTold"] = json!(1), "`roundsTold` of the stored state"),
        (|game| game.state["checkpoint"]["fights"] = Value::Null, "`fights`"),
    ];
    for (change, words) in cases {
        let mut game = finished().await;

        change(game.manifest_mut());

        assert_flaw_at_either_depth(&game, words).await;
    }
}

#[tokio::test]
async fn invented_warnings_are_found() {
    let mut game = finished().await;

    game.manifest_mut().summary.settings["warnings"] = json!(["invented"]);
    game.manifest_mut().state["checkpoint"]["warnings"] = json!(["invented"]);

    assert_flaw_at_either_depth(&game, "`warnings`").await;
}

#[tokio::test]
async fn a_swapped_surviving_map_is_found() {
    let mut game = finished().await;

    let swapped = add_blob(&mut game, "Ash\n").await;
    game.manifest_mut().state["ending"]["playedOut"]["map"] = swapped;

    assert_flaw_at_either_depth(&game, "`ending` of the stored state").await;
}

#[tokio::test]
async fn swapped_fights_are_found() {
    let changes: [fn(&str) -> String; 3] =
        [|_| String::new(), |fights| fights.repeat(2), |fights| fights.replacen("\"city\":\"", "\"city\":\"New", 1)];
    for change in changes {
        let mut game = finished().await;
        let id: BlobId = from_value(game.manifest().state["checkpoint"]["fights"].clone()).unwrap();
        let fights = game.context.load(&id).await.unwrap();

        let swapped = add_blob(&mut game, change(str::from_utf8(&fights).unwrap())).await;
        game.manifest_mut().state["checkpoint"]["fights"] = swapped;

        assert_flaw_at_either_depth(&game, "`fights`").await;
    }
}

#[tokio::test]
async fn fights_that_the_events_leave_out_are_valid() {
    let mut game = created(60, json!({"aliens": 10_000, "seed": 1})).await;

    let events = play_on(&mut game, ALL_SLICES).await;

    assert_ne!(events[0]["fightsLeftOut"], 0);
    assert_valid(&game).await;
}

#[tokio::test]
async fn a_swapped_saved_invasion_is_found_by_a_replay_and_dropped_by_an_import() {
    let mut game = long_invasion(1).await;
    game.turn(1, 1).await.unwrap();
    let early = game.manifest().state["checkpoint"]["saved"]["blob"].clone();
    game.turn(1, 1).await.unwrap();

    game.manifest_mut().blobs.push(from_value(early.clone()).unwrap());
    game.manifest_mut().state["checkpoint"]["saved"]["blob"] = early;

    assert!(flaw(&game, Depth::Replay).await.unwrap().contains("`saved`"));
    let mut imported = warren_game::Game::<Aliens>::read(&game.manifest().state, &game.manifest().summary).unwrap();
    Aliens::forget_job_progress(&mut imported.checkpoint);
    game.manifest_mut().state = imported.to_stored();
    assert_valid(&game).await;
}

#[tokio::test]
async fn a_saved_invasion_may_be_older_than_the_last_event_but_not_newer() {
    let mut game = long_invasion(1).await;
    game.turn(1, 1).await.unwrap();
    let early = game.manifest().state["checkpoint"]["saved"].clone();
    game.turn(1, 1).await.unwrap();

    game.manifest_mut().blobs.push(from_value(early["blob"].clone()).unwrap());
    game.manifest_mut().state["checkpoint"]["saved"] = early;
    assert_valid(&game).await;

    game.manifest_mut().state["checkpoint"]["saved"]["round"] = json!(29_999);
    assert!(flaw(&game, Depth::Replay).await.unwrap().contains("`saved`"));
}

#[tokio::test]
async fn a_replay_refuses_events_that_the_rules_do_not_give() {
    let mut game = no_game();
    let mut events = game.command(create(b"Ash\n", json!({"aliens": 2}))).await.unwrap();
    events.extend(play_on(&mut game, 1).await);
    let [opening, landing, ending] = &events[..] else { panic!("{events:?}") };
    let changed = |event: &Value, field: &str, value: Value| {
        let mut event = event.clone();
        event[field] = value;
        event
    };
    let cases = [
        (vec![changed(landing, "survivors", json!(1))], "`survivors` is 1, but the rules give 0"),
        (vec![landing.clone(), changed(ending, "map", json!(BlobId::of(b"Ash\n")))], "`map` is"),
        (vec![opening.clone()], "one START_GAME"),
        (vec![landing.clone(), ending.clone(), ending.clone()], "one END_GAME"),
    ];
    for (later_events, words) in cases {
        let first = from_value(opening.clone()).unwrap();
        let mut replay = Aliens::offline().start_replay(&first, None, Depth::Replay, &game.context).await.unwrap();

        let outcome = later_events.into_iter().try_for_each(|event| replay.check_event(&from_value(event).unwrap()));

        let Err(GameError::Problem(problem)) = outcome else { panic!("not refused with `{words}`") };
        assert!(problem.detail.contains(words), "{problem}");
    }
}
