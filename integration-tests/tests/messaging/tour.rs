//! Follows docs/messaging.md as its reader does. The words that open each block of code say what the block is:
//!
//! - `sh`: a command to run. `python` is left running;
//! - `json QUEUE`: a message to type into the RabbitMQ UI;
//! - `text SOURCE`: lines that `curl`, a Python example or a queue must show in this order, with `…` for any text.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::Value;
use warren_integration_tests::{PATIENCE, Process, repository, succeeded};

use crate::outsider::Outsider;
use crate::python::start_example;

#[tokio::test]
#[ignore = "needs RabbitMQ and Python: run ./scripts/test"]
async fn the_tour_of_rabbitmq_and_python_shows_what_it_says() {
    let page = std::fs::read_to_string(repository("docs/messaging.md")).unwrap();
    // As Compose sets it.
    let outsider = Outsider::start(&[("WARREN_RECENT_QUEUES", "true")]).await;
    let mut reader = Reader { outsider, examples: HashMap::new(), curl: None };
    let mut outputs_checked = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (opening, text) = block.trim_end().split_once('\n').unwrap();
        match opening.split_once(' ').unwrap_or((opening, "")) {
            ("sh", "") => reader.enter(text).await,
            ("json", queue) => reader.outsider.broker.type_into(queue, text).await,
            ("text", source) => {
                reader.until_shown(source, text).await;
                outputs_checked += 1;
            }
            _ => panic!("this test cannot follow a block of `{opening}`"),
        }
    }
    assert_eq!((outputs_checked, &reader.curl), (6, &None));

    let api = &reader.outsider.warren.api;
    assert!(
        page.contains("localhost:8080/asyncapi.json") && api.get("/asyncapi.json").await.text().contains("three.inbox")
    );
}

struct Reader {
    outsider: Outsider,
    /// By the name of their file.
    examples: HashMap<String, Process>,
    /// A command that has been entered. It runs when its output is looked at, which the page must do next.
    curl: Option<String>,
}

impl Reader {
    async fn enter(&mut self, command: &str) {
        match command.split_once(' ').unwrap() {
            ("curl", _) => assert_eq!(self.curl.replace(command.into()), None, "its output is not shown"),
            ("python", arguments) => {
                let name = arguments.split(['/', ' ']).nth(1).unwrap();
                self.examples.insert(name.into(), start_example(&self.outsider.warren, arguments, &[]).await);
            }
            _ => panic!("this test cannot run `{command}`"),
        }
    }

    /// A reader is slower than Warren, but this test is not, so it looks again.
    async fn until_shown(&mut self, source: &str, expected: &str) {
        let began = Instant::now();
        loop {
            let shown = self.output_of(source).await;
            let mut lines = shown.lines();
            if expected.lines().all(|pattern| lines.any(|line| matches(pattern, line))) {
                if source == "curl" {
                    self.curl = None;
                }
                return;
            }
            assert!(began.elapsed() < PATIENCE, "the page says:\n{expected}\nbut {source} shows:\n{shown}");
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }

    async fn output_of(&self, source: &str) -> String {
        if source == "curl" {
            let command = self.curl.as_ref().unwrap().replace("localhost:8080", &self.outsider.warren.api.url);
            let mut shell = tokio::process::Command::new("bash");
            return succeeded(shell.args(["-c", &command]).env("no_proxy", "*").output().await.unwrap()).0;
        }
        match self.examples.get(source) {
            Some(example) => example.log(),
            None => self.outsider.broker.peek(source).await.iter().map(as_the_ui_shows_it).collect(),
        }
    }
}

/// Its headers, and then its payload.
fn as_the_ui_shows_it(message: &Value) -> String {
    let headers = message["properties"]["headers"].as_object().into_iter().flatten();
    let headers: String = headers.map(|(name, value)| format!("{name}: {}\n", value.as_str().unwrap_or(""))).collect();
    format!("{headers}{}\n", message["payload"].as_str().unwrap())
}

fn matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest_of_pattern)) = pattern.split_once('…') else { return pattern == line };
    let Some(rest) = line.strip_prefix(start) else { return false };
    (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|end| matches(rest_of_pattern, end))
}
