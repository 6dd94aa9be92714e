//! Two ledgers on one database.

use std::process::Command;
use std::slice::from_ref;

use warren_events::time;
use warren_integration_tests::{Process, Warren, eventually, free_port, provided, repository, succeeded};

use crate::proxy::Proxy;
use crate::subscriber::Subscriber;
use crate::workload::Workload;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ and PostgreSQL: run ./scripts/test"]
async fn on_rabbitmq_and_postgres_they_ride_out_the_loss_of_one_and_of_the_database() {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let postgres = || {
        let mut command = Command::new(repository("scripts/postgres"));
        Process::spawn(command.arg(folder.path()).arg(port.to_string()), &folder.path().join("postgres.log"))
    };
    let (mut database, network) = (postgres(), Proxy::to(port).await);
    let certificate = folder.path().join("data/server.crt");
    eventually("PostgreSQL", async || std::net::TcpStream::connect(("127.0.0.1", port)).ok()).await;
    let (through, certificate) = (network.port, certificate.display());
    let url =
        format!("postgres://warren:warren@127.0.0.1:{through}/postgres?sslmode=verify-full&sslrootcert={certificate}");
    let mut warren = Warren::separate(&[("WARREN_DATABASE_URL", &url), ("WARREN_QUEUE_TYPE", "quorum")]).await;
    start_an_hour_ahead(&mut warren, "ledger#2").await;
    let mut subscriber = Subscriber::new(warren.broker.as_ref().unwrap()).await;
    let workload = Workload::start(from_ref(&warren.api)).await;

    workload.until_accepted(40).await;
    warren.kill("ledger");
    workload.until_all_have_moved().await;
    warren.start("ledger");
    workload.until_accepted(0).await;

    warren.process("ledger#2").signal("STOP");
    workload.until_all_have_moved().await;
    warren.process("ledger#2").signal("CONT");
    workload.until_accepted(0).await;

    database.signal("QUIT");
    database.exit_status().await;
    let _restarted = postgres();
    workload.until_all_have_moved().await;

    // As when a standby takes over the address of a server whose host has died: old connections are never closed.
    network.black_hole();
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    network.heal();
    workload.until_all_have_moved().await;
    workload.finish_and_check().await;
    subscriber.check(&warren.api).await;
}

async fn start_an_hour_ahead(warren: &mut Warren, name: &str) {
    // The wrapper would stand between the ledger and our signals, so only its library is borrowed.
    let asked = Command::new(provided("WARREN_TEST_FAKETIME")).args(["-m", "now", "printenv", "LD_PRELOAD"]).output();
    let library = succeeded(asked.unwrap()).0;
    let ahead = [("LD_PRELOAD", library.trim()), ("FAKETIME", "+1h"), ("FAKETIME_DONT_FAKE_MONOTONIC", "1")];
    warren.start_with(name, &ahead);
    let log = eventually(name, async || Some(warren.process(name).log()).filter(|log| log.contains("started"))).await;
    let its_time = time::parse(log.split(' ').next().unwrap()).unwrap();
    assert!(its_time > time::now() + 30 * 60_000, "its clock was not moved");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_they_can_share_a_sqlite_file() {
    let mut warren = Warren::separate(&[]).await;
    warren.start("ledger#2");
    let workload = Workload::start(from_ref(&warren.api)).await;
    workload.until_accepted(60).await;
    workload.finish_and_check().await;
}
