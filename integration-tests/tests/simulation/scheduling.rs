//! Long work shares its worker and outlives it, and a paced game keeps its pace. All times are simulated.

use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use warren_events::time::Millis;
use warren_protocol::{GameId, GameSummary};

use crate::counting::{ENDLESS, INTERVAL, Plan, SERVICE};
use crate::user::User;
use crate::world::{Setup, World};

const HOUR: Millis = 60 * 60 * 1_000;

fn count_of(game: &GameSummary) -> u64 {
    game.result["count"].as_u64().unwrap()
}

fn gaps_between_steps(world: &World) -> Vec<Duration> {
    world.observer.paced_steps.lock().windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// Plays a paced game to its end, and checks that no step was early or late.
async fn check_pace(world: &World, user: &User) -> Result<(), String> {
    let began = Instant::now();
    user.finish(user.create(SERVICE, Plan::Paced(50)).await?).await?;
    assert_eq!(gaps_between_steps(world), [INTERVAL; 49]);
    assert!(began.elapsed() < 60 * INTERVAL, "{:?}", began.elapsed());
    Ok(())
}

async fn start_endless_jumps(user: &User) -> Result<Vec<GameId>, String> {
    let mut jumps = Vec::new();
    for _ in 0..4 {
        jumps.push(user.create(SERVICE, Plan::Jump(ENDLESS)).await?);
    }
    sleep(Duration::from_secs(1)).await;
    Ok(jumps)
}

#[test]
fn beside_four_endless_jumps_a_paced_game_keeps_its_pace_and_short_jumps_finish() {
    Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
        start_endless_jumps(user).await?;
        check_pace(world, user).await?;

        // The first fits in a short turn, and the second has to wait for a slot.
        for (steps, most_seconds) in [(50, 1), (1_000, 10)] {
            let began = Instant::now();
            user.finish(user.create(SERVICE, Plan::Jump(steps)).await?).await?;
            assert!(began.elapsed() < Duration::from_secs(most_seconds), "{steps} steps took {:?}", began.elapsed());
        }
        Ok(())
    });
}

#[test]
fn four_endless_jumps_share_two_slots_evenly_and_say_when_they_wait() {
    Setup::calm(&["ledger", SERVICE]).check(async |_, user| {
        let jumps = start_endless_jumps(user).await?;
        sleep(Duration::from_secs(40)).await;

        let mut waiting_for = Vec::new();
        for jump in jumps {
            let game = user.record(jump).await?.summary;
            // An even share of two slots for 41 s is 20,500 steps.
            assert!((18_000..23_000).contains(&count_of(&game)), "{game:?}");
            assert_eq!(game.progress.as_ref().unwrap().done, count_of(&game).to_string());
            waiting_for.extend(game.waiting_for);
        }
        assert_eq!(waiting_for, ["a free slot in counter.long"; 2]);
        Ok(())
    });
}

#[test]
fn a_jump_whose_worker_is_killed_goes_on_from_its_checkpoint() {
    Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
        let jump = user.create(SERVICE, Plan::Jump(20_000)).await?;
        user.wait_until(jump, |record| count_of(&record.summary) >= 17_000).await?;
        world.crash(SERVICE);

        assert_eq!(count_of(&user.finish(jump).await?), 20_000);
        let computed = world.observer.jump_steps.load(Ordering::Relaxed);
        assert!(computed < 21_000, "{computed} steps were computed");
        Ok(())
    });
}

#[test]
fn a_jump_that_makes_progress_outlives_any_number_of_workers() {
    Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
        let jump = user.create(SERVICE, Plan::Jump(12_000)).await?;
        for thousands in 1..=10 {
            user.wait_until(jump, |record| count_of(&record.summary) >= thousands * 1_000).await?;
            world.crash(SERVICE);
        }
        assert_eq!(user.finish(jump).await?.sequence, 1, "START_GAME and END_GAME, with no FAIL");
        Ok(())
    });
}

#[test]
fn a_deleted_jump_stops_computing() {
    Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
        let jump = user.create(SERVICE, Plan::Jump(ENDLESS)).await?;
        user.wait_until(jump, |record| count_of(&record.summary) > 0).await?;
        user.delete(jump).await?;
        let at_deletion = world.observer.jump_steps.load(Ordering::Relaxed);

        sleep(Duration::from_secs(10)).await;
        assert!(world.observer.jump_steps.load(Ordering::Relaxed) - at_deletion < 1_000);
        Ok(())
    });
}

#[test]
fn a_suspect_jump_makes_nobody_wait() {
    Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
        let suspect = user.create(SERVICE, Plan::StuckJump).await?;
        sleep(Duration::from_secs(1)).await;
        for attempts in [2, 3] {
            world.crash(SERVICE);
            user.wait_until(suspect, |record| record.turn.attempts == attempts).await?;
        }

        check_pace(world, user).await?;
        user.finish(user.create(SERVICE, Plan::Jump(1_000)).await?).await?;
        let still_running = user.record(suspect).await?;
        assert_eq!((still_running.turn.attempts, still_running.summary.waiting_for), (3, None));
        Ok(())
    });
}

#[test]
fn a_clock_that_is_set_back_or_forward_freezes_nothing() {
    for shift in [-HOUR, HOUR] {
        Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
            let began = Instant::now();
            let paced = user.create(SERVICE, Plan::Paced(50)).await?;
            let jump = user.create(SERVICE, Plan::Jump(4_000)).await?;
            sleep(Duration::from_millis(2_050)).await;
            world.clock.shift(shift);

            user.finish(paced).await?;
            user.finish(jump).await?;
            assert!(gaps_between_steps(world).iter().all(|&gap| gap <= INTERVAL), "{:?}", gaps_between_steps(world));
            assert!((48 * INTERVAL..60 * INTERVAL).contains(&began.elapsed()), "{:?}", began.elapsed());
            Ok(())
        });
    }
}

#[test]
fn turns_that_are_lost_as_the_clock_is_set_back_are_sent_again() {
    Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
        let paced = user.create(SERVICE, Plan::Paced(50)).await?;
        let jump = user.create(SERVICE, Plan::Jump(4_000)).await?;
        sleep(Duration::from_millis(2_050)).await;
        // The paced game's next turn dies with the ledger, and the jump's lease is left with a dead worker.
        world.crash("ledger");
        world.crash(SERVICE);
        world.clock.shift(-HOUR);

        let began = Instant::now();
        user.finish(paced).await?;
        user.finish(jump).await?;
        assert!(began.elapsed() < Duration::from_secs(10), "{:?}", began.elapsed());
        Ok(())
    });
}
