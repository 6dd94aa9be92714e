//! Turns that panic or kill their worker.

use std::sync::atomic::Ordering;

use warren_events::Status;

use crate::counting::{Plan, SERVICE};
use crate::world::Setup;

fn check_poison(poison: Plan, reason: &str) {
    Setup::calm(&["ledger", SERVICE]).check(async |world, user| {
        let bystanders = [user.create(SERVICE, Plan::Paced(50)).await?, user.create(SERVICE, Plan::Jump(5_000)).await?];
        let poisoned = user.create(SERVICE, poison).await?;

        let failed = user.at_rest(poisoned).await?;
        assert_eq!(failed.status, Status::Failed);
        assert!(failed.reason.as_ref().unwrap().contains(reason), "{failed:?}");
        // The first delivery is not claimed, so a death there is not counted.
        let poisonings = world.observer.poisonings.load(Ordering::Relaxed);
        assert!((5..=6).contains(&poisonings), "{poisonings}");
        for bystander in bystanders {
            user.finish(bystander).await?;
        }

        world.observer.is_cured.store(true, Ordering::Relaxed);
        user.retry(poisoned).await?;
        assert_eq!(user.finish(poisoned).await?.sequence, 3, "START_GAME, FAIL, RETRY, END_GAME");
        Ok(())
    });
}

#[test]
fn a_turn_that_panics_fails_only_its_own_game_which_can_be_retried() {
    check_poison(Plan::Panic, "hemlock");
}

#[test]
fn a_turn_that_kills_its_worker_fails_only_its_own_game_which_can_be_retried() {
    check_poison(Plan::KillWorker, "the worker died");
}
