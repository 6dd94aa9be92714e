//! Examples of the public messages. Events are sealed as the ledger seals them, so their hashes are right.

use serde_json::{Value, json};
use uuid::{Uuid, uuid};
use warren_api::{FORMAT, aliens, census, life, three, trials};
use warren_events::time::Millis;
use warren_events::{BlobId, Draft, GameEvent, LedgerEvent, Problem, Status};
use warren_protocol::{DeletionNotice, GameId, GameSummary};

use crate::failure::Failure;

const GAME_ID: Uuid = uuid!("019b76da-a800-7000-8000-000000000056");
/// The start of 2026.
const CREATED: Millis = 1_767_225_600_000;

/// An event from early in a game of this kind.
pub fn event(game: &str) -> Value {
    let (opening, next) = match game {
        three::GAME => (
            three_opening(),
            json!({"type": "NEXT_MOVE", "previousMoveValue": 56, "player": "PLAYER_2", "moveValue": 19}),
        ),
        life::GAME => (
            json!({"type": "START_GAME"}),
            json!({"type": "GENERATION", "generation": "1", "population": "8", "births": "3", "deaths": "2"}),
        ),
        aliens::GAME => (
            json!({"type": "START_GAME"}),
            json!({
                "type": "ROUNDS", "rounds": 1, "moves": 1, "destroyed": 1, "trapped": 0, "survivors": 0,
                "fights": [{"round": 1, "city": "Ash", "aliens": [0, 1]}], "fightsLeftOut": 0,
            }),
        ),
        census::GAME | trials::GAME => (
            json!({"type": "START_GAME"}),
            json!({
                "type": "PROGRESS", "done": 100, "total": 10000, "ms": 1000,
                "shards": [{"plays": 100, "sum": "2174", "hash": BlobId::of(b"a tally"), "worker": "host:1"}],
            }),
        ),
        _ => unreachable!("{game} has no example of an event"),
    };
    json!(seal(game, &next, Some(&seal(game, &opening, None))))
}

pub fn failure_event() -> Value {
    let failure = json!(LedgerEvent::Fail { reason: "the pattern needs more than the memory limit".into() });
    json!(seal(life::GAME, &failure, Some(&seal(life::GAME, &json!({"type": "START_GAME"}), None))))
}

pub fn deletion() -> Value {
    json!(DeletionNotice { deleted: GameId(GAME_ID) })
}

pub fn posted_move() -> Value {
    // It opens a game, so its id is not that of the example for `POST /player2`, which opens one differently.
    json!({"gameId": "019b76da-a800-7000-8000-000000000019", "type": "NEXT_MOVE", "player": "PLAYER_2", "moveValue": 19})
}

pub fn summary() -> Value {
    let opening = seal(three::GAME, &three_opening(), None);
    json!(GameSummary {
        game_id: GameId(GAME_ID),
        game: opening.game,
        name: None,
        status: Status::Running,
        reason: None,
        sequence: opening.sequence,
        hash: opening.hash,
        created: opening.created.clone(),
        updated: opening.created,
        settings: json!({"value": 56, "player1": "auto", "player2": "auto"}),
        result: json!({"start": 56, "value": 56, "moves": 0, "turn": "PLAYER_2", "winner": null}),
        waiting_for: None,
        progress: None,
    })
}

pub fn problem() -> Value {
    json!(Failure::from(Problem::bad_input("an invasion needs at least 1 alien")))
}

fn three_opening() -> Value {
    json!({
        "type": "START_GAME", "previousMoveValue": 0, "player": "PLAYER_1", "moveValue": 56,
        "format": FORMAT, "player1": "auto", "player2": "auto",
    })
}

fn seal(game: &str, body: &Value, previous: Option<&GameEvent>) -> GameEvent {
    let mut last_id = previous.map_or(GAME_ID, |event| event.event_id);
    Draft::of(body).seal_with_randomness((game, GAME_ID), previous, &mut last_id, CREATED, [0; 10])
}
