//! Reads RabbitMQ's management API, which alone knows every queue and how fast messages pass through it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use reqwest::{Client, StatusCode, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;
use warren_bus::{Depth, EXCHANGE};

use super::listing::{ListedQueue, Listing, Rates};

/// The System page waits for the answer, and so does the banner that tells of an outage.
const TIMEOUT: Duration = Duration::from_secs(2);
/// The largest page that RabbitMQ gives.
const MAX_QUEUES: usize = 500;
const QUEUE_COLUMNS: &str = "name,consumers,messages_ready,messages_ready_details.rate,messages_unacknowledged,\
     message_stats.publish_details.rate,message_stats.deliver_get_details.rate";

pub struct ManagementApi {
    http: Client,
    /// It holds the password, so it is never shown.
    url: Url,
    virtual_host: String,
}

#[derive(Deserialize)]
struct QueuePage {
    items: Vec<QueueStats>,
    total_count: usize,
}

/// RabbitMQ leaves out what it has not measured, which for a new queue is everything.
#[derive(Deserialize)]
struct QueueStats {
    name: String,
    consumers: Option<u32>,
    messages_ready: Option<u32>,
    messages_ready_details: Option<Rate>,
    messages_unacknowledged: Option<u32>,
    #[serde(default)]
    message_stats: MessageStats,
}

#[derive(Default, Deserialize)]
struct MessageStats {
    publish_details: Option<Rate>,
    deliver_get_details: Option<Rate>,
}

#[derive(Deserialize)]
struct Rate {
    rate: Option<f64>,
}

#[derive(Deserialize)]
struct Binding {
    destination: String,
    destination_type: String,
    routing_key: String,
}

impl ManagementApi {
    pub fn new(url: &str, password: Option<&str>, virtual_host: String) -> anyhow::Result<Self> {
        let url = Url::parse(url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut url = url.context("it is not a URL such as http://USER@HOST:15672")?;
        if let Some(password) = password {
            // `set_password` escapes all but this, and reqwest decodes it all.
            url.set_password(Some(&password.replace('%', "%25"))).expect("an HTTP URL can have a password");
        }
        let mut http = Client::builder().timeout(TIMEOUT).no_proxy().redirect(redirect::Policy::none());
        if url.scheme() == "http" {
            // A small container has no certificates, and loading none is an error.
            http = http.tls_certs_only([]);
        }
        Ok(Self { http: http.build()?, url, virtual_host })
    }

    pub async fn list(&self) -> anyhow::Result<Listing> {
        let queues_query = format!("page=1&page_size={MAX_QUEUES}&columns={QUEUE_COLUMNS}");
        let queues_path = ["queues", &self.virtual_host];
        let bindings_path = ["exchanges", &self.virtual_host, EXCHANGE, "bindings", "source"];
        let (page, bindings): (QueuePage, Vec<Binding>) = tokio::try_join!(
            self.get(&queues_path, &queues_query),
            self.get(&bindings_path, "columns=destination,destination_type,routing_key"),
        )?;

        let left_out = page.total_count.saturating_sub(page.items.len());
        let mut queues: BTreeMap<_, _> = page.items.into_iter().filter_map(QueueStats::into_listed).collect();
        if queues.values().all(|queue| queue.rates.delivery.is_none()) {
            bail!("RabbitMQ has measured no rates: it has just started, or its statistics are turned off");
        }
        for binding in bindings.into_iter().filter(|binding| binding.destination_type == "queue") {
            if let Some(queue) = queues.get_mut(&binding.destination) {
                queue.bindings.push(binding.routing_key);
            }
        }
        Ok(Listing { queues, left_out })
    }

    async fn get<Answer: DeserializeOwned>(&self, path: &[&str], query: &str) -> anyhow::Result<Answer> {
        let mut url = self.url.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().push("api").extend(path);
        url.set_query(Some(query));
        let response = self.http.get(url).send().await.map_err(reqwest::Error::without_url)?;
        match response.status() {
            StatusCode::OK => {
                let body = response.bytes().await.map_err(reqwest::Error::without_url)?;
                serde_json::from_slice(&body).map_err(|_| anyhow!("what answers is not RabbitMQ's management API"))
            }
            StatusCode::UNAUTHORIZED => bail!("RabbitMQ refuses its user or password (WARREN_BROKER_API_PASSWORD)"),
            status => bail!("it answers {status} for the virtual host `{}`", self.virtual_host),
        }
    }
}

impl QueueStats {
    fn into_listed(self) -> Option<(String, ListedQueue)> {
        let depth = Depth { waiting: self.messages_ready?, consumers: self.consumers? };
        // Where rates are measured at all, one is missing only if no such message has passed.
        let if_missing = self.messages_ready_details.and_then(|details| details.rate).map(|_| 0.0);
        let rate = |details: Option<Rate>| details.and_then(|details| details.rate).or(if_missing);
        let rates = Rates {
            publish: rate(self.message_stats.publish_details),
            delivery: rate(self.message_stats.deliver_get_details),
        };
        Some((self.name, ListedQueue { depth, held: self.messages_unacknowledged, bindings: Vec::new(), rates }))
    }
}
