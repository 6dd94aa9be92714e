//! How to reach RabbitMQ.

use crate::QueueType;

#[derive(Clone)]
pub struct AmqpSettings {
    /// `amqp://` or `amqps://` URLs of the nodes of one broker, tried in turn.
    pub urls: Vec<String>,
    /// Shown in the RabbitMQ UI: in the names of connections, consumers and feeds, and as each message's `app_id`.
    pub client_name: String,
    pub queue_type: QueueType,
}

/// The settings that may be left out.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct AmqpOptions {
    /// Any text, in place of the password in the URLs.
    pub password: Option<String>,
    /// Tells this process from others of the same name, in the RabbitMQ UI.
    pub replica: Option<String>,
}

/// What the RabbitMQ UI calls us.
#[derive(Clone)]
pub struct Names {
    /// Such as `player2`.
    pub app_id: String,
    /// Such as `player2@3f2a9c1b7d4e:7`.
    pub replica: String,
}

impl Names {
    pub fn of(settings: &AmqpSettings, options: &AmqpOptions) -> Self {
        let app_id = settings.client_name.clone();
        let replica = match &options.replica {
            Some(replica) => format!("{app_id}@{replica}"),
            None => app_id.clone(),
        };
        Self { app_id, replica }
    }
}
