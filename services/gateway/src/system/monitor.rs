//! Lists the queues and their rates from the best source that there is, at most once a second however many ask.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use warren_bus::Bus;

use super::delivery_rates::DeliveryRates;
use super::listing::{ListedQueue, Listing, Rates};
use super::management::ManagementApi;
use crate::args::AccessArgs;

const REUSE_FOR: Duration = Duration::from_secs(1);
const NO_API: &str = "To see rates, feeds and subscribers' queues, set `WARREN_BROKER_API` on the gateway to RabbitMQ's \
     management API, such as `http://USER@HOST:15672`.";

/// The error says, in a sentence for the page, why there is no listing.
type Outcome = Result<Listing, String>;

#[derive(Default)]
pub struct Monitor {
    /// Held during a fetch, so that those who ask meanwhile share its outcome.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    latest: Option<(Instant, Outcome)>,
    /// Made at its first use.
    api: Option<ManagementApi>,
    delivery_rates: DeliveryRates,
}

impl Monitor {
    pub async fn list(&self, bus: &dyn Bus, args: &AccessArgs) -> Outcome {
        let mut state = self.state.lock().await;
        if let Some((read_at, outcome)) = &state.latest
            && read_at.elapsed() < REUSE_FOR
        {
            return outcome.clone();
        }
        let url = args.broker_api.as_deref().unwrap_or_default();
        let outcome = match bus.virtual_host() {
            None => Ok(state.list_embedded(bus)),
            Some(_) if url.is_empty() => Err(NO_API.into()),
            Some(virtual_host) => {
                // It has no flag, which would show in the list of processes.
                let password = std::env::var("WARREN_BROKER_API_PASSWORD").ok();
                let password = password.as_deref().filter(|password| !password.is_empty());
                let listed = state.list_broker(url, password, virtual_host).await;
                listed.map_err(|error| format!("No rates from `WARREN_BROKER_API`: {}.", error.root_cause()))
            }
        };
        state.latest = Some((Instant::now(), outcome.clone()));
        outcome
    }
}

impl State {
    fn list_embedded(&mut self, bus: &dyn Bus) -> Listing {
        let delivery_rates = self.delivery_rates.measure();
        let mut listing = Listing::default();
        for (queue, depth) in bus.list_queues() {
            let rates = Rates { publish: None, delivery: delivery_rates.get(&queue.name).copied() };
            let bindings = Vec::from_iter(queue.topic);
            listing.queues.insert(queue.name, ListedQueue { depth, held: None, bindings, rates });
        }
        listing
    }

    async fn list_broker(
        &mut self,
        url: &str,
        password: Option<&str>,
        virtual_host: String,
    ) -> anyhow::Result<Listing> {
        let api = match &mut self.api {
            Some(api) => api,
            unmade => unmade.insert(ManagementApi::new(url, password, virtual_host)?),
        };
        api.list().await
    }
}
