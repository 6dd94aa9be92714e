use uuid::Uuid;
use warren_bus::Message;
use warren_protocol::GameId;

use super::*;

const CHAIN: ChainId = ChainId(Uuid::from_u128(1));

/// An outbox with a database that has every event, and a broker that answers when it is told to.
#[derive(Default)]
struct Rig {
    outbox: Outbox,
    unanswered: Vec<Attempt>,
}

fn backlog(announced: u64, recorded: u64) -> Backlog {
    Backlog { game_id: GameId(CHAIN.0), chain_id: CHAIN, announced, recorded, fate: Fate::Kept }
}

fn outgoing(position: u64, turn_queue: Option<&str>) -> Outgoing {
    let message = Message::new(&position.to_string(), "", "");
    Outgoing { key: turn_queue.unwrap_or("running").into(), message, turn_queue: turn_queue.map(Into::into) }
}

fn page_for(read: &Read) -> Page {
    let from = read.backlog.announced;
    let end = read.backlog.end().min(from + u64::from(read.most_events));
    Page { messages: (from..end).map(|position| (position, outgoing(position, None))).collect(), end }
}

impl Rig {
    /// Event `sequence` is committed with a turn, on a row that has the mark `announced`.
    fn commit(&mut self, sequence: u64, announced: u64) -> Vec<String> {
        self.outbox.add_message(backlog(announced, sequence + 1), outgoing(sequence, Some("mover")));
        self.sent()
    }

    fn tick(&mut self) -> Vec<String> {
        self.outbox.tick();
        self.sent()
    }

    fn answer_all(&mut self, outcome: Outcome) -> Vec<String> {
        for attempt in std::mem::take(&mut self.unanswered) {
            self.outbox.settle(attempt, outcome);
        }
        self.sent()
    }

    /// Does the reads that are asked for, and tells what goes out.
    fn sent(&mut self) -> Vec<String> {
        while let Some(read) = self.outbox.next_read() {
            self.outbox.add_page(&read, Some(page_for(&read)));
        }
        let describe = |step| match step {
            Step::Publish(attempt, outgoing) => {
                self.unanswered.push(attempt);
                format!("{} to {}", outgoing.message.kind, outgoing.key)
            }
            Step::SendTurn(turn) => format!("turn of {} alone", turn.message.kind),
        };
        self.outbox.take_steps().into_iter().map(describe).collect()
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn given_unconfirmed_events_when_the_next_is_committed_then_it_does_not_wait_but_the_mark_does() {
    let mut rig = Rig::default();
    assert_eq!(rig.commit(0, 0), ["0 to mover"]);
    assert_eq!(rig.commit(1, 0), ["1 to mover"]);

    rig.outbox.settle(rig.unanswered.pop().unwrap(), Outcome::Confirmed);
    assert_eq!(rig.outbox.confirmed(CHAIN), 0);
    rig.answer_all(Outcome::Confirmed);
    assert_eq!(rig.outbox.confirmed(CHAIN), 2);
}

#[test]
fn given_events_that_another_ledger_may_not_have_published_when_the_next_is_committed_then_they_go_first() {
    assert_eq!(Rig::default().commit(5, 3), ["3 to running", "4 to running", "5 to mover"]);
}

#[test]
fn given_a_failed_publish_when_the_game_moves_on_then_only_its_turn_goes_until_a_probe_is_confirmed() {
    let mut rig = Rig::default();
    rig.commit(0, 0);
    rig.commit(1, 0);
    assert_eq!(rig.answer_all(Outcome::Unknown), NOTHING);
    assert_eq!(rig.commit(2, 0), ["turn of 2 alone"]);

    assert_eq!(rig.tick(), ["0 to running"]);
    assert_eq!(rig.tick(), NOTHING, "the first probe is still on its way");
    assert_eq!(rig.answer_all(Outcome::Confirmed), ["1 to running", "2 to running"]);
    assert_eq!(rig.commit(3, 1), ["3 to mover"]);
}

#[test]
fn given_a_failed_publish_when_a_later_one_is_confirmed_or_not_yet_made_then_that_does_not_count() {
    let mut rig = Rig::default();
    rig.commit(0, 0);
    rig.commit(1, 0);
    rig.outbox.settle(rig.unanswered.remove(0), Outcome::Unknown);
    assert!(!rig.outbox.is_current(&rig.unanswered[0]));
    rig.answer_all(Outcome::Confirmed);
    assert_eq!(rig.outbox.confirmed(CHAIN), 0);
}

#[test]
fn given_a_read_under_way_when_an_earlier_publish_fails_then_its_page_is_dropped() {
    let mut rig = Rig::default();
    rig.commit(0, 0);
    rig.outbox.add_backlog(backlog(0, 3));
    let read = rig.outbox.next_read().unwrap();
    rig.answer_all(Outcome::Refused);
    rig.outbox.add_page(&read, Some(page_for(&read)));
    assert_eq!(rig.sent(), NOTHING);
    assert_eq!(rig.tick(), ["0 to running", "1 to running", "2 to running"]);
}

#[test]
fn given_a_gap_when_the_database_cannot_be_read_then_the_turn_goes_alone_and_the_events_later() {
    let mut rig = Rig::default();
    rig.outbox.add_message(backlog(0, 2), outgoing(1, Some("mover")));
    let read = rig.outbox.next_read().unwrap();
    rig.outbox.add_page(&read, None);
    assert_eq!(rig.sent(), ["turn of 1 alone"]);
    assert_eq!(rig.tick(), ["0 to running", "1 to running"]);
}

#[test]
fn given_a_long_backlog_when_the_game_moves_on_then_its_turn_goes_at_once_and_little_is_in_memory() {
    let mut rig = Rig::default();
    let mut sent = rig.commit(10_000, 0);
    assert_eq!(sent.remove(EVENTS_PER_READ as usize), "turn of 10000 alone");
    while !rig.unanswered.is_empty() {
        assert!(rig.unanswered.len() <= MOST_BACKLOG_BYTES / MESSAGE_OVERHEAD_BYTES + EVENTS_PER_READ as usize);
        sent.extend(rig.answer_all(Outcome::Confirmed));
    }
    assert_eq!(sent, Vec::from_iter((0..=10_000).map(|position| format!("{position} to running"))));
}

#[test]
fn given_a_queue_that_always_refuses_when_an_event_has_been_tried_three_times_then_it_counts_as_announced() {
    let mut rig = Rig::default();
    let mut sent = rig.commit(0, 0);
    for _ in 0..10 {
        sent.extend(rig.answer_all(Outcome::Refused));
        sent.extend(rig.tick());
    }
    assert_eq!(sent, ["0 to mover", "0 to running", "0 to running"]);
    assert_eq!(rig.outbox.confirmed(CHAIN), 1);
}

#[test]
fn given_a_refusal_when_the_game_moves_on_then_its_turn_goes_alone_and_the_retry_waits_for_a_tick() {
    let mut rig = Rig::default();
    rig.commit(0, 0);
    rig.answer_all(Outcome::Refused);
    assert_eq!(rig.commit(1, 0), ["turn of 1 alone"]);
    assert_eq!(rig.tick(), ["0 to running", "1 to running"]);
}

#[test]
fn given_refusals_long_ago_when_an_event_is_refused_then_it_has_all_its_tries() {
    let mut rig = Rig::default();
    for position in 0..4 {
        rig.commit(position, position);
        for _ in 0..TRIES_AFTER_A_REFUSAL {
            rig.answer_all(Outcome::Refused);
            assert_eq!(rig.tick(), [format!("{position} to running")]);
        }
        rig.answer_all(Outcome::Confirmed);
    }
}

#[test]
fn given_a_backlog_that_is_on_its_way_when_the_sweep_finds_it_then_nothing_is_repeated() {
    let mut rig = Rig::default();
    rig.commit(0, 0);
    rig.outbox.add_backlog(backlog(0, 1));
    assert_eq!(rig.sent(), NOTHING);
}

#[test]
fn given_a_confirmed_chain_when_it_has_come_to_rest_then_its_mark_is_offered_until_saved_and_it_is_forgotten() {
    let mut rig = Rig::default();
    rig.commit(0, 0);
    rig.answer_all(Outcome::Confirmed);
    let outbox = &mut rig.outbox;
    outbox.collect_marks();
    assert!(!outbox.has_marks(), "the game's next commit may still take it along");
    assert_eq!(outbox.all_marks(), [backlog(1, 1)]);

    for _commit_that_fails in 0..2 {
        outbox.collect_marks();
        assert_eq!(outbox.take_marks(), [backlog(1, 1)]);
    }
    outbox.note_saved(vec![backlog(1, 1)]);
    outbox.collect_marks();
    assert!(outbox.chains.is_empty() && !outbox.has_marks());
}
