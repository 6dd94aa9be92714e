//! A durable queue of someone else's that is bound to every event, and the check of what came to it.

use std::collections::HashMap;

use reqwest::Method;
use serde_json::{Value, json};
use warren_events::time;
use warren_integration_tests::{Api, Broker, eventually};

use crate::workload::all_games;

const QUEUE: &str = "subscriber";

pub struct Subscriber {
    broker: Broker,
    /// It may have missed events of games that were created before this.
    since: String,
    /// For each game: how many of its events have come, and the routing key of the last.
    heard: HashMap<String, (u64, String)>,
    pub repeats: usize,
}

/// Declares a durable queue that gets every event.
pub async fn bind_queue(broker: &Broker, queue: &str, arguments: Value) {
    let declare_and_bind = async || {
        let settings = json!({"durable": true, "arguments": arguments});
        broker.manage(Method::PUT, &format!("queues/VHOST/{queue}"), settings).await?;
        let path = format!("bindings/VHOST/e/warren.events/q/{queue}");
        broker.manage(Method::POST, &path, json!({"routing_key": "#"})).await
    };
    eventually("a subscription", declare_and_bind).await;
}

impl Subscriber {
    pub async fn new(broker: &Broker) -> Self {
        bind_queue(broker, QUEUE, json!({})).await;
        Self { broker: broker.clone(), since: time::format(time::now()), heard: HashMap::new(), repeats: 0 }
    }

    /// Waits for every event of the games that have been created since it subscribed, which must all have finished.
    /// Gives the number of those events.
    pub async fn check(&mut self, api: &Api) -> u64 {
        let mut games = all_games(api).await;
        games.retain(|game| game["created"].as_str().unwrap() > self.since.as_str());
        assert!(!games.is_empty());
        let events_of = |game: &Value| game["sequence"].as_u64().unwrap() + 1;
        let ids = games.iter().map(|game| game["gameId"].as_str().unwrap().to_owned());
        self.heard = ids.map(|id| (id, Default::default())).collect();

        let all_have_come = async || {
            while self.take_some().await > 0 {}
            games.iter().all(|game| self.heard[game["gameId"].as_str().unwrap()].0 == events_of(game)).then_some(())
        };
        eventually("every event to reach the subscriber", all_have_come).await;
        for (_, last_key) in self.heard.values() {
            assert!(last_key.ends_with(".finished"), "{last_key}");
        }
        let dead_letters = api.get("/api/v1/dead-letters").await.text();
        assert!(!dead_letters.contains("not a turn"), "an event without a turn went to a worker");
        games.iter().map(events_of).sum()
    }

    async fn take_some(&mut self) -> usize {
        let wanted = json!({"count": 2_000, "ackmode": "ack_requeue_false", "encoding": "auto"});
        let messages = self.broker.manage(Method::POST, &format!("queues/VHOST/{QUEUE}/get"), wanted).await.unwrap();
        let messages = messages.as_array().unwrap();
        for message in messages {
            let event: Value = serde_json::from_str(message["payload"].as_str().unwrap()).unwrap();
            let Some((count, last_key)) = self.heard.get_mut(event["gameId"].as_str().unwrap()) else { continue };
            let sequence = event["sequence"].as_u64().unwrap();
            assert!(sequence <= *count, "event {count} had not come before {event}");
            if sequence < *count {
                self.repeats += 1;
            } else {
                *count += 1;
                *last_key = message["routing_key"].as_str().unwrap().into();
            }
        }
        messages.len()
    }
}
