use serde_json::{Value, json};
use warren_alien_sim::Aliens;
use warren_events::{Binary, Payload, Problem, ProblemKind, Status};
use warren_game::{Depth, Scenario};

pub type Game = Scenario<Aliens>;

pub const ALL_SLICES: u32 = u32::MAX;

pub fn no_game() -> Game {
    Scenario::new(Aliens::offline())
}

pub fn create(map: &[u8], settings: Value) -> Value {
    json!({"create": {"settings": settings, "file": Payload::Inline(Binary(map.to_vec().into()))}})
}

pub async fn square_map(side: u32) -> Vec<u8> {
    no_game().query(json!({"generate": {"side": side, "seed": 1}})).await.unwrap()
}

pub async fn created(side: u32, settings: Value) -> Game {
    let mut game = no_game();
    game.command(create(&square_map(side).await, settings)).await.unwrap();
    game
}

/// An invasion of about ten slices, with fights in several of them.
pub async fn long_invasion(rules: u32) -> Game {
    created(8, json!({"aliens": 100, "rules": rules, "fightAt": 10, "maxMoves": 30_000, "seed": 3})).await
}

pub fn status(game: &Game) -> Status {
    game.manifest().summary.status
}

/// Plays turns of `slices` slices until the invasion is over, and gives their events.
pub async fn play_on(game: &mut Game, slices: u32) -> Vec<Value> {
    let mut events = Vec::new();
    while status(game) == Status::Running {
        events.extend(game.turn(slices, 1).await.unwrap());
    }
    events
}

/// Leaves out the events that only report progress, since those depend on how an invasion is sliced.
pub fn fights_and_ending(events: &[Value]) -> Vec<Value> {
    events.iter().filter(|event| event["fights"] != json!([])).cloned().collect()
}

pub async fn ask(game: &Game, query: Value) -> Value {
    serde_json::from_slice(&game.query(query).await.unwrap()).unwrap()
}

pub async fn flaw(game: &Game, depth: Depth) -> Option<String> {
    game.verify(depth).await.unwrap().flaw.map(|flaw| flaw.reason)
}

pub async fn assert_valid(game: &Game) {
    assert_eq!(flaw(game, Depth::Replay).await, None);
    assert_eq!(flaw(game, Depth::EventsOnly).await, None);
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, Problem>, kind: ProblemKind, words: &str) {
    let Err(problem) = outcome else { panic!("not refused with `{words}`") };
    assert_eq!(problem.kind, kind, "{problem}");
    assert!(problem.detail.contains(words), "{problem}");
}
