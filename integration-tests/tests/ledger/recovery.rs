//! Games go on past a damaged row, and past a clock that has been set back.

use std::time::Duration;

use serde_json::Value;
use uuid::Uuid;
use warren_events::time::Millis;
use warren_events::{ProblemKind, Status};
use warren_integration_tests::eventually;
use warren_protocol::{Action, Due, GameRecord, Next, NextTurn, Ticket, Update, Verdict};

use crate::rig::{ABSENT, HOUR, Rig, accepted, id};
use crate::updates::{events, move_and_turn_of, one_move, proposal};

on_both_databases!(
    a_damaged_row_is_listed_as_failed_and_can_be_deleted,
    a_damaged_row_stops_neither_a_start_nor_a_sweep_nor_a_commit,
    a_row_that_is_behind_its_events_fails_only_its_own_game,
    turns_are_sent_again_when_the_clock_has_been_set_back,
);

impl Rig {
    async fn wait_for_turns_of(&self, games: &[&GameRecord]) {
        let mut seen = Vec::new();
        let all_have_come = async || {
            seen.extend(self.take_turns().await);
            games.iter().all(|game| seen.contains(&id(game))).then_some(())
        };
        eventually("the turns", all_have_come).await;
    }

    /// Moves the times of a running game's turn, which is what moving the clock the other way would do.
    async fn move_timer(&self, game: &GameRecord, by: Millis) {
        let mut row: Value = serde_json::from_str(&self.data_of(game).await).unwrap();
        let state = row["schedule"]["state"].as_object_mut().unwrap().values_mut().next().unwrap();
        for path in ["/dueAt", "/timer/setAt", "/timer/overdueAt"] {
            let time = state.pointer_mut(path).unwrap();
            *time = (time.as_i64().unwrap() + by).into();
        }
        let update = sqlx::query(
            "UPDATE games SET data = $1, sent_at = sent_at + $2, sweep_at = sweep_at + $2, \
             scheduled_at = scheduled_at + $2 WHERE id = $3",
        );
        update.bind(row.to_string()).bind(by).bind(id(game).to_string()).execute(&self.database).await.unwrap();
    }
}

async fn a_damaged_row_is_listed_as_failed_and_can_be_deleted(rig: Rig) {
    let healthy = rig.create(one_move()).await;
    let row_of_another_game = rig.data_of(&healthy).await;
    for data in ["", "{\"head\":", "{}", "null", &"[".repeat(1_000), &row_of_another_game] {
        let game = rig.create(Update { keep: vec![rig.upload("board").await], ..one_move() }).await;
        rig.set_data(&game, data).await;

        let listed = rig.list().await;
        assert_eq!(listed.len(), 2);
        assert!(listed.contains(&healthy.summary));
        let damaged = listed.into_iter().find(|summary| summary.game_id == id(&game)).unwrap();
        let names_the_game = |text: &str| text.contains(&format!("game {} is damaged", id(&game)));
        assert_eq!(damaged.status, Status::Failed);
        assert!(names_the_game(&damaged.reason.unwrap()));
        assert!(names_the_game(&rig.client.manifest(id(&game), Duration::ZERO).await.unwrap_err().detail));

        assert!(matches!(rig.client.change(id(&game), Action::Delete).await, Ok(Verdict::Deleted)));
        assert_eq!(rig.list().await, std::slice::from_ref(&healthy.summary));
        assert_eq!(rig.count("blobs").await, 0);
        rig.wait_for_count("events", 1).await;
    }
}

async fn a_damaged_row_stops_neither_a_start_nor_a_sweep_nor_a_commit(mut rig: Rig) {
    let damaged = rig.create(move_and_turn_of(ABSENT)).await;
    let healthy = rig.create(move_and_turn_of(ABSENT)).await;
    rig.wait_for_turns_of(&[&damaged, &healthy]).await;
    rig.stop_ledgers().await;
    rig.move_timer(&damaged, -3 * HOUR).await;
    rig.move_timer(&healthy, -2 * HOUR).await;
    rig.set_data(&damaged, "not JSON").await;

    rig.add_ledger(None).await;
    rig.wait_for_turns_of(&[&healthy]).await;
    assert_eq!(rig.count("games WHERE status = 'running'").await, 1);

    let (refused, taken) = tokio::join!(
        rig.propose(id(&damaged), proposal(Some(&damaged), one_move())),
        rig.propose(id(&healthy), proposal(Some(&healthy), one_move())),
    );
    assert_eq!(refused.unwrap_err().kind, ProblemKind::Conflict);
    assert_eq!(accepted(taken).summary.sequence, 1);
    rig.client.ping().await.unwrap();
}

async fn a_row_that_is_behind_its_events_fails_only_its_own_game(rig: Rig) {
    let healthy = rig.create(one_move()).await;
    let behind = rig.create(move_and_turn_of(ABSENT)).await;
    let old_row = rig.data_of(&behind).await;
    rig.append(&behind, move_and_turn_of(ABSENT)).await;
    rig.set_data(&behind, &old_row).await;

    let (refused, taken) = tokio::join!(
        rig.propose(id(&behind), proposal(Some(&behind), one_move())),
        rig.propose(id(&healthy), proposal(Some(&healthy), one_move())),
    );
    assert!(refused.unwrap_err().detail.contains(&id(&behind).to_string()));
    assert_eq!(accepted(taken).summary.sequence, 1);
    assert_eq!(rig.client.game(id(&behind)).await.unwrap().summary.status, Status::Failed);
    rig.client.change(id(&behind), Action::Delete).await.unwrap();
    rig.wait_for_count("events", 2).await;
}

async fn turns_are_sent_again_when_the_clock_has_been_set_back(rig: Rig) {
    let lost = rig.create(move_and_turn_of(ABSENT)).await;
    let leased = rig.create(move_and_turn_of(ABSENT)).await;
    rig.wait_for_turns_of(&[&lost, &leased]).await;
    let claim = Action::Claim { ticket: leased.turn.ticket, lease: Ticket(Uuid::new_v4()) };
    accepted(rig.client.change(id(&leased), claim).await);
    let not_due_yet = NextTurn { due: Some(Due::In(HOUR as u32)), ..NextTurn::of(ABSENT) };
    let paced = rig.create(events(&["MOVE"], Next::Turn(not_due_yet))).await;

    for game in [&lost, &leased, &paced] {
        rig.move_timer(game, HOUR).await;
    }
    rig.wait_for_turns_of(&[&lost, &leased, &paced]).await;
}
