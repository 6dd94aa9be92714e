//! How workers share studies, and what becomes of a study when they fail. A play takes as long as a shard should, so
//! each shard has one.

use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use warren_api::study::StudyCommand;
use warren_events::Status;
use warren_protocol::GameId;

use crate::flaky::Weather;
use crate::summing::{GAME, POISONED_INDEX, Poison, SERVICE, Sums};
use crate::user::User;
use crate::world::Setup;

const PLAY_TIME: Duration = Duration::from_millis(400);
const ONE_WORKER: &[&str] = &["ledger", SERVICE];
const TWO_WORKERS: &[&str] = &["ledger", SERVICE, "summer#2"];
const ENDLESS: u64 = 1 << 30;

fn setup(services: &'static [&'static str]) -> Setup {
    Setup { computation_time: PLAY_TIME, ..Setup::calm(services) }
}

async fn start(user: &User, plays: u64, poison: Option<Poison>) -> Result<GameId, String> {
    user.create(GAME, StudyCommand::Create { settings: Sums { plays, poison }, file: None }).await
}

/// Waits for the study to end, verifies it, and checks that it has each of its first plays once.
async fn plays_at_end(user: &User, study: GameId) -> Result<u64, String> {
    let summary = user.finish(study).await?;
    let result: Value = user.insist(async || user.client.with_whole_result(summary.clone()).await).await?.result;
    let plays = result["done"].as_u64().unwrap();
    assert_eq!((&result["plays"], &result["sum"]), (&json!(plays), &json!((0..plays).sum::<u64>())));
    Ok(plays)
}

async fn cancel(user: &User, study: GameId) -> Result<u64, String> {
    user.stop(GAME, study, StudyCommand::<Sums>::Cancel).await?;
    plays_at_end(user, study).await
}

#[test]
fn a_second_worker_nearly_halves_the_time_and_is_named_in_the_progress() {
    let time_on = |services: &'static [&'static str]| {
        let run = setup(services).run(async |_, user| {
            let study = start(user, 100, None).await?;
            let began = Instant::now();
            let under_way = user.wait_until(study, |record| record.summary.sequence > 0).await?;
            assert_eq!(under_way.progress.unwrap().workers.len(), services.len() - 1);
            user.at_rest(study).await?;
            let time = began.elapsed();
            assert_eq!(plays_at_end(user, study).await?, 100);
            Ok(time)
        });
        run.outcome.unwrap()
    };
    let speed_up = time_on(ONE_WORKER).div_duration_f64(time_on(TWO_WORKERS));
    assert!(speed_up > 1.7, "{speed_up}");
}

#[test]
fn studies_share_the_workers_evenly_and_keep_their_results_when_cancelled() {
    setup(TWO_WORKERS).check(async |_, user| {
        let (first, second, third) =
            tokio::try_join!(start(user, ENDLESS, None), start(user, ENDLESS, None), start(user, ENDLESS, None))?;
        sleep(Duration::from_secs(40)).await;
        let mut done = [cancel(user, first).await?, cancel(user, second).await?, cancel(user, third).await?];
        done.sort();
        assert!(done[0] > 30 && done[2] < 2 * done[0], "{done:?}");
        Ok(())
    });
}

#[test]
fn more_studies_than_coordinators_all_finish() {
    Setup { computation_time: PLAY_TIME / 8, ..Setup::calm(ONE_WORKER) }.check(async |_, user| {
        let mut endless = Vec::new();
        for _ in 0..16 {
            endless.push(start(user, ENDLESS, None).await?);
        }
        assert_eq!(plays_at_end(user, start(user, 5, None).await?).await?, 5);
        for study in endless {
            assert_eq!(user.record(study).await?.summary.status, Status::Running);
        }
        Ok(())
    });
}

#[test]
fn a_long_study_comes_through_a_storm_and_crashes_with_each_play_counted_once() {
    for seed in 1..=3 {
        Setup { seed, weather: Weather::STORM, ..setup(TWO_WORKERS) }.check(async |world, user| {
            let study = start(user, 60, None).await?;
            let crashes = world.crash_now_and_then(TWO_WORKERS, 4, Duration::from_secs(12));
            let (plays, ()) = tokio::join!(plays_at_end(user, study), crashes);
            assert_eq!(plays?, 60);
            Ok(())
        });
    }
}

#[test]
fn a_shard_that_panics_or_kills_its_workers_fails_only_its_own_study_which_can_be_retried() {
    for (services, threads, poison, reason) in [
        (ONE_WORKER, 1, Poison::Panic, "hemlock"),
        (ONE_WORKER, 1, Poison::KillWorker, "worker died"),
        (TWO_WORKERS, 1, Poison::KillWorker, "worker died"),
        (TWO_WORKERS, 2, Poison::KillWorker, "worker died"),
    ] {
        Setup { computation_time: PLAY_TIME / 8, threads, ..Setup::calm(services) }.check(async |world, user| {
            let bystander = start(user, 100_000, None).await?;
            let poisoned = start(user, 2 * POISONED_INDEX, Some(poison)).await?;

            let failed = user.at_rest(poisoned).await?;
            assert_eq!(failed.status, Status::Failed);
            assert!(failed.reason.as_ref().unwrap().contains(reason), "{failed:?}");
            let poisonings = world.observer.poisonings.load(Ordering::Relaxed);
            assert!((5..=25).contains(&poisonings), "{poisonings}");
            assert_eq!(plays_at_end(user, bystander).await?, 100_000);

            world.observer.is_cured.store(true, Ordering::Relaxed);
            user.retry(poisoned).await?;
            assert_eq!(plays_at_end(user, poisoned).await?, 2 * POISONED_INDEX);
            Ok(())
        });
    }
}
