//! The AsyncAPI 3.0 document: every queue, the exchange, and the messages that they carry.

mod channels;
mod examples;
mod messages;

use std::sync::LazyLock;

use axum::Json;
use serde_json::{Value, json};
use utoipa_axum::routes;

use self::channels::Channel;
use self::messages::Messages;
use super::schemas;
use crate::gateway::Routes;

const DESCRIPTION: &str = "Warren's queues and messages on RabbitMQ. Channels marked `x-public` are for other programs: \
    they can subscribe to events, start games and take a seat in Three. The other channels are between Warren's own \
    services, and can change with any release.\n\n\
    To reach a queue, publish to the default exchange with the queue's name as the routing key. Each message from \
    Warren has the AMQP properties `type`, `message_id`, `correlation_id`, `timestamp` and `app_id`, which names the \
    service that sent it.";

pub fn routes() -> Routes {
    Routes::new().routes(routes!(describe_messages))
}

/// The queues and messages on RabbitMQ
#[utoipa::path(get, path = "/asyncapi.json", tag = "system", responses(
    (status = 200, description = "An AsyncAPI 3.0 document", body = Object),
))]
async fn describe_messages() -> Json<&'static Value> {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(document);
    Json(&DOCUMENT)
}

fn document() -> Value {
    let mut messages = Messages::default();
    let mut channels = channels::all(&mut messages);
    channels.sort_by_key(|channel| !channel.is_public);
    let mut document = json!({
        "asyncapi": "3.0.0",
        "info": {"title": "Warren", "version": env!("CARGO_PKG_VERSION"), "description": DESCRIPTION},
        "defaultContentType": "application/json",
        "servers": {"rabbitmq": {
            "host": "localhost:5672",
            "protocol": "amqp",
            "protocolVersion": "0.9.1",
            "description": "Where Compose publishes the broker by default.",
            "security": [{"type": "userPassword"}],
        }},
    });
    for channel in &channels {
        document["channels"][channel.id()] = channel.to_json();
    }
    for (id, operation) in channels.iter().filter_map(Channel::operation) {
        document["operations"][id] = operation;
    }
    document["components"]["messages"] = messages.by_name.into();
    schemas::complete(&mut document, messages.schemas, &[]);
    document
}
