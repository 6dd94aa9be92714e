//! Work stays within the memory budget, and stops when it is cancelled.

use serde_json::json;
use warren_events::ProblemKind::{Interrupted, Overloaded, PastLimit, Unavailable};
use warren_game::Depth;
use warren_host::{CancelReason, MIB, Memory};

use crate::helpers::{assert_refused, create, created, long_invasion, no_game, square_map};

#[tokio::test]
async fn work_that_can_never_fit_is_refused() {
    let mut game = no_game();
    game.context.host.memory = Memory::new(2 * MIB);

    let many_aliens = game.command(create(b"Ash\n", json!({"aliens": 10_000_000}))).await;
    let large_map = game.command(create(&square_map(100).await, json!({"aliens": 1}))).await;
    let generated_map = game.query(json!({"generate": {"side": 10_000}})).await;

    assert_refused(many_aliens, PastLimit, "WARREN_MEMORY_MB");
    assert_refused(large_map, PastLimit, "WARREN_MEMORY_MB");
    assert_refused(generated_map, PastLimit, "WARREN_MEMORY_MB");
}

#[tokio::test(start_paused = true)]
async fn work_that_does_not_fit_now_succeeds_once_there_is_room() {
    let mut game = created(8, json!({"aliens": 100_000})).await;
    let memory = Memory::new(16 * MIB);
    game.context.host.memory = memory.clone();
    let others = game.context.reserve(memory.largest_reservation()).await.unwrap();

    assert_refused(game.turn(1, 1).await, Overloaded, "WARREN_MEMORY_MB");
    drop(others);
    game.turn(1, 1).await.unwrap();

    assert_eq!(memory.free_bytes(), memory.largest_reservation());
}

#[tokio::test]
async fn cancelled_work_stops() {
    let mut game = long_invasion(1).await;
    game.turn(1, 1).await.unwrap();

    game.context.cancel.cancel(CancelReason::Deadline);

    let queries = [
        json!("map"),
        json!("layout"),
        json!({"fights": {"offset": 0, "limit": 1}}),
        json!({"moves": {"round": 0, "alien": 0, "limit": 1}}),
        json!({"generate": {"side": 10_000}}),
    ];
    for query in queries {
        assert_refused(game.query(query).await, Interrupted, "WARREN_REQUEST_SECONDS");
    }
    assert_refused(game.turn(1, 1).await, Interrupted, "WARREN_REQUEST_SECONDS");
    assert_refused(game.verify(Depth::Replay).await, Interrupted, "WARREN_REQUEST_SECONDS");
}

#[tokio::test]
async fn a_cancelled_creation_says_why_and_does_not_blame_the_map() {
    let mut game = no_game();
    game.context.cancel.cancel(CancelReason::ShuttingDown);

    let outcome = game.command(create(&square_map(8).await, json!({"aliens": 1}))).await;

    assert_refused(outcome, Unavailable, "shutting down");
}
