//! Starts Warren's real binaries, and the servers that they need, for the tests in `tests/`.
//!
//! A test that needs more than Rust is `#[ignore]`d with the reason, and has what it needs in its name (`rabbitmq`,
//! `postgres`, `chromium`, `python`, `nginx`, `prometheus`, `compose`), so that `scripts/test` can run it or say that
//! it did not.

mod api;
mod broker;
mod compose;
mod process;
mod servers;
mod unknown_game;
mod warren;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

pub use api::{Api, Reply, check_chain};
pub use broker::{Broker, PrivateBroker};
pub use compose::{IMAGE, Project, docker, succeeded};
pub use process::{Process, binary, free_port};
pub use servers::{start_chromedriver, start_nginx};
pub use unknown_game::export_of_chess;
pub use warren::{SERVICES, Warren};

/// Far longer than anything should take, so that only a real fault, and no slow machine, fails a test.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A path within the repository.
pub fn repository(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", path].iter().collect()
}

/// A variable that `scripts/test` sets.
pub fn provided(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run ./scripts/test"))
}

/// The URL of a new database on the PostgreSQL server that `scripts/test` started.
pub async fn new_postgres_database() -> String {
    let server = format!("postgres://warren:warren@127.0.0.1:{}", provided("WARREN_TEST_POSTGRES_PORT"));
    let name = format!("test_{}", uuid::Uuid::new_v4().simple());
    let mut connection = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
    sqlx::query(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut connection).await.unwrap();
    format!("{server}/{name}")
}

/// Prints past the test harness's capture, for what a run should say even when it passes.
pub fn report(line: &str) {
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
}

/// Polls until `check` gives something.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check().await {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Makes two tests of each `async fn(Warren)`: one on the single process, and one on separate services and RabbitMQ.
#[macro_export]
macro_rules! on_both_buses {
    ($($test:ident $({ $($name:literal: $value:literal),* })?),* $(,)?) => {$(
        mod $test {
            const SETTINGS: &[(&str, &str)] = &[$($(($name, $value)),*)?];

            #[tokio::test]
            #[ignore = "needs the built binaries: run ./scripts/test"]
            async fn embedded() {
                super::$test($crate::Warren::single(SETTINGS).await).await;
            }

            #[tokio::test]
            #[ignore = "needs RabbitMQ: run ./scripts/test"]
            async fn rabbitmq() {
                super::$test($crate::Warren::separate(SETTINGS).await).await;
            }
        }
    )*};
}
