//! The classic queue gives each generation of the default game once, and in order.
//!
//! A state is noted as taken after its taker has confirmed it. So a failure between the two can give it twice, but no
//! failure can lose it.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;
use warren_api::classic::{DEFAULT_GAME, Operation, REQUESTS, Request};
use warren_api::life;
use warren_bus::Queue;
use warren_events::{Problem, ProblemKind};
use warren_messaging::json_message;
use warren_protocol::GameId;

use crate::flaky::Weather;
use crate::user::User;
use crate::world::Setup;

const PROCESSES: &[&str] = &["ledger", life::SERVICE, "life-worker#2"];
const GENERATIONS: u64 = 30;
/// A state that has not come by then is lost.
const TIME_TO_TAKE: Duration = Duration::from_secs(60);

async fn ask(user: &User, operation: Operation) -> Result<Value, Problem> {
    let deadline = user.client.context().host.clock.after(Duration::from_secs(10));
    let request = json_message("classic", "", &Request { deadline, operation });
    user.read(user.client.converse(life::SERVICE, Queue::named(REQUESTS), request, deadline)).await
}

async fn start(user: &User) -> Result<(), String> {
    let start = async || match ask(user, Operation::Start).await {
        // An earlier try has started it, and its answer was lost.
        Err(problem) if problem.detail.contains("running already") => Ok(()),
        answer => answer.map(drop),
    };
    user.insist(start).await
}

/// Takes states, now one and now all, until it has seen the first [`GENERATIONS`]. Gives their generations.
async fn take_generations(user: &User) -> Result<Vec<u64>, String> {
    let mut generations = Vec::new();
    let began = Instant::now();
    for operation in [Operation::Dequeue, Operation::Dequeue, Operation::DequeueAll].into_iter().cycle() {
        let states = match ask(user, operation).await {
            Ok(Value::Array(states)) => states,
            Ok(state) => vec![state],
            Err(problem) if problem.is_retryable() || problem.kind == ProblemKind::NotFound => Vec::new(),
            Err(problem) => return Err(problem.detail),
        };
        generations.extend(states.iter().map(|state| state["generation"].as_u64().unwrap()));
        let Some(missing) = (0..GENERATIONS).find(|generation| !generations.contains(generation)) else { break };
        if began.elapsed() > TIME_TO_TAKE {
            return Err(format!("generation {missing} is not among {generations:?}"));
        }
        tokio::time::sleep(Duration::from_millis(150)).await;
    }
    Ok(generations)
}

fn assert_each_once(generations: &[u64], seed: u64) {
    assert_eq!(generations, Vec::from_iter(0..generations.len() as u64), "seed {seed}");
}

#[test]
fn no_state_is_lost_in_a_storm_with_crashes() {
    for seed in 1..=8 {
        Setup { seed, weather: Weather::STORM, ..Setup::calm(PROCESSES) }.check(async |world, user| {
            start(user).await?;
            let crashing = world.crash_now_and_then(PROCESSES, 4, Duration::from_secs(2));
            let (generations, ()) = tokio::join!(take_generations(user), crashing);
            generations.map(drop)
        });
    }
}

#[test]
fn no_state_is_given_twice_though_messages_are_repeated_delayed_and_redelivered() {
    let weather = Weather { drop: 0.0, lose_ack: 0.2, ..Weather::STORM };
    for seed in 1..=8 {
        Setup { seed, weather, ..Setup::calm(&["ledger", life::SERVICE]) }.check(async |_, user| {
            start(user).await?;
            assert_each_once(&take_generations(user).await?, seed);
            Ok(())
        });
    }
}

#[test]
fn taking_all_states_while_the_ledger_is_down_loses_none() {
    Setup::calm(PROCESSES).check(async |world, user| {
        start(user).await?;
        user.wait_until(GameId(DEFAULT_GAME), |record| record.summary.sequence > 10).await?;
        let keep_the_ledger_down = async {
            loop {
                world.crash("ledger");
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
        };
        let answer = tokio::select! {
            biased;
            never = keep_the_ledger_down => never,
            answer = ask(user, Operation::DequeueAll) => answer,
        };
        assert_eq!(answer.unwrap_err().kind, ProblemKind::Unavailable);

        assert_each_once(&take_generations(user).await?, 1);
        Ok(())
    });
}
