use serde_json::json;
use uuid::Uuid;
use warren_events::ProblemKind;
use warren_host::Random;
use warren_messaging::Timing;
use warren_protocol::{Due, Head, NextTurn, Ticket, Update};

use super::*;
use crate::effects::Announcement;
use crate::stored_game::Columns;
use crate::turn_trace::MOST_STEPS;

const GAME: GameId = GameId(Uuid::from_u128(1));
const OTHER_GAME: GameId = GameId(Uuid::from_u128(2));
const NOW: Millis = 1_000;

fn empty_batch() -> Batch {
    Batch::new(Loaded::default(), Inputs { now: NOW, timing: Timing::default(), random: Random::seeded(1) }, 10)
}

fn turn_of(service: &str) -> Next {
    Next::Turn(NextTurn::of(service))
}

fn proposal(after: Option<Head>, events: usize, next: Next) -> Proposal {
    let events = vec![Draft::of(&json!({"type": "MOVE"})); events];
    let update = Update {
        name: None,
        events,
        state: json!({}),
        settings: None,
        result: None,
        progress: None,
        next,
        keep: vec![],
        release: vec![],
    };
    Proposal { game: "test".into(), after, command: None, update, pin: false }
}

fn apply(batch: &mut Batch, action: Action) -> Result<Outcome, Problem> {
    batch.apply(check(Change::new(GAME, action))?)
}

fn append(batch: &mut Batch, proposal: Proposal) -> Outcome {
    apply(batch, Action::Append(proposal.into())).unwrap()
}

/// With nothing announced yet.
fn given_a_game(next: Next) -> Batch {
    let mut batch = empty_batch();
    append(&mut batch, proposal(None, 1, next));
    batch.effects = Effects::default();
    batch.loaded.updated_at.insert(GAME, NOW);
    batch
}

fn record(batch: &Batch) -> warren_protocol::GameRecord {
    batch.loaded.games[&GAME].record(NOW).unwrap()
}

fn head(batch: &Batch) -> Option<Head> {
    Some(record(batch).head())
}

fn fail(batch: &mut Batch) {
    let reason = GiveBackReason::Impossible { message: "x".repeat(5_000) };
    apply(batch, Action::GiveBack { ticket: record(batch).turn.ticket, reason }).unwrap();
}

fn columns(announced: u64, recorded: u64) -> Columns {
    let chain_id = ChainId(GAME.0);
    Columns {
        game_id: GAME,
        game: "test".into(),
        created_at: 0,
        updated_at: 0,
        chain_id,
        pinned: false,
        announced,
        recorded,
    }
}

fn row(batch: &Batch) -> &GameRow {
    let StoredGame::Live(row) = &batch.loaded.games[&GAME] else { panic!("the game is not live") };
    row
}

/// Gives the `traceparent` of each message that the change causes.
fn append_in_trace(batch: &mut Batch, proposal: Proposal, traceparent: &str) -> Vec<Option<String>> {
    let traceparent = Some(traceparent.to_owned().try_into().unwrap());
    batch.apply(Change { traceparent, ..Change::new(GAME, Action::Append(proposal.into())) }).unwrap();
    take_traceparents(batch)
}

fn take_traceparents(batch: &mut Batch) -> Vec<Option<String>> {
    let announcements = batch.effects.announcements.drain(..);
    announcements.map(|announcement| Some(announcement.traceparent?.as_str().to_owned())).collect()
}

fn announced(batch: &Batch) -> Vec<String> {
    let describe = |announcement: &Announcement| match &announcement.content {
        Content::Event { event, next, turn, .. } => {
            format!("event {} to {next}{}", event.sequence, if turn.is_some() { " with turn" } else { "" })
        }
        Content::Turn { queue, send_at, .. } => format!("turn to {queue} at {send_at}"),
        Content::Deleted { .. } => "deleted".into(),
        Content::Backlog(_) => "backlog".into(),
    };
    batch.effects.announcements.iter().map(describe).collect()
}

#[test]
fn given_two_proposals_for_one_turn_when_both_arrive_then_only_the_first_counts() {
    let mut batch = given_a_game(turn_of("mover"));
    let after = head(&batch);
    assert_eq!(append(&mut batch, proposal(after, 2, turn_of("other"))), Outcome::Accepted(GAME));
    assert_eq!(append(&mut batch, proposal(after, 1, Next::Finish)), Outcome::Stale);
    assert_eq!(announced(&batch), ["event 1 to running", "event 2 to other with turn"]);
}

#[test]
fn given_a_checkpoint_without_events_when_a_copy_of_it_arrives_later_then_that_is_stale() {
    let mut batch = given_a_game(turn_of("mover"));
    let checkpoint = proposal(head(&batch), 0, Next::Continue);
    assert_eq!(append(&mut batch, checkpoint.clone()), Outcome::Accepted(GAME));
    assert_eq!(append(&mut batch, checkpoint), Outcome::Stale);
}

#[test]
fn given_a_turn_that_is_due_later_when_it_is_queued_then_it_goes_after_its_event() {
    let mut batch = given_a_game(turn_of("mover"));
    let later = Next::Turn(NextTurn { due: Some(Due::In(6_000)), ..NextTurn::of("mover") });
    let after = head(&batch);
    append(&mut batch, proposal(after, 1, later));
    assert_eq!(announced(&batch), ["event 1 to running", "turn to mover at 7000"]);
}

#[test]
fn given_a_held_game_when_its_turn_is_proposed_then_that_is_stale_and_giving_back_queues_a_new_turn() {
    let mut batch = given_a_game(turn_of("mover"));
    let (before_hold, lease) = (head(&batch), Ticket(Uuid::from_u128(7)));
    apply(&mut batch, Action::Hold { lease }).unwrap();
    assert_eq!(append(&mut batch, proposal(before_hold, 1, Next::Finish)), Outcome::Stale);

    apply(&mut batch, Action::GiveBack { ticket: lease, reason: GiveBackReason::NotPlayed }).unwrap();
    assert_eq!(announced(&batch), ["turn to mover at 1000"]);
}

#[test]
fn given_a_failed_game_when_it_is_retried_then_it_needs_room_like_any_other_start() {
    let mut batch = given_a_game(turn_of("mover"));
    fail(&mut batch);
    assert_eq!(record(&batch).summary.reason.unwrap().chars().count(), limits::REASON_CHARS + 1);

    batch.room = 0;
    assert_eq!(apply(&mut batch, Action::Retry).unwrap_err().kind, ProblemKind::Overloaded);
    batch.room = 1;
    assert_eq!(apply(&mut batch, Action::Retry), Ok(Outcome::Accepted(GAME)));
    assert_eq!(announced(&batch), ["event 1 to failed", "event 2 to mover with turn"]);
    assert_eq!(apply(&mut batch, Action::Retry).unwrap_err().kind, ProblemKind::Conflict);
}

#[test]
fn given_a_game_chosen_by_retention_when_it_has_been_restarted_or_pinned_meanwhile_then_it_stays() {
    assert!(given_a_game(Next::Finish).expire(GAME, NOW + 1));

    assert!(!given_a_game(Next::Finish).expire(GAME, NOW));
    assert!(!given_a_game(turn_of("mover")).expire(GAME, NOW + 1));
    let mut batch = given_a_game(Next::Wait);
    let after = head(&batch);
    append(&mut batch, Proposal { pin: true, ..proposal(after, 1, Next::Finish) });
    assert!(!batch.expire(GAME, NOW + 1));
}

#[test]
fn given_a_deleted_game_when_its_opening_comes_again_then_only_a_pinned_one_comes_back() {
    let mut batch = given_a_game(Next::Wait);
    apply(&mut batch, Action::Delete).unwrap();
    assert_eq!(append(&mut batch, proposal(None, 1, Next::Wait)), Outcome::Deleted);
    assert_eq!(append(&mut batch, Proposal { pin: true, ..proposal(None, 1, Next::Wait) }), Outcome::Accepted(GAME));
}

#[test]
fn given_a_turn_when_it_proposes_what_could_not_be_routed_or_sent_then_its_game_fails() {
    let too_large = Some(json!("x".repeat(limits::JSON_BYTES)));
    let too_deep = Some((0..40).fold(json!(0), |inner, _| json!([inner])));
    for (next, result, words) in [
        (turn_of("no.#.word"), None, "lower-case letters"),
        (turn_of("finished"), None, "is a status"),
        (Next::Finish, too_large, "at most 65536 bytes"),
        (Next::Finish, too_deep, "nested at most"),
    ] {
        let mut batch = given_a_game(turn_of("mover"));
        let mut nonsense = proposal(head(&batch), 1, next);
        nonsense.update.result = result;
        append(&mut batch, nonsense);
        let summary = record(&batch).summary;
        assert!(summary.status == Status::Failed && summary.reason.as_ref().unwrap().contains(words), "{summary:?}");
    }
}

#[test]
fn given_a_damaged_row_when_changes_arrive_then_only_its_own_fail_and_it_can_be_deleted() {
    let mut batch = empty_batch();
    batch.loaded.games.insert(GAME, StoredGame::read(columns(0, 0), Some(b"{\"head\": \xff")));

    assert!(apply(&mut batch, Action::Watch).unwrap_err().detail.contains(&GAME.to_string()));
    assert_eq!(record(&batch).summary.status, Status::Failed);
    let other = Change::new(OTHER_GAME, Action::Append(proposal(None, 1, Next::Wait).into()));
    assert_eq!(batch.apply(other), Ok(Outcome::Accepted(OTHER_GAME)));
    assert_eq!(apply(&mut batch, Action::Delete), Ok(Outcome::Deleted));
}

#[test]
fn given_a_row_from_before_marks_were_kept_when_it_is_read_then_it_has_no_backlog() {
    let data = serde_json::to_vec(row(&given_a_game(Next::Wait))).unwrap();
    let has_backlog = |columns| match StoredGame::read(columns, Some(&data)) {
        StoredGame::Live(row) => !row.backlog().is_empty(),
        _ => panic!("the game is not live"),
    };
    assert!(!has_backlog(columns(0, 0)));
    assert!(has_backlog(columns(0, 1)));
}

#[test]
fn given_a_traced_turn_when_a_stale_change_comes_and_it_is_sent_again_then_it_keeps_its_trace() {
    let mut batch = given_a_game(turn_of("mover"));
    let after = head(&batch);
    let traced = append_in_trace(&mut batch, proposal(after, 2, turn_of("mover")), "aaaa-01");
    assert_eq!(traced, [Some("aaaa-01".into()), Some("aaaa-01".into())]);
    assert_eq!(append_in_trace(&mut batch, proposal(after, 1, turn_of("mover")), "bbbb-01"), []);

    batch.inputs.now += 60_000;
    assert!(batch.resend(GAME));
    assert_eq!(take_traceparents(&mut batch), [Some("aaaa-01".into())]);
    let shown = json!([record(&batch), row(&batch).head, row(&batch).manifest(vec![], vec![])]);
    assert!(!shown.to_string().contains("aaaa-01"));
}

#[test]
fn given_an_endless_game_when_it_has_played_long_since_a_command_then_one_turn_has_no_trace() {
    let mut batch = given_a_game(turn_of("mover"));
    let mut untraced_turns = Vec::new();
    for turn in 1..=3 * MOST_STEPS {
        let receipt = Receipt { id: CommandId(Uuid::nil()), deadline: NOW, fingerprint: None };
        let command = (turn == 50).then_some(receipt);
        let played = Proposal { command, ..proposal(head(&batch), 1, turn_of("mover")) };
        if append_in_trace(&mut batch, played, "aaaa-01") == [None] {
            untraced_turns.push(turn);
        }
    }
    assert_eq!(untraced_turns, [50 + MOST_STEPS, 50 + 2 * MOST_STEPS]);
}

#[test]
fn given_a_game_when_it_fails_is_retried_and_is_deleted_then_each_is_one_line_for_the_log() {
    let mut batch = given_a_game(turn_of("mover"));
    let reason = GiveBackReason::Impossible { message: "two\nlines".into() };
    let ticket = record(&batch).turn.ticket;
    for action in [Action::GiveBack { ticket, reason }, Action::Retry, Action::Delete] {
        apply(&mut batch, action).unwrap();
    }
    assert_eq!(
        Vec::from_iter(batch.effects.log_lines.iter().map(|line| line.text.as_str())),
        [
            "a game of test failed: two\u{fffd}lines",
            "a failed game of test is being tried again",
            "a game of test was deleted"
        ]
    );
}
