//! The flags and variables that every worker has.

use clap::Args;
use warren_text::parse_count;

#[derive(Args, Clone)]
pub struct WorkerArgs {
    /// Keep the last 1,000 events of each kind of game in a `recent.*` queue, to read in the RabbitMQ UI
    #[arg(long, env = "WARREN_RECENT_QUEUES")]
    pub recent_queues: bool,
    /// How many long jobs (jumps, flat-out runs, big invasions) to compute at once. Any others take turns with them
    #[arg(long, env = "WARREN_LONG_TURNS", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    pub long_turns: u16,
    /// The most threads for one job, and how many shards of studies to play at once [default: one for each core]
    #[arg(long, env = "WARREN_THREADS", default_value_t = 0, hide_default_value = true)]
    #[arg(value_parser = parse_count::<usize>)]
    pub threads: usize,
    /// A game fails if one of its jumps or invasions computes for longer than this
    #[arg(long, env = "WARREN_MAX_JOB_SECONDS", default_value_t = 3600, value_name = "SECONDS")]
    #[arg(value_parser = parse_count::<u32>)]
    pub max_job_seconds: u32,
}
