//! Turns that panic or kill their worker, in a fourth game that the ledger has never heard of.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio_util::sync::CancellationToken;
use warren_events::ledger::{Decision, Next};
use warren_events::{Draft, END_GAME, GameEvent, Problem, START_GAME, Status};
use warren_service::worker::{self, Role};
use warren_service::{Answer, Context, Game, Standing};

use crate::flaky::Weather;
use crate::world::World;

const SERVICE: &str = "taster";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Dish {
    Wholesome,
    Panics,
    Kills,
}

#[derive(Default)]
struct Kitchen {
    antidote: AtomicBool,
    poisonings: AtomicU32,
}

struct Tasting {
    kitchen: Arc<Kitchen>,
    death: CancellationToken,
}

impl Game for Tasting {
    const NAME: &'static str = "tasting";
    type State = Dish;
    type Command = Dish;
    type Query = ();
    type Replay = ();

    fn command(&self, dish: Dish, _: Option<Standing<Dish>>, _: &Context) -> Result<Option<Decision>, Problem> {
        Ok(Some(Decision::new(vec![Draft::of(&json!({"type": START_GAME}))], &dish, Next::turn_of(SERVICE))))
    }

    fn turn(&self, dish: Dish, _: &Context) -> Result<Decision, Problem> {
        if dish != Dish::Wholesome && !self.kitchen.antidote.load(Ordering::SeqCst) {
            self.kitchen.poisonings.fetch_add(1, Ordering::SeqCst);
            assert!(dish == Dish::Kills, "hemlock");
            self.death.cancel();
        }
        Ok(Decision::new(vec![Draft::of(&json!({"type": END_GAME}))], &dish, Next::Finish))
    }

    fn query(&self, (): (), _: Option<Standing<Dish>>, _: &Context) -> Result<Answer, Problem> {
        Err(Problem::bad_input("a tasting takes no queries"))
    }

    fn replay(&self, (): &mut (), event: &GameEvent, _: &Context) -> Result<(), Problem> {
        [START_GAME, END_GAME]
            .contains(&event.kind.as_str())
            .then_some(())
            .ok_or(Problem::bad_input("not of a tasting"))
    }
}

async fn taste(dish: Dish, reason: &str) {
    let (world, kitchen) = (World::start(0, Weather::default()), Arc::new(Kitchen::default()));
    let supervisor = async {
        loop {
            let (node, bus) = world.replace(SERVICE);
            let (game, args) =
                (Tasting { kitchen: kitchen.clone(), death: bus.crashed.clone() }, world.settings.worker.clone());
            world.tasks.spawn(async move {
                worker::run(node, game, Role { service: SERVICE, has_long_turns: false }, &args).await
            });
            bus.crashed.cancelled().await;
        }
    };
    let diner = async {
        let poisoned = world.create(SERVICE, json!(dish)).await?;
        let innocent = world.create(SERVICE, json!(Dish::Wholesome)).await?;
        world.finish(innocent).await?;
        let failed = world.at_rest(&poisoned).await?;
        assert!(failed.status == Status::Failed && failed.reason.as_ref().unwrap().contains(reason), "{failed:?}");
        // The first delivery is not claimed, so a death there is not counted.
        assert!((2..=12).contains(&kitchen.poisonings.load(Ordering::SeqCst)));

        kitchen.antidote.store(true, Ordering::SeqCst);
        world.retry(&failed).await?;
        world.finish(failed).await
    };
    let finished = tokio::select! {
        finished = tokio::time::timeout(warren_integration_tests::PATIENCE, diner) => finished.unwrap().unwrap(),
        never = supervisor => never,
    };
    assert_eq!(finished.sequence, 3, "START_GAME, FAIL, RETRY, END_GAME");
    world.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_turn_that_panics_fails_its_game_which_can_be_retried() {
    taste(Dish::Panics, "hemlock").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn so_does_a_turn_that_kills_its_worker() {
    taste(Dish::Kills, "the worker died").await;
}
