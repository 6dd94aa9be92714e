//! The flags and variables that every process has.

use std::net::SocketAddr;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use warren_bus::{AmqpBus, AmqpOptions, AmqpSettings, QueueType};
use warren_host::replica_name;
use warren_messaging::Profile;

#[derive(Args, Clone)]
pub struct ProcessArgs {
    /// What to log: a level such as `debug`, or a tracing filter
    #[arg(long, env = "WARREN_LOG", default_value = "info", value_name = "FILTER")]
    pub log: String,
    /// How to write logs, which go to standard error
    #[arg(long, env = "WARREN_LOG_FORMAT", default_value = "text")]
    pub(crate) log_format: LogFormat,
    /// What becomes of the classic default game of Life
    #[arg(long, env = "WARREN_PROFILE", default_value = "lazy")]
    pub profile: Profile,
    /// The memory that all the work in this process may use together [default: 70% of the machine's or container's]
    #[arg(long, env = "WARREN_MEMORY_MB", value_name = "MIB", value_parser = clap::value_parser!(u32).range(64..))]
    pub(crate) memory_mb: Option<u32>,
    #[command(flatten)]
    pub(crate) queues: QueueArgs,
}

#[derive(Args, Clone)]
pub struct QueueArgs {
    /// The type of the queues in RabbitMQ. Quorum queues outlive a node of a cluster
    #[arg(long, env = "WARREN_QUEUE_TYPE", default_value = "classic")]
    #[arg(value_parser = PossibleValuesParser::new(["classic", "quorum"])
        .map(|name| if name == "quorum" { QueueType::Quorum } else { QueueType::Classic }))]
    queue_type: QueueType,
}

impl QueueArgs {
    /// `urls` has commas between them.
    pub fn connect(&self, urls: &str, client_name: &str) -> anyhow::Result<AmqpBus> {
        let urls = urls.split(',').map(String::from).collect();
        let settings = AmqpSettings { urls, client_name: client_name.into(), queue_type: self.queue_type };
        let mut options = AmqpOptions::default();
        // It has no flag, which would show in the list of processes.
        options.password = std::env::var("WARREN_AMQP_PASSWORD").ok().filter(|password| !password.is_empty());
        options.replica = Some(replica_name());
        let bus = AmqpBus::start_with_options(settings, &options);
        bus.map_err(anyhow::Error::msg).context("WARREN_AMQP_URL or --amqp-url is not valid")
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

/// The settings of every separate service.
#[derive(Args, Clone)]
pub struct ServiceArgs {
    /// RabbitMQ's URL, or the URLs of a cluster's nodes with commas between
    #[arg(long, env = "WARREN_AMQP_URL", hide_env_values = true, value_name = "URL")]
    #[arg(default_value = "amqp://127.0.0.1:5672")]
    pub(crate) amqp_url: String,
    /// Where to serve /healthz, /readyz and /metrics [default: nowhere]
    #[arg(long, env = "WARREN_ADMIN_LISTEN", value_name = "ADDRESS")]
    pub(crate) admin_listen: Option<SocketAddr>,
    #[command(flatten)]
    pub(crate) process: ProcessArgs,
}
