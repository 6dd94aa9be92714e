//! Which proposals and cursors the ledger takes, and how games and events are read back.

use futures::future::join_all;
use serde_json::{Value, json};
use warren_events::{ProblemKind, Status, time};
use warren_integration_tests::check_chain;
use warren_protocol::{Action, Cursor, EventQuery, GameQuery, Next, Proposal, Receipt, Verdict};

use crate::rig::{ABSENT, HOUR, Rig, accepted, id};
use crate::updates::{events, move_and_turn_of, one_move, proposal};

on_both_databases!(
    of_many_proposals_for_one_head_one_is_taken,
    a_command_applies_once_and_never_late,
    a_turn_that_proposes_nonsense_fails_its_game,
    games_are_listed_and_events_paged,
    of_many_writers_of_one_cursor_one_wins,
);

async fn of_many_proposals_for_one_head_one_is_taken(rig: Rig) {
    let game_id = rig.client.new_game_id();
    let mut head = None;
    for _ in 0..10 {
        let mut verdicts = join_all((0..20).map(|_| rig.propose(game_id, proposal(head.as_ref(), one_move())))).await;
        verdicts.retain(|verdict| !matches!(verdict, Ok(Verdict::Stale)));
        assert_eq!(verdicts.len(), 1, "{verdicts:?}");
        head = verdicts.pop().map(accepted);
    }
    let (chain, _) = rig.events(EventQuery::new(game_id, 0, 100)).await;
    check_chain(&chain);
    assert_eq!(chain.len(), 10);

    // The tombstone keeps a redelivered opening from bringing the game back.
    rig.client.change(game_id, Action::Delete).await.unwrap();
    assert!(matches!(rig.propose(game_id, proposal(None, one_move())).await, Ok(Verdict::Deleted)));
    rig.wait_for_count("events", 0).await;
}

async fn a_command_applies_once_and_never_late(rig: Rig) {
    let game_id = id(&rig.create(one_move()).await);
    let command = async |receipt: &Receipt| {
        let head = rig.client.game(game_id).await.unwrap();
        rig.propose(game_id, Proposal { command: Some(receipt.clone()), ..proposal(Some(&head), one_move()) }).await
    };
    let in_time = rig.client.new_receipt(time::now() + HOUR);
    accepted(command(&in_time).await);
    accepted(command(&in_time).await);
    let late = rig.client.new_receipt(time::now() - HOUR);
    assert_eq!(command(&late).await.unwrap_err().kind, ProblemKind::Interrupted);
    assert_eq!(rig.count("events").await, 2);
}

async fn a_turn_that_proposes_nonsense_fails_its_game(rig: Rig) {
    let running = rig.create(move_and_turn_of(ABSENT)).await;
    let failed = rig.append(&running, move_and_turn_of("no.#.word")).await.summary;
    assert_eq!(failed.status, Status::Failed);
    assert!(failed.reason.unwrap().contains("lower-case letters"));
}

async fn games_are_listed_and_events_paged(rig: Rig) {
    let long = rig.create(events(&[["A", "B", "B"]; 50].concat(), Next::Finish)).await;
    let (page, next) = rig.events(EventQuery { except: Some("B".into()), ..EventQuery::new(id(&long), 4, 2) }).await;
    assert_eq!(page.iter().map(|event| event["sequence"].clone()).collect::<Value>(), json!([6, 9]));
    assert_eq!(next, Some(12));
    assert_eq!(rig.events(EventQuery::new(id(&long), 148, 2)).await.1, None);

    join_all((0..7).map(|_| rig.create(one_move()))).await;
    let mut listed = Vec::new();
    let mut cursor = None;
    for _ in 0..3 {
        let query =
            GameQuery { game: Some("test".into()), status: Some(Status::Waiting), search: None, cursor, limit: 3 };
        let page = rig.client.games(query).await.unwrap();
        listed.extend(page.games.into_iter().map(|game| (game.created, game.game_id)));
        cursor = page.next;
    }
    assert_eq!((listed.len(), cursor), (7, None));
    assert!(listed.is_sorted_by(|newer, older| newer > older));
}

async fn of_many_writers_of_one_cursor_one_wins(rig: Rig) {
    assert!(rig.client.cursor("reader").await.unwrap().is_none());
    for version in 1..=3 {
        let write = |writer: usize| rig.client.put_cursor("reader", Cursor { version, value: json!(writer) });
        let outcomes = join_all((0..8).map(write)).await;
        let winners: Vec<usize> = (0..8).filter(|&writer| *outcomes[writer].as_ref().unwrap()).collect();
        let stored = rig.client.cursor("reader").await.unwrap().unwrap();
        assert_eq!((stored.version, json!([stored.value])), (version, json!(winners)));
    }
}
