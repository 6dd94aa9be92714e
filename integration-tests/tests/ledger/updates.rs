//! The updates and proposals that the tests send, for a kind of game called `test`.

use serde_json::json;
use warren_events::Draft;
use warren_protocol::{GameRecord, Next, NextTurn, Proposal, Update};

pub fn proposal(after: Option<&GameRecord>, update: Update) -> Proposal {
    Proposal { game: "test".into(), after: after.map(GameRecord::head), command: None, update, pin: false }
}

pub fn events(types: &[&str], next: Next) -> Update {
    let events = types.iter().map(|kind| Draft::of(&json!({"type": kind, "text": "it's \u{0} 東京"}))).collect();
    Update {
        name: None,
        events,
        state: json!({}),
        settings: None,
        result: None,
        progress: None,
        next,
        keep: vec![],
        release: vec![],
    }
}

pub fn one_move() -> Update {
    events(&["MOVE"], Next::Wait)
}

pub fn move_and_turn_of(service: &str) -> Update {
    events(&["MOVE"], Next::Turn(NextTurn::of(service)))
}
