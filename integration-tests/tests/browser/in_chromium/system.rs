//! The diagram of services and queues.

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Broker, Warren, eventually, provided};

use crate::page::Page;

const MARKUP: &str = "<img src=x onerror=alert(1)>";
const AWKWARD_PASSWORD: &str = "p/a#s?s:w@%41 ö";

fn queue(name: &str) -> String {
    format!(".queue[data-queue='{name}']")
}

fn management_url(user: &str) -> String {
    let amqp_port: u16 = provided("WARREN_TEST_RABBITMQ_PORT").parse().unwrap();
    format!("http://{user}@127.0.0.1:{}", amqp_port + 1)
}

async fn queue_names(broker: &Broker) -> Vec<String> {
    let queues = broker.manage(Method::GET, "queues/VHOST?columns=name", Value::Null).await.unwrap();
    let names = queues.as_array().unwrap().iter().map(|queue| queue["name"].as_str().unwrap().to_owned());
    sorted(names.collect())
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

/// A game that keeps the turn queue of Life's worker busy.
async fn start_ticking(warren: &Warren) {
    let gun = json!({"pattern": "gosper-gun", "intervalMs": 100, "generations": 0});
    warren.api.post("/api/v1/life", gun).await.json();
}

#[tokio::test]
#[ignore = "needs Chromium: run ./scripts/test"]
async fn in_one_process_the_diagram_has_rates_and_says_who_sends_and_takes() {
    let page = Page::of(Warren::single(&[("WARREN_RECENT_QUEUES", "true")]).await, "system").await;
    start_ticking(&page.warren).await;
    page.shows(&format!("{} .rate.some", queue("life-worker")), "/s").await;
    page.shows(&format!("{} .depth.some", queue("recent.life")), "waiting").await;
    page.lists(&format!("{} .rate", queue("player2")), &["0/s"]).await;
    assert_eq!(page.texts(&format!("{} .rate", queue("recent.life"))).await, [""], "nothing counts what arrives there");
    assert!(page.texts(&format!("{}.backing-up", queue("recent.life"))).await.is_empty(), "it is meant to fill");
    let wires =
        "return [...document.querySelectorAll('[data-state=flowing]')].filter((wire) => wire.getTotalLength()).length";
    assert!(page.run(wires, &[]).await.as_u64().unwrap() >= 3, "from the ledger, by the exchange, to the worker");

    page.lists(".band:has([data-service=life-worker]) [data-queue$=shards] code", &["census.shards"]).await;
    page.lists(".band:has([data-service=alien-sim]) [data-queue$=shards] code", &["trials.shards"]).await;
    assert!(page.texts(".band:not(:has(.queue))").await.is_empty(), "a study has no band of its own");

    page.enter(&queue("three.queries")).await;
    page.shows("dialog .facts", "Sent bygateway").await;
    page.shows("dialog .facts", "Taken byplayer1, player2Consumers2").await;
    page.shows("dialog .facts", "ArrivingNot measured").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium and RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_stopped_service_is_shown_until_it_is_back() {
    let mut page = Page::of(Warren::separate(&[("WARREN_BROKER_UI", "http://localhost:1")]).await, "system").await;
    page.shows("a[href='http://localhost:1/']", "RabbitMQ UI").await;
    page.shows(".notice", "set WARREN_BROKER_API").await;
    page.shows(&queue("three.inbox"), "0 waiting").await;
    assert!(page.texts(".rate").await.iter().all(String::is_empty), "no rate has been measured");
    let names = queue_names(page.warren.broker.as_ref().unwrap()).await;
    assert!(!names.iter().any(|name| name.starts_with("recent.")), "looking made a queue: {names:?}");

    page.warren.stop("player2").await;
    page.warren.api.post("/api/v1/three", json!({"value": 56})).await.json();
    page.shows(".banner", "Not running: player2").await;
    page.shows(".service.down", "player2").await;
    page.shows(&format!("{}.backing-up", queue("player2")), "no consumer").await;

    page.warren.start("player2");
    page.warren.start("player2#2");
    page.shows("[data-service='player2']", "2 up").await;
    page.lacks(".banner strong, .service.down, .backing-up").await;
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium and RabbitMQ: run ./scripts/test"]
async fn with_the_api_of_rabbitmq_every_queue_is_drawn_with_its_rate() {
    let broker = Broker::shared().await;
    let user = uuid::Uuid::new_v4().simple().to_string();
    let account = json!({"password": AWKWARD_PASSWORD, "tags": "management"});
    broker.manage(Method::PUT, &format!("users/{user}"), account).await.unwrap();
    let nothing = json!({"configure": "^$", "write": "^$", "read": "^$"});
    broker.manage(Method::PUT, &format!("permissions/VHOST/{user}"), nothing).await.unwrap();
    let warren = Warren::separate(&[
        ("WARREN_AMQP_URL", &broker.url()),
        ("WARREN_BROKER_API", &management_url(&user)),
        ("WARREN_BROKER_API_PASSWORD", AWKWARD_PASSWORD),
        ("WARREN_RECENT_QUEUES", "true"),
    ])
    .await;
    broker.manage(Method::PUT, &format!("queues/VHOST/{MARKUP}"), json!({"durable": true})).await.unwrap();
    let binding = format!("bindings/VHOST/e/warren.events/q/{MARKUP}");
    broker.manage(Method::POST, &binding, json!({"routing_key": "life.#"})).await.unwrap();
    // A service would make this one only in a cluster.
    broker.manage(Method::PUT, "queues/VHOST/cluster-probe", json!({"durable": true})).await.unwrap();

    let page = Page::of(warren, "system").await;
    start_ticking(&page.warren).await;
    page.shows(&format!("{} .rate.some", queue("life-worker")), "/s").await;
    page.shows(&format!("{}.backing-up", queue(MARKUP)), MARKUP).await;
    let drawn = eventually("the broker's queues in the diagram", async || {
        let drawn = sorted(page.texts(".queue code").await);
        (drawn == queue_names(&broker).await).then_some(drawn)
    })
    .await;
    for start in ["aliens.inbox", "recent.three", "feed."] {
        assert!(drawn.iter().any(|name| name.starts_with(start)), "{start} in {drawn:?}");
    }

    // The gateway holds a message for as long as the ledger cannot record its game.
    page.warren.process("ledger").signal("STOP");
    broker.type_into("three.inbox", r#"{"value": 10}"#).await;
    page.shows(&queue("three.inbox"), "0 waiting+1 held").await;
    page.warren.process("ledger").signal("CONT");

    page.enter(&queue(MARKUP)).await;
    page.shows("dialog h2", MARKUP).await;
    page.shows("dialog .facts", "Bound tolife.#").await;
    assert_eq!(page.run("return document.querySelectorAll('main img, dialog img').length", &[]).await, 0);
    page.close(&[]).await;
}

#[tokio::test]
#[ignore = "needs Chromium and RabbitMQ: run ./scripts/test"]
async fn a_password_that_rabbitmq_refuses_is_explained_and_never_shown() {
    let warren = Warren::separate(&[("WARREN_BROKER_API", &management_url("warren:swordfish"))]).await;
    let page = Page::of(warren, "system").await;
    page.shows(".notice", "RabbitMQ refuses its user or password").await;
    page.shows(&queue("ledger.append"), "0 waiting").await;
    assert!(!page.warren.api.get("/api/v1/system").await.text().contains("swordfish"));
    assert!(!page.warren.process("gateway").log().contains("swordfish"));
    page.close(&[]).await;
}
