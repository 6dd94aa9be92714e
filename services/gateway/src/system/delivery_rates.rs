//! Rates on the embedded bus, where this process's own counters see every delivery.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

/// Rates are averaged over about this long, as RabbitMQ's are.
const WINDOW: Duration = Duration::from_secs(5);
/// An average since a sample as old as this would not be the present rate.
const MAX_SAMPLE_AGE: Duration = Duration::from_secs(30);

/// Deliveries so far, by queue.
type Counts = HashMap<String, f64>;

#[derive(Default)]
pub struct DeliveryRates {
    /// Oldest first.
    samples: VecDeque<(Instant, Counts)>,
}

impl DeliveryRates {
    /// Deliveries a second, by queue. Empty until there is an earlier sample to compare with.
    pub fn measure(&mut self) -> HashMap<String, f64> {
        self.add_sample(Instant::now(), read_counters())
    }

    fn add_sample(&mut self, now: Instant, counts: Counts) -> HashMap<String, f64> {
        self.samples.retain(|(taken, _)| now - *taken <= MAX_SAMPLE_AGE);
        while self.samples.get(1).is_some_and(|(taken, _)| now - *taken >= WINDOW) {
            self.samples.pop_front();
        }
        let mut rates = HashMap::new();
        if let Some((taken, earlier)) = self.samples.front() {
            for (queue, count) in &counts {
                let delivered = count - earlier.get(queue).unwrap_or(&0.0);
                rates.insert(queue.clone(), delivered / (now - *taken).as_secs_f64());
            }
        }
        self.samples.push_back((now, counts));
        rates
    }
}

fn read_counters() -> Counts {
    let families = prometheus::gather();
    let deliveries = families.iter().filter(|family| family.name() == "warren_deliveries_total");
    let mut counts = Counts::new();
    for metric in deliveries.flat_map(|family| family.get_metric()) {
        if let Some(queue) = metric.get_label().iter().find(|label| label.name() == "queue") {
            counts.insert(queue.value().into(), metric.get_counter().get_value());
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_covers_the_last_few_seconds_and_is_unknown_without_a_recent_sample() {
        let start = Instant::now();
        let mut rates = DeliveryRates::default();
        let mut rate_at = |second, count| {
            let counts = Counts::from([("player1".into(), count)]);
            rates.add_sample(start + Duration::from_secs(second), counts).remove("player1")
        };
        assert_eq!(rate_at(0, 100.0), None);
        assert_eq!(rate_at(2, 120.0), Some(10.0));
        assert_eq!(rate_at(4, 120.0), Some(5.0));
        assert_eq!(rate_at(8, 120.0), Some(0.0));
        assert_eq!(rate_at(60, 900.0), None);
    }
}
