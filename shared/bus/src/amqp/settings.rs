//! How to reach RabbitMQ.

use crate::QueueType;

#[derive(Clone)]
pub struct AmqpSettings {
    /// `amqp://` or `amqps://` URLs of the nodes of one broker, tried in turn.
    pub urls: Vec<String>,
    /// Shown beside the connections in the RabbitMQ UI.
    pub client_name: String,
    pub queue_type: QueueType,
}
