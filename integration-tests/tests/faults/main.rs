//! Real faults, on real processes and a real RabbitMQ, while games of all three kinds run.
//!
//! By default each fault happens once. `scripts/faults` is the long form, which it asks for through variables.

mod proxy;
mod site;
mod workload;

use std::time::Duration;

use warren_integration_tests::{Process, Warren, eventually, free_port, report, repository};

use crate::site::{Fault, Site};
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
    let workload = Workload::start(site.warren.api.clone()).await;

    let mut slowest: Vec<(Fault, Duration)> = kinds.iter().map(|&kind| (kind, Duration::ZERO)).collect();
    for round in 0..faults {
        workload.until_accepted((round + 1) * games / faults).await;
        let (fault, longest) = &mut slowest[round % kinds.len()];
        site.suffer(*fault).await;
        *longest = workload.until_all_have_moved().await.max(*longest);
    }
    let played = workload.finish_and_check().await;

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
    let workload = Workload::start(warren.api.clone()).await;
    for _ in 0..3 {
        workload.until_accepted(0).await;
        warren.kill("warren");
        warren.start("warren");
        workload.until_all_have_moved().await;
    }
    workload.finish_and_check().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ and PostgreSQL: run ./scripts/test"]
async fn two_ledgers_on_rabbitmq_and_postgres_ride_out_the_loss_of_one_and_of_the_database() {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let postgres = || {
        let mut command = std::process::Command::new(repository("scripts/postgres"));
        Process::spawn(command.arg(folder.path()).arg(port.to_string()), &folder.path().join("postgres.log"))
    };
    let mut database = postgres();
    let mut warren =
        Warren::separate(&[("WARREN_DATABASE_URL", &format!("postgres://warren:warren@127.0.0.1:{port}/postgres"))])
            .await;
    warren.start("ledger#2");
    eventually("the second ledger", async || warren.process("ledger#2").log().contains("started").then_some(())).await;
    let workload = Workload::start(warren.api.clone()).await;

    workload.until_accepted(40).await;
    warren.kill("ledger");
    workload.until_all_have_moved().await;
    warren.start("ledger");
    workload.until_accepted(0).await;
    database.signal("QUIT");
    database.exit_status().await;
    let _restarted = postgres();
    workload.until_all_have_moved().await;
    workload.finish_and_check().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn two_ledgers_on_rabbitmq_can_share_a_sqlite_file() {
    let mut warren = Warren::separate(&[]).await;
    warren.start("ledger#2");
    let workload = Workload::start(warren.api.clone()).await;
    workload.until_accepted(60).await;
    workload.finish_and_check().await;
}
