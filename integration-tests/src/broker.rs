//! RabbitMQ, seen through the same HTTP API that its UI uses.

use std::path::PathBuf;
use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Process, eventually, free_port, provided, repository};

/// One virtual host.
#[derive(Clone)]
pub struct Broker {
    pub port: u16,
    ui_port: u16,
    /// As it is written in a URL.
    vhost: String,
    http: reqwest::Client,
}

impl Broker {
    pub fn at(port: u16, ui_port: u16) -> Self {
        Self { port, ui_port, vhost: "%2F".into(), http: crate::api::http_client() }
    }

    /// A new virtual host on the node that `scripts/test` started.
    pub async fn shared() -> Self {
        let port = provided("WARREN_TEST_RABBITMQ_PORT").parse().unwrap();
        let broker = Self { vhost: uuid::Uuid::new_v4().simple().to_string(), ..Self::at(port, port + 1) };
        eventually("a virtual host", async || broker.manage(Method::PUT, "vhosts/VHOST", json!({})).await).await;
        let everything = json!({"configure": ".*", "write": ".*", "read": ".*"});
        broker.manage(Method::PUT, "permissions/VHOST/warren", everything).await.unwrap();
        broker
    }

    pub fn url(&self) -> String {
        self.url_through(self.port)
    }

    pub fn url_through(&self, port: u16) -> String {
        format!("amqp://warren:warren@127.0.0.1:{port}/{}", self.vhost)
    }

    /// `None` unless it succeeded.
    pub async fn manage(&self, method: Method, path: &str, body: Value) -> Option<Value> {
        let url = format!("http://127.0.0.1:{}/api/{}", self.ui_port, path.replace("VHOST", &self.vhost));
        let request = self.http.request(method, url).basic_auth("warren", Some("warren"));
        let request = if body.is_null() { request } else { request.json(&body) };
        Some(request.send().await.ok()?.error_for_status().ok()?.json().await.unwrap_or_default())
    }

    /// The UI's "Get messages", which puts them back. Each has `payload` and `properties`.
    pub async fn peek(&self, queue: &str) -> Vec<Value> {
        let wanted = json!({"count": 2_000, "ackmode": "ack_requeue_true", "encoding": "auto"});
        let messages = self.manage(Method::POST, &format!("queues/VHOST/{queue}/get"), wanted).await;
        messages.and_then(|messages| messages.as_array().cloned()).unwrap_or_default()
    }

    /// The UI's "Publish message".
    pub async fn type_into(&self, queue: &str, text: &str) {
        self.publish(queue, text, json!({})).await;
    }

    /// `properties` may have `message_id`, `reply_to`, `headers` and so on.
    pub async fn publish(&self, queue: &str, text: &str, properties: Value) {
        let message =
            json!({"routing_key": queue, "payload": text, "payload_encoding": "string", "properties": properties});
        let answer = self.manage(Method::POST, "exchanges/VHOST/amq.default/publish", message).await;
        assert_eq!(answer.unwrap()["routed"], true, "there is no queue {queue}");
    }

    /// Declares a durable queue, and gives its name.
    pub async fn new_queue(&self) -> String {
        let name = format!("test-{}", uuid::Uuid::new_v4().simple());
        self.manage(Method::PUT, &format!("queues/VHOST/{name}"), json!({"durable": true})).await.unwrap();
        name
    }

    /// A new queue that gets the events whose routing keys match `pattern`.
    pub async fn subscribe(&self, pattern: &str) -> String {
        let queue = self.new_queue().await;
        let path = format!("bindings/VHOST/e/warren.events/q/{queue}");
        self.manage(Method::POST, &path, json!({"routing_key": pattern})).await.unwrap();
        queue
    }

    /// Waits for the queue's next message, and removes it. It has `payload` and `properties`.
    pub async fn take(&self, queue: &str) -> Value {
        let wanted = json!({"count": 1, "ackmode": "ack_requeue_false", "encoding": "auto"});
        let path = format!("queues/VHOST/{queue}/get");
        let next = async || self.manage(Method::POST, &path, wanted.clone()).await?.get(0).cloned();
        eventually(&format!("a message in {queue}"), next).await
    }

    pub async fn purge(&self, queue: &str) {
        let path = format!("queues/VHOST/{queue}/contents");
        eventually("a purge", async || self.manage(Method::DELETE, &path, Value::Null).await).await;
    }

    pub async fn delete(&self, queue: &str) {
        let path = format!("queues/VHOST/{queue}");
        eventually("a deletion", async || self.manage(Method::DELETE, &path, Value::Null).await).await;
    }
}

/// A node of a test's own, to do harm to.
pub struct PrivateBroker {
    pub broker: Broker,
    process: Option<Process>,
    folder: TempDir,
}

impl Default for PrivateBroker {
    /// Not started yet.
    fn default() -> Self {
        let port = free_port();
        Self { broker: Broker::at(port, port + 1), process: None, folder: tempfile::tempdir().unwrap() }
    }
}

impl PrivateBroker {
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn script(&self) -> Command {
        let mut command = Command::new(repository("scripts/rabbitmq"));
        command.arg(self.folder.path()).arg(self.broker.port.to_string());
        command
    }

    pub async fn start(&mut self) {
        self.process = Some(Process::spawn(&mut self.script(), &self.file("rabbitmq.log")));
        eventually("RabbitMQ", async || std::net::TcpStream::connect(("127.0.0.1", self.broker.port)).ok()).await;
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        self.process = None;
        eventually("RabbitMQ to die", async || std::net::TcpStream::connect(("127.0.0.1", self.broker.port)).err())
            .await;
    }

    pub fn lose_disk(&self) {
        std::fs::remove_dir_all(self.file("data")).unwrap();
    }

    pub async fn ctl(&self, arguments: &[&str]) {
        let done = tokio::process::Command::from(self.script()).arg("ctl").args(arguments).output().await.unwrap();
        assert!(done.status.success(), "rabbitmqctl failed: {}", String::from_utf8_lossy(&done.stderr));
    }
}
