//! What a process takes from its machine: the time, random numbers, memory and threads.
//!
//! Every service in a process shares one [`Host`], so their work adds up to one budget. Nothing else in a service
//! reads the clock or draws a random number, so a simulated host makes a whole run repeatable.

mod cancel;
mod clock;
mod host;
mod machine;
mod memory;
mod random;
mod threads;

pub use cancel::{Cancel, CancelReason};
pub use clock::Clock;
pub use host::{Host, Simulation};
pub use machine::replica_name;
pub use memory::{Memory, Purpose, Reservation};
pub use random::Random;
pub use threads::{Lane, Threads};

pub const MIB: u64 = 1 << 20;
