//! Real faults, on real processes and a real RabbitMQ, while games of every kind run.
//!
//! The tests kill each service and the broker, empty the broker, purge and delete queues, freeze a worker, cut and
//! silence connections, raise a memory alarm and fill the disk. They also cover two ledgers on PostgreSQL, and the single
//! process.
//!
//! By default each fault happens once. `scripts/faults` is the long form, which it asks for through variables.

mod announcements;
mod cluster;
mod ledgers;
mod proxy;
mod site;
mod studies;
mod subscriber;
mod workload;

use std::slice::from_ref;
use std::time::Duration;

use warren_integration_tests::{Warren, report};

use crate::site::{Fault, Site};
use crate::subscriber::Subscriber;
use crate::workload::Workload;

fn setting(name: &str) -> Option<usize> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_no_fault_loses_forks_or_changes_a_game() {
    let mut site = Site::start().await;
    let kinds = site.faults();
    let (faults, games) = (setting("WARREN_FAULTS").unwrap_or(kinds.len()), setting("WARREN_FAULT_GAMES").unwrap_or(0));
    let mut subscriber = Subscriber::new(site.broker()).await;
    let workload = Workload::start(from_ref(&site.warren.api)).await;

    let mut slowest: Vec<(Fault, Duration)> = kinds.iter().map(|&kind| (kind, Duration::ZERO)).collect();
    for round in 0..faults {
        workload.until_accepted((round + 1) * games / faults).await;
        let (fault, longest) = &mut slowest[round % kinds.len()];
        site.suffer(*fault).await;
        *longest = workload.until_all_have_moved().await.max(*longest);
        if matches!(fault, Fault::BrokerComesBackEmpty) {
            subscriber = Subscriber::new(site.broker()).await;
        }
    }
    let played = workload.finish_and_check().await;
    let announced = subscriber.check(&site.warren.api).await;

    report(&format!("{announced} events reached a subscriber in order, with {} repeats.", subscriber.repeats));
    report(&format!("{played} games under {faults} faults: none lost, forked or wrong. Longest time to resume:"));
    slowest.iter().for_each(|(fault, longest)| report(&format!("  {:5.1} s  {fault:?}", longest.as_secs_f64())));
    if let Some(seconds) = setting("WARREN_FAULT_RESUME_SECONDS") {
        assert!(
            slowest.iter().all(|(_, longest)| longest.as_secs() < seconds as u64),
            "play took {seconds} s or more to resume"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_single_process_plays_on_after_being_killed() {
    let mut warren = Warren::single(&[]).await;
    let workload = Workload::start(from_ref(&warren.api)).await;
    for _ in 0..3 {
        workload.until_accepted(0).await;
        warren.kill("warren");
        warren.start("warren");
        workload.until_all_have_moved().await;
    }
    workload.finish_and_check().await;
}
