//! Starts the runtime and the bus, runs the services, and shuts down in order.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use tokio::net::TcpListener;
use tracing::info;
use warren_bus::{Bus, MemoryBus};
use warren_host::{Host, MIB, replica_name};
use warren_messaging::{Profile, ServiceContext};

use crate::signal::stop_signal;
use crate::trace_export::TraceExport;
use crate::{ProcessArgs, ServiceArgs, admin, logs};

/// How long work in hand may take after a stop signal: less than the ten seconds that Docker allows.
const SHUTDOWN_TIME: Duration = Duration::from_secs(7);

/// The `main` of a separate service.
pub fn launch(
    name: &str,
    args: ServiceArgs,
    service: impl AsyncFnOnce(ServiceContext) -> anyhow::Result<()>,
) -> ExitCode {
    let outcome = run_process(name, &args.process, Some(&args.amqp_url), async |context| {
        ensure!(context.profile != Profile::Local, "the `local` profile has no services: run `warren --profile local`");
        if let Some(address) = args.admin_listen {
            let listener = TcpListener::bind(address).await;
            let listener = listener.with_context(|| format!("cannot listen on {address} (WARREN_ADMIN_LISTEN)"))?;
            tokio::spawn(admin::serve(listener, context.clone()));
        }
        service(context).await
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Runs `services` until they end or a signal stops them. Without a URL they get the in-process bus.
pub fn run_process(
    name: &str,
    args: &ProcessArgs,
    amqp_url: Option<&str>,
    services: impl AsyncFnOnce(ServiceContext) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // Every TLS client in the process uses this. It fails only if one is installed already, which is fine.
    #[allow(
        deprecated,
        reason = "AMQP runs on ring too, and a second library of cryptography is not worth its weight"
    )]
    rustls::crypto::ring::default_provider().install_default().ok();
    let traces = TraceExport::start(name, &replica_name())?;
    logs::start(args, traces.as_ref())?;
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        let signal = stop_signal()?;
        let bus: Arc<dyn Bus> = match amqp_url {
            Some(urls) => Arc::new(args.queues.connect(urls, name)?),
            None => Arc::new(MemoryBus::default()),
        };
        let host = Host::real(args.memory_mb.map(|mib| u64::from(mib) * MIB));
        let mut context = ServiceContext::on_host(bus, host);
        context.profile = args.profile;
        let shutdown_time_is_up = async {
            signal.await;
            info!("stopping");
            context.stop.cancel();
            tokio::time::sleep(SHUTDOWN_TIME).await;
        };
        let outcome = tokio::select! {
            outcome = services(context.clone()) => outcome,
            () = shutdown_time_is_up => Ok(()),
        };
        context.bus.close().await;
        outcome
    });
    // An engine that is slow to notice its cancel flag must not hold up the exit: its turn will be sent again.
    runtime.shutdown_background();
    if let Some(traces) = traces {
        traces.finish();
    }
    outcome
}
