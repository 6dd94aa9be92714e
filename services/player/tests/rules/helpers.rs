use serde_json::{Value, json};
use warren_events::{Problem, ProblemKind, Status};
use warren_game::{Depth, Scenario};
use warren_player::Three;
use warren_three::Player;

pub type Game = Scenario<Three>;

/// As player 2's service sees it.
pub fn no_game() -> Game {
    Scenario::new(Three { me: Player::Two })
}

pub async fn created(settings: Value) -> Game {
    let mut game = no_game();
    game.command(json!({"create": settings})).await.unwrap();
    game
}

pub fn status(game: &Game) -> Status {
    game.manifest().summary.status
}

/// Plays turns for as long as the game is running, and gives their events.
pub async fn play_on(game: &mut Game) -> Vec<Value> {
    let mut events = Vec::new();
    while status(game) == Status::Running {
        events.extend(game.turn(1, 1).await.unwrap());
    }
    events
}

pub fn values(events: &[Value]) -> Vec<u64> {
    events.iter().map(|event| event["moveValue"].as_u64().unwrap()).collect()
}

pub async fn flaw(game: &Game, depth: Depth) -> Option<String> {
    game.verify(depth).await.unwrap().flaw.map(|flaw| flaw.reason)
}

#[track_caller]
pub fn assert_refused(outcome: Result<Vec<Value>, Problem>, kind: ProblemKind, words: &str) {
    let problem = outcome.unwrap_err();
    assert_eq!(problem.kind, kind, "{problem}");
    assert!(problem.detail.contains(words), "{problem}");
}
