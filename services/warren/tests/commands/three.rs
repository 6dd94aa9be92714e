//! `warren three play`, with no server.

use serde_json::json;

use crate::harness::{json_lines, warren};

#[test]
fn a_game_is_printed_move_by_move() {
    let expected = "player 1 starts with 14\n\
                player 2: (14 + 1) / 3 = 5\n\
                player 1: (5 + 1) / 3 = 2\n\
                player 2: (2 + 1) / 3 = 1, and wins\n";
    assert_eq!(warren("three play 14", "").text(), expected);
}

#[test]
fn json_is_the_result() {
    let result = json!({"start": 56, "value": 1, "moves": 4, "turn": null, "winner": "PLAYER_1"});
    assert_eq!(warren("three play 0x38 --json", "").json(), result);
    assert!(warren("three play --json", "").json()["start"].as_u64().unwrap() >= 3);
}

#[test]
fn the_events_are_a_sealed_chain() {
    let events = warren("three play 56 --events", "").text();
    let values: Vec<_> = json_lines(&events).iter().map(|event| event["moveValue"].clone()).collect();
    assert_eq!(values, [56, 19, 6, 2, 1]);
    warren("verify -", events).says(0, "is valid: links, hashes and rules agree in 5 events");
}

#[test]
fn a_person_is_asked_again_until_the_move_is_legal() {
    let output = warren("three play 4 --player2 manual", "up\n2\n0\n-1\n");
    for words in ["You are player 2 and have 4", "type -1, 0 or 1", "not 2", "4 does not divide", "= 1, and wins"] {
        output.says(0, words);
    }
}

#[test]
fn a_bad_start_is_refused_with_the_range() {
    for start in ["0", "-3", "2147483647", "ten"] {
        warren(&format!("three play {start}"), "").says(2, "from 1 to 2147483646");
    }
}

#[test]
fn an_interval_is_recorded_in_the_first_event_and_has_a_limit() {
    let events = warren("three play 14 --interval-ms 1 --events", "").text();
    assert_eq!(json_lines(&events)[0]["intervalMs"], 1);
    warren("verify -", events).says(0, "is valid");
    warren("three play --interval-ms 60001", "").says(2, "is not from 0 to 60000");
}

#[test]
fn a_sign_alone_is_a_move() {
    warren("three play 4 --player2 manual", "-\n").says(0, "= 1, and wins");
    warren("three play 2 --player2 manual", "+\n").says(0, "(2 + 1) / 3 = 1, and wins");
}
