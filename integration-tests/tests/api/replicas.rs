//! Two of every service.

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, SERVICES, Warren, check_chain, eventually, free_port};

use crate::{column, endless, generation};

/// A Warren with a replica of every service, and the API of its second gateway.
async fn doubled(settings: &[(&str, &str)]) -> (Warren, Api) {
    let (mut warren, port) = (Warren::separate(settings).await, free_port());
    for service in SERVICES {
        warren.start_with(&format!("{service}#2"), &[("WARREN_LISTEN", &port.to_string())]);
    }
    let second = Api::new(port, None);
    second.until_ready().await;
    eventually("every replica", async || {
        let system = second.get("/api/v1/system").await.json();
        system["services"].as_array()?.iter().all(|service| service["replicas"] == 2).then_some(())
    })
    .await;
    (warren, second)
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_game_made_through_one_gateway_is_controlled_and_watched_through_another() {
    let (mut warren, second) = doubled(&[]).await;
    let game = warren.api.post("/api/v1/life", endless(10)).await.json();
    let stream = second.request(Method::GET, &Api::path_of(&game, "games", "/events"));
    let watching = tokio::spawn(Reply::to(stream.header("accept", "text/event-stream")));
    second.until(&game, |game| game["sequence"].as_u64() > Some(5)).await;

    let stopped = second.post(&Api::path_of(&game, "life", "/stop"), Value::Null).await.json();
    assert_eq!((&stopped["status"], &warren.api.summary(&game).await), (&json!("paused"), &stopped));
    warren.kill("gateway");
    let limit = generation(&stopped) + 5;
    second.patch(&Api::path_of(&game, "life", ""), json!({"generations": limit})).await.json();
    second.post(&Api::path_of(&game, "life", "/start"), Value::Null).await.json();

    let watched = watching.await.unwrap().streamed();
    check_chain(&watched);
    assert_eq!(watched, second.verified(&game).await);
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_there_is_one_default_game_and_one_classic_queue() {
    for queue_type in ["classic", "quorum"] {
        let settings =
            [("WARREN_PROFILE", "auto"), ("WARREN_DEFAULT_INTERVAL_MS", "10"), ("WARREN_QUEUE_TYPE", queue_type)];
        let (warren, second) = doubled(&settings).await;
        let mut states = Vec::new();
        while states.len() < 40 {
            let taken = join_all([&warren.api, &second].map(|api| api.get("/dequeue"))).await;
            states.extend(taken.iter().filter(|reply| reply.status != 404).map(Reply::json));
        }
        states.sort_by_key(|state| state["generation"].as_u64());
        assert_eq!(column(&states, "generation"), json!(Vec::from_iter(0..states.len())));
        assert_eq!(second.get("/api/v1/games").await.json()["games"].as_array().unwrap().len(), 1);
        second.post("/stop", Value::Null).await.json();
        assert_eq!(warren.api.post("/stop", Value::Null).await.status, 400);
    }
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_a_replica_that_wants_the_other_type_of_queue_says_so() {
    let (mut warren, port) = (Warren::separate(&[]).await, free_port());
    warren.start_with("gateway#2", &[("WARREN_QUEUE_TYPE", "quorum"), ("WARREN_LISTEN", &port.to_string())]);
    let advice = "exists, but not as a quorum queue: set WARREN_QUEUE_TYPE";
    eventually("the advice", async || warren.process("gateway#2").log().contains(advice).then_some(())).await;
    Api::new(port, None).get("/readyz").await.refused(503, advice);
    warren.api.get("/player1/play/56").await.json();
}
