use warren_host::Random;
use warren_messaging::Timing;

use super::*;

const HOUR: Millis = 3_600_000;

fn at(now: Millis) -> Inputs {
    Inputs { now, timing: Timing::default(), random: Random::unseeded() }
}

fn paced(due: Due) -> NextTurn {
    NextTurn { due: Some(due), ..NextTurn::of("mover") }
}

fn queued_at(now: Millis) -> Schedule {
    let mut schedule = Schedule::idle(&at(now));
    schedule.queue(NextTurn::of("mover"), &at(now));
    schedule
}

fn claim(schedule: &mut Schedule, now: Millis) -> Result<Ticket, ClaimError> {
    let lease = at(now).new_ticket();
    schedule.claim(schedule.ticket, lease, &at(now)).map(|()| lease)
}

/// A worker claims the turn and is never heard of again, and the sweep queues it anew.
fn claim_and_die(schedule: &mut Schedule, round: Millis) -> Result<Ticket, ClaimError> {
    let lease = claim(schedule, round * 100_000)?;
    schedule.resend(&at(round * 100_000 + 50_000)).unwrap();
    Ok(lease)
}

fn sent_at(schedule: &Schedule) -> Millis {
    schedule.place_in_queue().unwrap().1
}

#[test]
fn given_a_turn_that_kills_its_workers_when_it_is_claimed_a_sixth_time_then_that_is_refused() {
    let mut schedule = queued_at(0);
    for round in 1..=5 {
        claim_and_die(&mut schedule, round).unwrap();
    }
    assert_eq!(claim(&mut schedule, HOUR), Err(ClaimError::TooManyAttempts));
}

#[test]
fn given_a_job_that_makes_progress_when_its_workers_keep_dying_then_it_is_not_blamed() {
    let mut schedule = queued_at(0);
    for round in 1..50 {
        claim(&mut schedule, round * 100_000).unwrap();
        schedule.report(&at(round * 100_000));
        schedule.resend(&at(round * 100_000 + 50_000)).unwrap();
    }
    assert!(schedule.attempts.is_empty());
}

#[test]
fn given_a_worker_that_was_cut_off_when_it_gives_its_turn_back_then_only_its_own_attempt_is_forgotten() {
    let mut schedule = queued_at(0);
    let cut_off = claim_and_die(&mut schedule, 1).unwrap();
    let dead = claim_and_die(&mut schedule, 2).unwrap();

    for _ in 0..3 {
        assert_eq!(schedule.give_back(cut_off, GiveBackReason::NotPlayed, &at(HOUR)), Err(Stale));
    }

    assert_eq!(schedule.attempts, [dead]);
}

#[test]
fn given_a_lease_that_ran_out_when_it_is_renewed_then_that_works_until_someone_else_claims() {
    let mut schedule = queued_at(0);
    let lease = claim_and_die(&mut schedule, 0).unwrap();
    assert_eq!(schedule.renew(lease, &at(51_000)), Ok(()));
    assert_eq!(claim(&mut schedule, 51_000), Err(ClaimError::Stale));

    schedule.resend(&at(60_000)).unwrap();
    claim(&mut schedule, 60_000).unwrap();
    assert_eq!(schedule.renew(lease, &at(61_000)), Err(Stale));
}

#[test]
fn given_a_short_turn_that_was_not_claimed_when_it_is_renewed_then_that_counts_as_an_attempt() {
    let mut schedule = queued_at(0);
    for now in [1_000, 2_000] {
        schedule.renew(schedule.ticket, &at(now)).unwrap();
    }
    assert_eq!(schedule.attempts.len(), 1);
}

#[test]
fn given_a_turn_that_crashes_when_it_has_done_so_five_times_then_it_is_hopeless() {
    let mut schedule = queued_at(0);
    let mut crash = || {
        let reason = GiveBackReason::Crashed { message: "bug".into() };
        schedule.give_back(schedule.ticket, reason, &at(0)).unwrap()
    };
    for _ in 0..4 {
        assert_eq!(crash(), GivenBack::Queued);
    }
    assert_eq!(crash(), GivenBack::Hopeless("bug".into()));
}

#[test]
fn given_a_busy_worker_when_it_gives_a_turn_back_then_the_game_says_what_it_waits_for() {
    let mut schedule = queued_at(0);
    let lease = claim(&mut schedule, 0).unwrap();
    schedule.give_back(lease, GiveBackReason::Busy { waiting_for: "memory".into() }, &at(0)).unwrap();
    assert_eq!(schedule.waiting_for(0).as_deref(), Some("memory"));
    assert!(schedule.attempts.is_empty());

    schedule.give_back(schedule.ticket, GiveBackReason::TooSlow, &at(0)).unwrap();
    assert_eq!(schedule.waiting_for(0).as_deref(), Some("a free slot in mover.long"));
}

#[test]
fn given_a_suspect_turn_when_it_is_put_off_unclaimed_then_it_stays_a_suspect() {
    let mut schedule = queued_at(0);
    let dead = [1, 2].map(|round| claim_and_die(&mut schedule, round).unwrap());

    let reason = GiveBackReason::Busy { waiting_for: "another suspect".into() };
    schedule.give_back(schedule.ticket, reason, &at(HOUR)).unwrap();

    assert_eq!(schedule.attempts, dead);
}

#[test]
fn given_a_paced_game_when_its_turns_take_time_then_it_keeps_its_pace_but_does_not_rush() {
    let mut schedule = queued_at(0);
    schedule.queue(paced(Due::AfterPrevious(100)), &at(30));
    assert_eq!(sent_at(&schedule), 100);

    schedule.queue(paced(Due::AfterPrevious(100)), &at(5_000));
    for _ in 0..3 {
        assert_eq!(sent_at(&schedule), 5_000);
        schedule.queue(paced(Due::AfterPrevious(100)), &at(5_000));
    }
    assert_eq!(sent_at(&schedule), 5_050);
}

#[test]
fn given_a_paced_game_when_a_command_changes_its_pace_then_that_takes_hold_within_one_new_interval() {
    for (new_interval_ms, expected) in [(100, 1_100), (6_000, 7_000)] {
        let mut schedule = queued_at(0);
        schedule.queue(paced(Due::In(7_000)), &at(0));
        schedule.queue(paced(Due::AsBeforeWithin(new_interval_ms)), &at(1_000));
        assert_eq!(sent_at(&schedule), expected);
    }
}

#[test]
fn given_a_paced_game_when_the_clock_is_set_back_then_it_neither_waits_nor_stays_lost() {
    let mut schedule = queued_at(HOUR);
    schedule.queue(paced(Due::AfterPrevious(100)), &at(HOUR));
    assert_eq!(schedule.clone().resend(&at(HOUR + 100)), Err(Stale));

    assert_eq!(schedule.clone().resend(&at(0)), Ok(()));
    let mut given_back = schedule.clone();
    given_back.give_back(schedule.ticket, GiveBackReason::NotPlayed, &at(0)).unwrap();
    assert_eq!(sent_at(&given_back), 100);
    schedule.queue(paced(Due::AfterPrevious(100)), &at(0));
    assert_eq!(sent_at(&schedule), 100);
}
