//! An outside program, which talks to a Warren of its own through RabbitMQ.

use serde_json::{Value, json};
use warren_bus::{AmqpBus, AmqpSettings, Bus, QueueType};
use warren_integration_tests::{Broker, Warren, eventually};

pub struct Outsider {
    pub warren: Warren,
    pub broker: Broker,
    /// Its own queue, for answers.
    pub replies: String,
}

impl Outsider {
    pub async fn start(settings: &[(&str, &str)]) -> Self {
        let warren = Warren::separate(settings).await;
        let broker = warren.broker.clone().unwrap();
        Self { replies: broker.new_queue().await, warren, broker }
    }

    /// A real AMQP connection, for what the management API cannot send.
    pub async fn connect(&self) -> AmqpBus {
        let settings = AmqpSettings {
            urls: vec![self.broker.url()],
            client_name: "outsider".into(),
            queue_type: QueueType::Classic,
        };
        let bus = AmqpBus::start(settings).unwrap();
        eventually("a connection", async || bus.outage().is_none().then_some(())).await;
        bus
    }

    pub async fn next_answer(&self) -> Value {
        payload(&self.broker.take(&self.replies).await)
    }

    pub async fn ask(&self, inbox: &str, body: impl ToString) -> Value {
        self.broker.publish(inbox, &body.to_string(), json!({"reply_to": self.replies})).await;
        self.next_answer().await
    }

    /// Sends a message with no properties, and gives the reason with which it turns up in `dead-letters`.
    pub async fn reason_for(&self, inbox: &str, body: impl ToString) -> String {
        self.broker.type_into(inbox, &body.to_string()).await;
        let letter = self.broker.take("dead-letters").await;
        let headers = &letter["properties"]["headers"];
        assert_eq!((&headers["queue"], &letter["payload"]), (&json!(inbox), &json!(body.to_string())));
        headers["reason"].as_str().unwrap().into()
    }

    pub async fn games(&self, game: &str) -> Vec<Value> {
        let list = self.warren.api.get(&format!("/api/v1/games?game={game}")).await.json();
        list["games"].as_array().unwrap().clone()
    }

    /// The values of a game of Three, once it has ended and been verified.
    pub async fn values_at_end(&self, game: &Value) -> Value {
        self.warren.api.until(game, |summary| summary["status"] == "finished").await;
        self.warren.api.verified(game).await.iter().map(|event| event["moveValue"].clone()).collect()
    }

    pub async fn until_logged(&self, process: &str, words: &str) {
        let is_logged = async || self.warren.process(process).log().contains(words).then_some(());
        eventually(&format!("`{words}` in the log of {process}"), is_logged).await;
    }
}

pub fn payload(message: &Value) -> Value {
    serde_json::from_str(message["payload"].as_str().unwrap()).unwrap()
}

pub fn move_in(game: &Value, player: &str, value: u32) -> Value {
    let kind = if value == 1 { "END_GAME" } else { "NEXT_MOVE" };
    json!({"gameId": game["gameId"], "player": player, "type": kind, "moveValue": value})
}
