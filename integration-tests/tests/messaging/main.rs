//! Warren as other programs meet it on RabbitMQ: the inboxes, the Python examples, and the tour in the manual.

mod examples;
mod messages;
mod moves;
mod outages;
mod outsider;
mod python;
mod tour;
