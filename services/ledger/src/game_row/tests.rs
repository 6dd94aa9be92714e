use std::sync::LazyLock;

use super::*;

static TIMING: LazyLock<Timing> = LazyLock::new(Timing::default);

fn at(seconds: Millis) -> Moment<'static> {
    Moment { now: seconds * 1_000, timing: &TIMING, sealed: vec![], announcements: vec![] }
}

fn moves(count: usize, next: Next) -> Decision {
    Decision::new(vec![Draft::of(&json!({"type": "MOVE"})); count], &"state", next)
}

fn running() -> GameRow {
    GameRow::open("test", Uuid::now_v7(), moves(1, Next::turn_of("mover")), &mut at(0)).unwrap()
}

fn told(moment: &Moment) -> Vec<String> {
    let tell = |announcement: &Announcement| match announcement {
        Announcement::Event { event, next, turn } => {
            format!("event {} to {next}{}", event.sequence, if turn.is_some() { " with turn" } else { "" })
        }
        Announcement::Turn { queue, at, .. } => format!("turn to {queue} at {at}"),
        Announcement::Deleted { .. } => "deleted".into(),
    };
    moment.announcements.iter().map(tell).collect()
}

/// A worker claims the turn and is never heard of again, and the sweep sends it anew.
fn claim_and_die(row: &mut GameRow, round: Millis) -> Result<(), Stale> {
    row.claim(row.ticket, Uuid::new_v4(), &mut at(round * 100))?;
    row.resend(row.ticket, &mut at(round * 100 + 50))
}

#[test]
fn of_two_proposals_for_one_turn_only_the_first_counts() {
    let (mut row, mut moment) = (running(), at(1));
    let head = row.record().head();
    assert_eq!(row.append(head, moves(2, Next::turn_of("other")), &mut moment), Ok(()));
    assert_eq!(row.append(head, moves(1, Next::Finish), &mut moment), Err(Stale));
    assert_eq!(told(&moment), ["event 1 to running", "event 2 to other with turn"]);
}

#[test]
fn a_turn_that_is_due_later_goes_after_its_event() {
    let (mut row, mut moment) = (running(), at(1));
    let later = Next::Turn(NextTurn { service: "mover".into(), long: false, due_at: Some(7_000) });
    row.append(row.record().head(), moves(1, later), &mut moment).unwrap();
    assert_eq!(told(&moment), ["event 1 to running", "turn to mover at 7000"]);
    assert_eq!(row.resend(row.ticket, &mut at(8)), Err(Stale));
    assert_eq!(row.resend(row.ticket, &mut at(9)), Ok(()));
}

#[test]
fn a_hold_voids_the_turn_and_its_release_sends_a_new_one() {
    let (mut row, mut moment, lease) = (running(), at(1), Uuid::new_v4());
    let head = row.record().head();
    row.lease(lease, &moment);
    assert_eq!(row.append(head, moves(1, Next::Finish), &mut moment), Err(Stale));
    row.release(lease, &mut moment).unwrap();
    assert_eq!(told(&moment), ["turn to mover at 1000"]);
}

#[test]
fn a_lapsed_lease_is_good_until_someone_else_claims() {
    let (mut row, lease) = (running(), Uuid::new_v4());
    row.claim(row.ticket, lease, &mut at(0)).unwrap();
    row.resend(lease, &mut at(6)).unwrap();
    assert_eq!(row.renew(lease, &at(7)), Ok(()));
    assert_eq!(row.claim(lease, Uuid::new_v4(), &mut at(7)), Err(Stale));
    row.resend(lease, &mut at(20)).unwrap();
    assert_eq!(row.claim(lease, Uuid::new_v4(), &mut at(20)), Ok(()));
    assert_eq!(row.renew(lease, &at(21)), Err(Stale));
}

#[test]
fn a_turn_that_kills_its_workers_fails_the_game_which_can_be_retried() {
    let mut row = running();
    assert_eq!((1..).take_while(|&round| claim_and_die(&mut row, round).is_ok()).count(), MAX_ATTEMPTS as usize);
    assert_eq!((row.status, row.head.kind.as_str()), (Status::Failed, FAIL));
    let mut moment = at(1_000);
    row.retry(&mut moment).unwrap();
    assert_eq!(told(&moment), ["event 2 to mover with turn"]);
    assert!(row.retry(&mut moment).is_err());
}

#[test]
fn outages_never_count_as_attempts() {
    let mut row = running();
    for round in 1..50 {
        claim_and_die(&mut row, round).unwrap();
        // The worker was only cut off, and says so once its lease is long gone.
        assert_eq!(row.release(Uuid::new_v4(), &mut at(round * 100 + 60)), Err(Stale));
    }
    assert_eq!(row.status, Status::Running);
}
