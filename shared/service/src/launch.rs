//! A process from start to end: its common settings, its logs, and its stop signal.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use tokio::net::TcpListener;
use tracing::info;
use tracing_subscriber::EnvFilter;
use warren_bus::{AmqpBus, AmqpSettings, Bus, MemoryBus, QueueType};

use crate::{Node, admin};

/// How long work in hand may take after a stop signal: less than the ten seconds that Docker allows.
const GRACE: Duration = Duration::from_secs(7);

#[derive(Args, Clone)]
pub struct ProcessArgs {
    /// What to log: a level such as `debug`, or a tracing filter
    #[arg(long, env = "WARREN_LOG", default_value = "info", value_name = "FILTER")]
    pub log: String,
    /// How to write logs, which go to standard error
    #[arg(long, env = "WARREN_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// What becomes of the classic default game of Life
    #[arg(long, env = "WARREN_PROFILE", default_value = "lazy")]
    pub profile: Profile,
    #[command(flatten)]
    queues: QueueArgs,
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
        AmqpBus::start(settings).map_err(anyhow::Error::msg).context("WARREN_AMQP_URL or --amqp-url is not valid")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Profile {
    /// It waits for POST /start
    #[default]
    Lazy,
    /// It starts by itself
    Auto,
    /// It plays in the terminal, with no API (`warren` only)
    Local,
    /// Like lazy, with a fixed seed, a fast tick and a throw-away database
    Test,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// The settings of every separate service.
#[derive(Args, Clone)]
pub struct ServiceArgs {
    /// RabbitMQ's URL, or the URLs of a cluster's nodes with commas between
    #[arg(long, env = "WARREN_AMQP_URL", hide_env_values = true, value_name = "URL")]
    #[arg(default_value = "amqp://127.0.0.1:5672")]
    amqp_url: String,
    /// Where to serve /healthz, /readyz and /metrics [default: nowhere]
    #[arg(long, env = "WARREN_ADMIN_LISTEN", value_name = "ADDRESS")]
    admin_listen: Option<SocketAddr>,
    #[command(flatten)]
    process: ProcessArgs,
}

/// The `main` of a separate service.
pub fn launch(name: &str, args: ServiceArgs, service: impl AsyncFnOnce(Node) -> anyhow::Result<()>) -> ExitCode {
    let outcome = run_process(name, &args.process, Some(&args.amqp_url), async |node| {
        anyhow::ensure!(
            node.profile != Profile::Local,
            "the `local` profile has no services: run `warren --profile local`"
        );
        if let Some(address) = args.admin_listen {
            let listener = TcpListener::bind(address).await;
            let listener = listener.with_context(|| format!("cannot listen on {address} (WARREN_ADMIN_LISTEN)"))?;
            tokio::spawn(admin::serve(listener, node.clone()));
        }
        service(node).await
    });
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Runs `services` until they end or a signal stops them. Without a URL they get the in-process bus.
pub fn run_process(
    name: &str,
    args: &ProcessArgs,
    amqp_url: Option<&str>,
    services: impl AsyncFnOnce(Node) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    start_logs(args)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        let signal = stop_signal()?;
        let bus: Arc<dyn Bus> = match amqp_url {
            Some(urls) => Arc::new(args.queues.connect(urls, name)?),
            None => Arc::new(MemoryBus::default()),
        };
        let mut node = Node::new(bus);
        node.profile = args.profile;
        let out_of_grace = async {
            signal.await;
            info!("stopping");
            node.stop.cancel();
            tokio::time::sleep(GRACE).await;
        };
        let outcome = tokio::select! {
            outcome = services(node.clone()) => outcome,
            () = out_of_grace => Ok(()),
        };
        node.bus.close().await;
        outcome
    });
    // An engine that ignores its stop flag must not hold up the exit: its turn will be sent again.
    runtime.shutdown_background();
    outcome
}

fn start_logs(args: &ProcessArgs) -> anyhow::Result<()> {
    // lapin reports every failed try at length, and the frames that it can log hold the password.
    let filter = EnvFilter::try_new(format!("{},lapin=off,amq_protocol=off,sqlx=error", args.log));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter.context("WARREN_LOG is not a valid filter")?)
        .with_writer(std::io::stderr)
        .with_target(false);
    match args.log_format {
        LogFormat::Text => {
            logs.with_ansi(std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()).init()
        }
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
