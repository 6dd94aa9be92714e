//! Examples of the public messages. Events are sealed as the ledger seals them, so their hashes are right.

use serde_json::{Value, json};
use uuid::{Uuid, uuid};
use warren_api::{GameVisitor, ListedGame, life, three, visit_games};
use warren_events::time::Millis;
use warren_events::{Draft, GameEvent, LedgerEvent, Problem, Status};
use warren_protocol::{DeletionNotice, GameId, GameSummary};

use crate::failure::Failure;

const GAME_ID: Uuid = uuid!("019b76da-a800-7000-8000-000000000056");
/// The start of 2026.
const CREATED: Millis = 1_767_225_600_000;

/// An event from early in each game, in the order of `GAMES`.
pub fn game_events() -> Vec<Value> {
    let mut examples = ExampleEvents(Vec::new());
    visit_games(&mut examples);
    examples.0
}

struct ExampleEvents(Vec<Value>);

impl GameVisitor for ExampleEvents {
    fn visit_game<Api: ListedGame>(&mut self) {
        let [opening, next] = Api::example_events();
        let opening = seal(Api::INFO.name, &opening, None);
        self.0.push(json!(seal(Api::INFO.name, &next, Some(&opening))));
    }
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
    let [opening, _] = three::ThreeApi::example_events();
    let opening = seal(three::GAME, &opening, None);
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

fn seal(game: &str, body: &Value, previous: Option<&GameEvent>) -> GameEvent {
    let mut last_id = previous.map_or(GAME_ID, |event| event.event_id);
    Draft::of(body).seal_with_randomness((game, GAME_ID), previous, &mut last_id, CREATED, [0; 10])
}
