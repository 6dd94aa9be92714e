use serde_json::{Value, json};
use uuid::Uuid;
use warren_events::{ChainCheck, Draft, Flaw, GameEvent, hash_of};

/// Seals one event for each clock reading.
fn chain(clock: &[i64]) -> Vec<GameEvent> {
    let (game_id, mut last_id) = (Uuid::now_v7(), Uuid::nil());
    let mut events = Vec::new();
    for (index, &now) in clock.iter().enumerate() {
        let draft = Draft::of(&json!({"type": "MOVE", "value": index, "city": "東京"}));
        events.push(draft.seal(("test", game_id), events.last(), &mut last_id, now));
    }
    events
}

fn first_flaw(tamper: impl FnOnce(&mut Vec<Value>)) -> Option<Flaw> {
    let mut events = chain(&[1_000, 2_000, 3_000]).iter().map(|event| json!(event)).collect();
    tamper(&mut events);
    let mut check = ChainCheck::default();
    events.into_iter().find_map(|event| check.push(event).err())
}

fn reseal(event: &mut Value, field: &str, value: Value) {
    event[field] = value;
    event.as_object_mut().unwrap().remove("hash");
    event["hash"] = hash_of(event).into();
}

#[test]
fn the_hash_is_sha256_of_canonical_json() {
    // printf '{"a":"é","b":1}' | sha256sum
    assert_eq!(hash_of(&json!({"b": 1, "a": "é"})), "aa58fba8483623bed37c1b02edfccbdd9a53123837c20bfa4cb4049993a2872e");
}

#[test]
fn ids_and_times_rise_when_the_clock_stands_still_or_goes_back() {
    let clock: Vec<i64> = [5_000; 200].into_iter().chain([4_000, 10, 6_000]).collect();
    for pair in chain(&clock).windows(2) {
        assert!(pair[0].event_id < pair[1].event_id && pair[0].created <= pair[1].created);
        assert_eq!((pair[1].event_id.get_version_num(), pair[1].event_id.get_variant()), (7, uuid::Variant::RFC4122));
    }
}

#[test]
fn an_untouched_chain_has_no_flaw() {
    assert_eq!(first_flaw(|_| ()), None);
}

#[test]
fn each_kind_of_tampering_is_placed_and_named() {
    let check = |flaw: Option<Flaw>, sequence, words: &str| {
        let flaw = flaw.expect(words);
        assert!(flaw.sequence == sequence && flaw.reason.contains(words), "{flaw:?}");
    };
    check(first_flaw(|events| events[1]["value"] = json!(9)), 1, "differs from its hash");
    check(first_flaw(|events| reseal(&mut events[1], "value", json!(9))), 2, "previousHash");
    check(first_flaw(|events| reseal(&mut events[1], "previousEventId", json!("EMPTY"))), 1, "previousEventId");
    check(first_flaw(|events| reseal(&mut events[2], "created", json!("1970-01-01T00:00:00Z"))), 2, "goes back");
    check(first_flaw(|events| reseal(&mut events[2], "gameId", json!(Uuid::nil()))), 2, "another game");
    check(first_flaw(|events| drop(events.remove(1))), 1, "event 2 stands");
    check(first_flaw(|events| events[0] = json!("hello")), 0, "not a GameEvent");
}

#[test]
fn drafts_that_other_languages_would_hash_differently_are_refused() {
    for fields in [json!({"x": 0.5}), json!({"x": [{"y": (1u64 << 53) + 1}]}), json!({"hash": "mine"})] {
        let draft = Draft { kind: "MOVE".into(), event_id: None, fields: fields.as_object().unwrap().clone() };
        assert!(draft.check().is_err(), "{fields}");
    }
    assert_eq!(Draft::of(&json!({"type": "MOVE", "x": -(1i64 << 53)})).check(), Ok(()));
}
