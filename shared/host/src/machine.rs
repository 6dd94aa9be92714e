//! What this process is called, and how much memory it can have.

use sysinfo::System;

/// The rest is for what the budget does not count: code, stacks, buffers and the allocator's own waste.
const BUDGET_PERCENT: u64 = 70;

/// What tells this process from other replicas of its service: the host's name, which in a container is the
/// container's id, and the process id.
pub fn replica_name() -> String {
    let host = System::host_name().unwrap_or_else(|_| "unknown".into());
    format!("{host}:{}", std::process::id())
}

/// A share of the smallest of the machine's memory, the container's limit and the process's own limits.
pub fn default_memory_budget() -> u64 {
    let mut system = System::new().ok();
    system.iter_mut().for_each(System::refresh_memory);
    let machine = system.as_ref().map(System::total_memory);
    let container = system.as_ref().and_then(System::cgroup_limits).map(|limits| limits.total_memory);
    let limits = [machine, container, process_limit()];
    // Where the system does not say, it answers 0.
    let smallest = limits.into_iter().flatten().filter(|&bytes| bytes > 0).min();
    smallest.unwrap_or(u32::MAX.into()) / 100 * BUDGET_PERCENT
}

#[cfg(unix)]
fn process_limit() -> Option<u64> {
    [rlimit::Resource::DATA, rlimit::Resource::AS].iter().filter_map(|resource| resource.get_soft().ok()).min()
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}
