//! What tells this process from other replicas of its service.

/// The host's name, which in a container is the container's id, and the process id.
pub(crate) fn replica_name() -> String {
    let host = sysinfo::System::host_name().unwrap_or_else(|_| "unknown".into());
    format!("{host}:{}", std::process::id())
}
