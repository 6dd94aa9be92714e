//! Traces, as an OpenTelemetry collector receives them.

use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;
use warren_integration_tests::{Process, Reply, Warren, binary, eventually, free_port, provided, repository};

const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const CLIENTS_SPAN: &str = "00f067aa0ba902b7";

struct Collector {
    url: String,
    process: Process,
    _folder: TempDir,
}

impl Collector {
    async fn start() -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        let mut command = Command::new(provided("WARREN_TEST_PYTHON"));
        command.arg(repository("integration-tests/tests/observability/collector.py")).arg(port.to_string());
        let process = Process::spawn(&mut command, &folder.path().join("spans.log"));
        eventually("the collector", async || std::net::TcpStream::connect(("127.0.0.1", port)).ok()).await;
        Self { url: format!("http://127.0.0.1:{port}"), process, _folder: folder }
    }

    fn spans(&self) -> Vec<Value> {
        self.process.log().lines().filter_map(|line| line.parse().ok()).collect()
    }

    /// The span in which `words` were logged, then its parent, and so on, once they have all arrived.
    async fn path_back_from(&self, words: &str, root: &str) -> Vec<Value> {
        let whole_path = async || {
            let spans = self.spans();
            let mut path = vec![spans.iter().find(|span| span["events"].to_string().contains(words))?.clone()];
            while path.last()?["parent"] != root {
                let parent = spans.iter().find(|span| span["id"] == path.last().unwrap()["parent"])?;
                path.push(parent.clone());
            }
            Some(path)
        };
        eventually("every span of the path", whole_path).await
    }
}

async fn play(warren: &Warren, traceparent: &str) -> Reply {
    Reply::to(warren.api.request(Method::GET, "/player1/play/56").header("traceparent", traceparent)).await
}

fn services(spans: &[Value]) -> Vec<&str> {
    let mut services: Vec<&str> = spans.iter().rev().map(|span| span["service"].as_str().unwrap()).collect();
    services.dedup();
    services
}

#[tokio::test]
#[ignore = "needs RabbitMQ and Python: run ./scripts/test"]
async fn one_trace_goes_from_the_request_through_every_hop_rabbitmq_python() {
    let collector = Collector::start().await;
    let settings = [("OTEL_EXPORTER_OTLP_ENDPOINT", &*collector.url), ("OTEL_BSP_SCHEDULE_DELAY", "100")];
    let warren = Warren::separate(&settings).await;

    let reply = play(&warren, &format!("00-{TRACE}-{CLIENTS_SPAN}-01")).await;

    assert_eq!(reply.headers["trace-id"], TRACE);
    assert!(!reply.text().contains(TRACE), "the trace has entered an event");
    let path = collector.path_back_from("= 1, and wins", CLIENTS_SPAN).await;
    let hops = "gateway player1 ledger player2 ledger player1 ledger player2 ledger player1";
    assert_eq!(services(&path).join(" "), hops);
    assert!(path.iter().all(|span| span["trace"] == TRACE));
    assert_eq!(path[0]["attributes"]["game_id"], reply.json()[0]["gameId"]);
    let request = path.last().unwrap();
    assert_eq!(request["name"], "GET /player1/play/{value}");
    assert_eq!(request["attributes"]["http.response.status_code"], 200);
    for service in ["gateway", "player1", "player2"] {
        assert!(warren.process(service).log().contains(&format!("trace_id={TRACE}")), "{service}");
    }
    let change = &path[1]["id"];
    let links_to_change = |span: &Value| span["links"].as_array().unwrap().contains(change);
    eventually("the commit", async || collector.spans().into_iter().find(links_to_change)).await;

    // A request with no trace of its own starts one, which reaches the other games' workers too.
    let life = warren.api.post("/api/v1/life?wait=60", json!({"pattern": "diehard"})).await;
    let path = collector.path_back_from("Life ends at generation 130", "").await;
    assert_eq!(services(&path)[..4], ["gateway", "life-worker", "ledger", "life-worker"]);
    assert_eq!(life.headers["trace-id"], path[0]["trace"].as_str().unwrap());
}

#[tokio::test]
#[ignore = "needs Python: run ./scripts/test"]
async fn a_clients_sampling_is_honoured_and_the_last_spans_are_sent_at_exit_python() {
    let collector = Collector::start().await;
    // Spans would otherwise wait for an hour. The level of the log has no say in what is traced.
    let mut warren = Warren::single(&[
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url),
        ("OTEL_BSP_SCHEDULE_DELAY", "3600000"),
        ("WARREN_LOG", "error"),
    ])
    .await;

    play(&warren, &format!("00-{TRACE}-{CLIENTS_SPAN}-00")).await;
    let malformed = play(&warren, "00-not-a-trace").await;
    warren.stop("warren").await;

    let path = collector.path_back_from("= 1, and wins", "").await;
    assert_eq!(malformed.headers["trace-id"], path[0]["trace"].as_str().unwrap());
    assert!(collector.spans().iter().all(|span| span["trace"] != TRACE), "a trace that was not sampled was exported");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn games_play_with_tracing_off_and_with_the_collector_down() {
    let traceparent = format!("00-{TRACE}-{CLIENTS_SPAN}-01");
    let off = Warren::single(&[("OTEL_EXPORTER_OTLP_ENDPOINT", "")]).await;
    let reply = play(&off, &traceparent).await;
    assert_eq!(reply.json()[4]["type"], "END_GAME");
    assert_eq!(reply.headers.get("trace-id"), None);

    let nobody = format!("http://127.0.0.1:{}", free_port());
    let mut down = Warren::single(&[("OTEL_EXPORTER_OTLP_ENDPOINT", &nobody)]).await;
    assert_eq!(play(&down, &traceparent).await.json()[4]["type"], "END_GAME");
    down.stop("warren").await;
}

#[test]
#[ignore = "needs the built binaries: run ./scripts/test"]
fn a_collectors_address_with_no_scheme_is_refused() {
    let output = binary("player1").env("OTEL_EXPORTER_OTLP_ENDPOINT", "localhost:4318").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("OTEL_EXPORTER_OTLP_ENDPOINT is not valid"));
}
