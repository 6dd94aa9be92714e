//! Queues, topics and request/reply behind one interface, over RabbitMQ ([`AmqpBus`]) or in process ([`MemoryBus`]).
//! Delivery is at least once. The bus knows nothing of games, and its users cannot tell which one they have.

mod amqp;
mod bus;
mod memory;
mod message;
mod queue;

pub use amqp::{AmqpBus, AmqpOptions, AmqpSettings};
use bus::FEED_CAPACITY;
pub use bus::{Bus, BusError, Subscription};
pub use memory::MemoryBus;
pub use message::{Delivery, Message, Settle};
pub use queue::{Bound, CLUSTER_PROBE_QUEUE, Depth, EXCHANGE, FEED_QUEUE_PREFIX, Queue, QueueType, Route, WhenFull};
