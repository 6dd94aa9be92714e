//! Playing in one go, in slices, and after a worker has died.

use serde_json::{Value, json};
use warren_alien_sim::Aliens;
use warren_events::{BlobId, Status};
use warren_game::{Job, Rules, Slice, TurnStart};

use crate::helpers::{
    ALL_SLICES, Game, assert_valid, create, created, fights_and_ending, long_invasion, no_game, play_on, status,
};

fn saved(game: &Game) -> Value {
    game.manifest().state["checkpoint"]["saved"].clone()
}

fn rounds_played(game: &Game) -> u64 {
    game.manifest().summary.result["rounds"].as_u64().unwrap()
}

async fn start_job(game: &Game) -> (warren_game::Game<Aliens>, impl Job<Aliens> + use<>) {
    let stored = warren_game::Game::read(&game.manifest().state, &game.manifest().summary).unwrap();
    match Aliens::offline().start_turn(&stored, &game.context).await.unwrap() {
        TurnStart::Job(job) => (stored, job),
        TurnStart::Done(_) => panic!("an invasion is always a job"),
    }
}

#[tokio::test]
async fn two_aliens_destroy_the_only_city() {
    let mut game = no_game();
    game.command(create(b"Ash\n", json!({"aliens": 2, "seed": 7}))).await.unwrap();

    let events = game.turn(1, 1).await.unwrap();

    let landing = json!({
        "type": "ROUNDS", "rounds": 0, "moves": 0, "destroyed": 1, "trapped": 0, "survivors": 0,
        "fights": [{"round": 0, "city": "Ash", "aliens": [1, 2]}], "fightsLeftOut": 0,
    });
    let ending = json!({
        "type": "END_GAME", "seed": "7", "rules": 1, "cities": 1, "roads": 0, "aliens": 2,
        "rounds": 0, "moves": 0, "destroyed": 1, "trapped": 0, "survivors": 0, "map": BlobId::of(b""),
    });
    assert_eq!(events, [landing, ending]);
    assert_valid(&game).await;
}

#[tokio::test]
async fn a_small_invasion_is_over_in_one_slice_and_saves_nothing() {
    let mut game = created(30, json!({"aliens": 300, "seed": 2})).await;

    game.turn(1, 1).await.unwrap();

    assert_eq!(status(&game), Status::Finished);
    assert_eq!(saved(&game), Value::Null);
    assert_eq!(game.manifest().blobs.len(), 3, "the map, the surviving map and the fights");
}

#[tokio::test]
async fn slices_change_neither_the_fights_nor_the_ending() {
    for rules in [1, 2] {
        let mut whole = long_invasion(rules).await;
        let mut sliced = long_invasion(rules).await;

        let whole_events = play_on(&mut whole, ALL_SLICES).await;
        let sliced_events = play_on(&mut sliced, 1).await;

        assert!(sliced_events.len() > whole_events.len(), "each turn reports its progress");
        assert!(fights_and_ending(&whole_events).len() > 2);
        assert_eq!(fights_and_ending(&sliced_events), fights_and_ending(&whole_events));
        assert_eq!(sliced.manifest().state, whole.manifest().state);
        assert_valid(&sliced).await;
    }
}

#[tokio::test]
async fn a_turn_reports_its_progress_and_the_next_goes_on_from_its_checkpoint() {
    let mut game = long_invasion(1).await;
    game.turn(5, 1).await.unwrap();
    let rounds_before = rounds_played(&game);
    let progress = game.manifest().summary.progress.clone().unwrap();
    assert_eq!(json!(progress), json!({"done": rounds_before.to_string(), "total": "30000", "unit": "rounds"}));
    assert_eq!(saved(&game)["round"], rounds_before + 1);

    game.turn(1, 1).await.unwrap();

    // One slice from the landing would not have got this far.
    assert!(rounds_played(&game) > rounds_before);
    assert_eq!(game.manifest().blobs.len(), 2, "the map, and only the latest saved invasion");
    assert_valid(&game).await;
}

#[tokio::test]
async fn rounds_that_were_told_but_not_saved_are_played_again_and_not_told_twice() {
    let expected = fights_and_ending(&play_on(&mut long_invasion(1).await, ALL_SLICES).await);
    let mut game = long_invasion(1).await;
    let mut events = game.turn(1, 1).await.unwrap();
    let early_checkpoint = game.manifest().state["checkpoint"].clone();
    events.extend(game.turn(5, 1).await.unwrap());
    game.manifest_mut().state["checkpoint"] = early_checkpoint;

    events.extend(play_on(&mut game, 1).await);

    assert_eq!(fights_and_ending(&events), expected);
    assert_valid(&game).await;
}

#[tokio::test]
async fn a_saved_invasion_that_is_lost_or_damaged_only_costs_time() {
    let expected = fights_and_ending(&play_on(&mut long_invasion(1).await, ALL_SLICES).await);
    for is_lost in [true, false] {
        let mut game = long_invasion(1).await;
        let mut events = game.turn(3, 1).await.unwrap();
        let blob = if is_lost { BlobId::of(b"lost") } else { game.context.store("damaged").await.unwrap() };
        game.manifest_mut().state["checkpoint"]["saved"]["blob"] = json!(blob);

        events.extend(play_on(&mut game, ALL_SLICES).await);

        assert_eq!(fights_and_ending(&events), expected);
    }
}

#[tokio::test]
async fn a_report_tells_what_is_new_and_saves_nothing() {
    let game = long_invasion(1).await;
    let (stored, mut job) = start_job(&game).await;
    assert_eq!(job.advance(&stored, 1, &game.context).await.unwrap(), Slice::Advanced);

    let report = job.report(&stored).unwrap();

    let (after, update) = warren_game::Game::apply(Some(&stored), report).unwrap();
    assert!(!update.events.is_empty());
    assert!(update.keep.is_empty());
    assert!(job.report(&after).is_none());
}

#[tokio::test]
async fn many_events_must_be_reported_before_the_invasion_goes_on() {
    // There are so many aliens that a step is a few rounds, and someone dies in every step.
    let game = created(160, json!({"aliens": 200_000, "fightAt": 25, "rules": 2, "seed": 1})).await;
    let (stored, mut job) = start_job(&game).await;

    let slice = job.advance(&stored, u64::MAX, &game.context).await.unwrap();

    assert_eq!(slice, Slice::MustReport);
    assert_eq!(job.report(&stored).unwrap().events.len(), 64);
}
