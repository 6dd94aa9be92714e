//! The parts of a host, put together for a service, a simulation or an offline check.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;

use crate::{Clock, Memory, Random, Threads, machine};

/// Cheap to clone. Clones share one budget.
#[derive(Clone)]
pub struct Host {
    /// Tells this process from other replicas.
    pub name: Arc<str>,
    pub clock: Clock,
    pub random: Random,
    pub memory: Memory,
    pub threads: Threads,
}

/// The settings of a host whose every action follows from a seed. Run it on one thread, with Tokio's clock paused.
pub struct Simulation {
    pub seed: u64,
    pub clock: Clock,
    pub memory_bytes: u64,
    /// How much simulated time each computation takes.
    pub computation_time: Duration,
    /// A runtime with a real clock, for the database driver's own tasks.
    pub database_runtime: Handle,
}

impl Host {
    /// Without `memory_bytes`, the budget is a share of what the machine or the container has.
    pub fn real(memory_bytes: Option<u64>) -> Self {
        Self {
            name: machine::replica_name().into(),
            clock: Clock::system(),
            random: Random::unseeded(),
            memory: Memory::new(memory_bytes.unwrap_or_else(machine::default_memory_budget)),
            threads: Threads::real(),
        }
    }

    pub fn simulated(simulation: Simulation) -> Self {
        Self {
            name: format!("simulated:{}", simulation.seed).into(),
            clock: simulation.clock,
            random: Random::seeded(simulation.seed),
            memory: Memory::new(simulation.memory_bytes),
            threads: Threads::simulated(simulation.computation_time, simulation.database_runtime),
        }
    }

    /// For one task at a time, outside any service. It computes on the caller's thread and needs no async runtime.
    pub fn offline() -> Self {
        Self {
            name: "offline".into(),
            clock: Clock::system(),
            random: Random::unseeded(),
            memory: Memory::new(u64::MAX / 16),
            threads: Threads::callers(),
        }
    }
}
