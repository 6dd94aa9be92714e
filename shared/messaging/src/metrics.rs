//! Prometheus metrics, registered for the whole process.

use prometheus::core::Collector;
use prometheus::{HistogramOpts, HistogramVec, IntCounterVec, IntGauge, Opts, TextEncoder};

/// Every metric of this process, in Prometheus's text format.
pub fn as_text() -> String {
    TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}

pub fn counter(name: &str, help: &str, labels: &[&str]) -> IntCounterVec {
    registered(IntCounterVec::new(Opts::new(name, help), labels))
}

pub fn gauge(name: &str, help: &str) -> IntGauge {
    registered(IntGauge::new(name, help))
}

/// A histogram of durations from 100 µs to about 7 minutes.
pub fn seconds(name: &str, help: &str, labels: &[&str]) -> HistogramVec {
    let buckets = (0..12).map(|step| 1e-4 * 4f64.powi(step)).collect();
    registered(HistogramVec::new(HistogramOpts::new(name, help).buckets(buckets), labels))
}

fn registered<Metric: Collector + Clone + 'static>(metric: prometheus::Result<Metric>) -> Metric {
    let metric = metric.expect("a metric's name is valid");
    prometheus::register(Box::new(metric.clone())).expect("a metric is registered once");
    metric
}
