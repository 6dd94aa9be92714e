//! What an operator sees of a game: its lines in the logs, its trace, and its messages in the RabbitMQ UI.

mod broker_ui;
mod logs;
mod traces;
