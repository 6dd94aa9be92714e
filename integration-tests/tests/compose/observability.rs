//! What Prometheus and Jaeger have, in a project that runs with the profile `observability`.

use reqwest::Method;
use serde_json::Value;
use warren_integration_tests::{Api, Project, Reply, SERVICES, eventually, report};

/// The `data` of an answer, or null while there is none.
async fn data(api: &Api, path: &str) -> Value {
    let reply = Reply::try_to(api.request(Method::GET, path)).await.ok().filter(|reply| reply.status == 200);
    reply.map(|reply| reply.json()["data"].take()).unwrap_or_default()
}

pub async fn prometheus_has_every_replica_and_every_metric_of_its_alerts(project: &Project) {
    let prometheus = Api::new(project.port_of("WARREN_PROMETHEUS_PORT"), None);
    let count = async |selector: &str| {
        data(&prometheus, &format!("/api/v1/query?query={selector}")).await["result"].as_array().map_or(0, Vec::len)
    };
    for service in SERVICES.into_iter().chain(["rabbitmq"]) {
        let replicas = project.containers(service).len();
        let is_up = format!("up{{job='{service}'}}==1");
        eventually(&is_up, async || (count(&is_up).await == replicas).then_some(())).await;
    }

    let rules = data(&prometheus, "/api/v1/rules").await;
    let queries = rules["groups"][0]["rules"].as_array().unwrap().iter().map(|rule| rule["query"].as_str().unwrap());
    let words = queries.flat_map(|query| query.split(|c: char| c != '_' && !c.is_alphanumeric()));
    let metrics: Vec<_> = words.filter(|word| word.starts_with("warren_") || word.starts_with("rabbitmq_")).collect();
    assert!(metrics.contains(&"warren_overdue_games"), "{rules}");
    for metric in metrics.into_iter().chain(["rabbitmq_queue_messages{queue='dead-letters'}"]) {
        eventually(metric, async || (count(metric).await > 0).then_some(())).await;
    }
}

pub async fn a_game_is_traced(project: &Project, gateway: &Api) {
    let game = gateway.get("/player1/play/56").await;
    let trace_id = game.headers["trace-id"].to_str().unwrap();
    let jaeger = Api::new(project.port_of("WARREN_JAEGER_PORT"), None);
    eventually("Jaeger's UI", async || Reply::try_to(jaeger.request(Method::GET, "/")).await.ok()).await.text();
    if project.variable("WARREN_JAEGER_IMAGE").is_some() {
        report("NOT RUN: finding the trace in Jaeger, whose stand-in is too old to take OTLP");
        return;
    }
    for service in ["gateway", "ledger", "player1", "player2"] {
        eventually(&format!("a span of {service}"), async || {
            let traces = data(&jaeger, &format!("/api/traces/{trace_id}")).await;
            traces[0]["processes"].as_object()?.values().any(|process| process["serviceName"] == service).then_some(())
        })
        .await;
    }
}
