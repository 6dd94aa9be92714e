//! Sends spans to an OpenTelemetry collector, if the standard variables name one.

use std::time::Duration;

use anyhow::{Context, ensure};
use opentelemetry::KeyValue;
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::SpanExporter;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Level, Metadata, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::registry::LookupSpan;

const ENDPOINT_VARIABLES: [&str; 2] = ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"];
/// How long the last spans may hold up the exit of the process.
const FLUSH_TIME: Duration = Duration::from_secs(2);

/// Spans are sent in batches from a thread of their own, and dropped if the collector cannot keep up.
pub(crate) struct TraceExport {
    provider: SdkTracerProvider,
}

impl TraceExport {
    /// Gives `None` if tracing is off. Call it outside the Tokio runtime, since its HTTP client blocks.
    pub fn start(service: &str, replica: &str) -> anyhow::Result<Option<Self>> {
        let Some((name, endpoint)) = ENDPOINT_VARIABLES.iter().find_map(|name| Some((name, variable(name)?))) else {
            return Ok(None);
        };
        if has_value("OTEL_SDK_DISABLED", "true") || has_value("OTEL_TRACES_EXPORTER", "none") {
            return Ok(None);
        }
        // The library would pass over a bad address without a word, and send to localhost.
        let is_http = reqwest::Url::parse(&endpoint).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        ensure!(is_http, "{name} is not valid: expected an address such as http://localhost:4318");

        let exporter = SpanExporter::builder().with_http().build().context("an OTEL_ variable is not valid")?;
        let service = variable("OTEL_SERVICE_NAME").unwrap_or_else(|| service.into());
        let resource = Resource::builder()
            .with_service_name(service)
            .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")))
            .with_attribute(KeyValue::new("service.instance.id", replica.to_owned()))
            .build();
        let provider = SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(exporter).build();
        warren_messaging::trace::turn_on();
        Ok(Some(Self { provider }))
    }

    /// Exports Warren's own spans, with the lines logged in them, whatever `WARREN_LOG` says.
    pub fn layer<S: Subscriber + for<'span> LookupSpan<'span>>(&self) -> impl Layer<S> + use<S> {
        let is_exported = |data: &Metadata| data.target().starts_with("warren") && *data.level() <= Level::INFO;
        tracing_opentelemetry::layer()
            .with_tracer(self.provider.tracer("warren"))
            .with_location(false)
            .with_threads(false)
            .with_target(false)
            .with_tracked_inactivity(false)
            .with_filter(filter_fn(is_exported).with_max_level_hint(Level::INFO))
    }

    /// Sends the spans that are still waiting.
    pub fn finish(self) {
        // The library has logged any failure.
        self.provider.shutdown_with_timeout(FLUSH_TIME).ok();
    }
}

/// OpenTelemetry takes an empty variable as unset.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn has_value(name: &str, wanted: &str) -> bool {
    variable(name).is_some_and(|value| value.eq_ignore_ascii_case(wanted))
}
