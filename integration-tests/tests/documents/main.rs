//! `/openapi.json` and `/asyncapi.json`: outside tools accept them, and they are true of the real server.
//!
//! Most of the tools are Python's, so most checks are in the scripts beside this file. Each says what it checks.

use std::fs::File;

use flate2::read::GzDecoder;
use reqwest::Method;
use roas_asyncapi::v3_0::Document;
use roas_asyncapi::validation::{Validate, ValidationOptions};
use serde_json::{Value, json};
use warren_integration_tests::{Broker, Warren, provided, repository};

const RELEASED_DATABASE: &str = "integration-tests/tests/compatibility/released/0.1.0-every-state/warren.db.gz";
/// So that a game can be made to fail, by a jump that has no end.
const SHORT_JOBS: (&str, &str) = ("WARREN_MAX_JOB_SECONDS", "3");

async fn run_script(name: &str, arguments: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let output = tokio::process::Command::new(provided("WARREN_TEST_PYTHON"))
        .arg("-B")
        .arg(repository("integration-tests/tests/documents").join(name))
        .args(arguments)
        .env("no_proxy", "127.0.0.1")
        .current_dir(folder.path())
        .output()
        .await
        .unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{name} failed:\n{stdout}\n{stderr}");
}

fn validate_with_roas(document: &Value) -> Result<(), String> {
    let document: Document = serde_json::from_value(document.clone()).map_err(|error| error.to_string())?;
    document.validate(ValidationOptions::ErrorOnExternalReference.into()).map_err(|error| error.to_string())
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn roas_accepts_the_asyncapi_document_and_refuses_broken_copies() {
    let document = Warren::single(&[]).await.api.get("/asyncapi.json").await.json();
    assert_eq!(validate_with_roas(&document), Ok(()));
    for (place, wrong) in [
        ("/operations/receive_three_inbox/action", "take"),
        ("/operations/receive_three_inbox/channel/$ref", "#/channels/nowhere"),
        ("/operations/receive_three_inbox/messages/0/$ref", "#/channels/life_inbox/messages/NewLife"),
        ("/channels/warren_events/address", "{game}.{undeclared}"),
    ] {
        let mut broken = document.clone();
        *broken.pointer_mut(place).unwrap() = wrong.into();
        assert!(validate_with_roas(&broken).is_err(), "{place} may be {wrong}");
    }
}

#[tokio::test]
#[ignore = "needs Python: run ./scripts/test"]
async fn python_validators_accept_both_documents_and_refuse_broken_copies() {
    let warren = Warren::single(&[]).await;
    run_script("validators.py", &[&warren.api.url]).await;
}

#[tokio::test]
#[ignore = "needs Python: run ./scripts/test"]
async fn a_generated_python_client_plays_every_kind_of_game() {
    let warren = Warren::single(&[]).await;
    run_script("generated_client.py", &[&warren.api.url]).await;
}

#[tokio::test]
#[ignore = "needs Python: run ./scripts/test"]
async fn python_finds_that_every_example_works_and_every_range_is_enforced() {
    let warren = Warren::single(&[]).await;
    run_script("examples_and_ranges.py", &[&warren.api.url]).await;
}

#[tokio::test]
#[ignore = "needs Python: run ./scripts/test"]
async fn python_finds_that_the_games_of_the_first_release_fit_the_schemas() {
    let mut warren = Warren::new(&[]);
    let mut packed = GzDecoder::new(File::open(repository(RELEASED_DATABASE)).unwrap());
    std::io::copy(&mut packed, &mut File::create(warren.file("warren.db")).unwrap()).unwrap();
    warren.start("warren");
    warren.api.until_ready().await;
    run_script("stored_games.py", &[&warren.api.url]).await;
}

#[tokio::test]
#[ignore = "needs Python: run ./scripts/test"]
async fn schemathesis_in_python_finds_no_fault() {
    let limits = [
        ("WARREN_MEMORY_MB", "256"),
        ("WARREN_REQUEST_SECONDS", "5"),
        ("WARREN_MAX_JOB_SECONDS", "1"),
        ("WARREN_UNWATCHED_SECONDS", "1"),
        ("WARREN_MAX_CITIES", "10000"),
        ("WARREN_MAX_ALIENS", "10000"),
        ("WARREN_MAX_PATTERN_MB", "1"),
        ("WARREN_LIFE_MEMORY_MB", "16"),
        ("WARREN_THREADS", "1"),
    ];
    let warren = Warren::single(&limits).await;
    run_script("random_requests.py", &[&warren.api.url]).await;
}

#[tokio::test]
#[ignore = "needs Python and RabbitMQ: run ./scripts/test"]
async fn python_finds_the_documented_queues_and_messages_on_rabbitmq() {
    let broker = Broker::shared().await;
    // RabbitMQ then copies every message that is published to the exchange `amq.rabbitmq.trace`.
    broker.manage(Method::PUT, "vhosts/VHOST", json!({"tracing": true})).await.unwrap();
    let url = broker.url();
    let warren = Warren::separate(&[("WARREN_AMQP_URL", &url), ("WARREN_RECENT_QUEUES", "true"), SHORT_JOBS]).await;
    run_script("real_messages.py", &[&warren.api.url, &url]).await;

    let document = warren.api.get("/asyncapi.json").await.json();
    let channels = document["channels"].as_object().unwrap();
    let queues = broker.manage(Method::GET, "queues/VHOST", Value::Null).await.unwrap();
    let mut real = Vec::new();
    for queue in queues.as_array().unwrap().iter().filter(|queue| queue["durable"] == true) {
        let name = queue["name"].as_str().unwrap();
        let bindings = broker.manage(Method::GET, &format!("queues/VHOST/{name}/bindings"), Value::Null).await.unwrap();
        let bindings = bindings.as_array().unwrap().iter().filter(|binding| binding["source"] == "warren.events");
        let keys = Vec::from_iter(bindings.map(|binding| binding["routing_key"].clone()));
        real.push((name, keys, &queue["arguments"]["x-max-length"]));
    }
    let mut documented = Vec::new();
    for channel in channels.values() {
        let name = channel["title"].as_str().unwrap();
        // `cluster-probe` exists only in a cluster.
        if channel["bindings"]["amqp"]["queue"]["durable"] == true && name != "cluster-probe" {
            let keys = channel["x-bound-to"].as_array().cloned().unwrap_or_default();
            documented.push((name, keys, &channel["x-limit"]["messages"]));
        }
    }
    real.sort_by_key(|queue| queue.0);
    documented.sort_by_key(|queue| queue.0);
    assert_eq!(real, documented);
}
