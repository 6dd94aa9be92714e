//! One census that lasts through several faults. The short studies of the workload are over before they record anything.

use serde_json::{Value, json};
use warren_integration_tests::{Api, binary, succeeded};

use crate::site::{Fault, Site};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_census_goes_on_from_its_last_record_and_equals_the_command_lines() {
    let mut site = Site::start().await;
    let api = site.warren.api.clone();
    let census = api.post("/api/v1/census", json!({"soups": "1e9", "seed": "faults"})).await.json();
    api.until(&census, |summary| summary["progress"]["workers"][1].is_object()).await;

    // One of the two workers is the coordinator.
    for fault in [Fault::Kill("life-worker"), Fault::Kill("life-worker#2"), Fault::Kill("ledger"), Fault::KillBroker] {
        site.suffer(fault).await;
        let done = |summary: &Value| summary["result"]["done"].as_u64().unwrap();
        let before = done(&api.until(&census, |_| true).await);
        let after = api.until(&census, |summary| done(summary) != before || summary["status"] != "running").await;
        assert!(done(&after) > before, "after {fault:?}: {} {}", after["status"], after["reason"]);
    }

    api.until_ready().await;
    let on_server = api.post(&Api::path_of(&census, "census", "/cancel"), Value::Null).await.json()["result"].take();
    api.verified(&census).await;
    let soups = on_server["done"].to_string();
    let mut command = binary("warren");
    command.args(["life", "census", "--seed", "faults", "--soups", &soups, "--json"]);
    let local: Value = succeeded(command.output().unwrap()).0.parse().unwrap();
    for field in ["done", "objects", "unsettled", "longest"] {
        assert!(!local[field].is_null() && on_server[field] == local[field], "`{field}` differs");
    }
}
