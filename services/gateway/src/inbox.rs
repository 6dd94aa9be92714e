//! The inboxes, where other programs ask for games through RabbitMQ.
