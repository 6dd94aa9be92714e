//! Answers the requests of the classic routes.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Mutex;
use tracing::field::Empty;
use tracing::{Instrument, info, info_span};
use uuid::Uuid;
use warren_api::classic::{Cleared, Operation, Queued, REQUESTS, Request};
use warren_api::life::SERVICE;
use warren_bus::Queue;
use warren_events::time::Millis;
use warren_events::{Payload, Problem};
use warren_host::{Cancel, Lane, Purpose};
use warren_messaging::{Caller, CallerGone, Client, Profile, topology, trace};

use super::args::DefaultGameArgs;
use super::default_game::DefaultGame;
use super::feeder::Feeder;
use super::queue;
use super::take::Taken;

const REQUESTS_AT_ONCE: u16 = 32;
const AUTO_START_TIMEOUT: Duration = Duration::from_secs(10);
const JSON: &str = "application/json";

struct Classic {
    client: Client,
    args: DefaultGameArgs,
    feeder: Feeder,
    /// Tells this process from the other replicas.
    replica: Uuid,
    /// A repeat is recognised only once the take before it has been recorded.
    one_take_at_a_time: Mutex<()>,
}

/// Serves until the service stops.
pub async fn serve(client: Client, args: &DefaultGameArgs) {
    let context = client.context().clone();
    context.bus.declare(&topology::classic_states()).await.ok();
    let feeder = Feeder::new(client.clone());
    let replica = context.host.random.uuid();
    let classic = Arc::new(Classic { client, args: args.clone(), feeder, replica, one_take_at_a_time: Mutex::new(()) });
    let shared = classic.clone();
    let handle = move |request, caller: Caller| {
        let classic = shared.clone();
        let span = info_span!("classic", service = SERVICE, trace_id = Empty);
        trace::begin(&span, caller.traceparent().as_ref());
        async move { classic.handle(request, caller).await }.instrument(span)
    };
    let requests = Queue::named(REQUESTS);
    tokio::join!(
        context.serve_requests(&requests, REQUESTS_AT_ONCE, handle),
        context.stop.run_until_cancelled(classic.feeder.follow()),
        context.stop.run_until_cancelled(classic.start_if_auto()),
    );
}

impl Classic {
    async fn start_if_auto(&self) {
        let context = self.client.context();
        if context.profile != Profile::Auto {
            return;
        }
        loop {
            match self.default_game(context.host.clock.after(AUTO_START_TIMEOUT)).start().await {
                Err(problem) if problem.is_retryable() => tokio::time::sleep(context.timing.retry).await,
                Err(problem) => return info!("{problem}"),
                Ok(_) => return info!("started the default game"),
            }
        }
    }

    async fn handle(&self, Request { deadline, operation }: Request, caller: Caller) {
        if caller.is_redelivered() {
            // The queue keeps no receipts, so doing it again could do it twice.
            let detail = "life-worker was interrupted; the request may or may not have taken effect";
            return refuse(caller, Problem::unavailable(detail)).await;
        }
        let default_game = self.default_game(deadline);
        let answer = match operation {
            Operation::Dequeue => return self.dequeue(caller, Amount::One, deadline).await,
            Operation::DequeueAll => return self.dequeue(caller, Amount::All, deadline).await,
            Operation::Enqueue(payload) => self.enqueue(payload).await,
            Operation::Clear => self.clear().await,
            Operation::Start => {
                let started = default_game.start().await;
                self.feeder.catch_up().await;
                started.map(|summary| json!(summary))
            }
            Operation::Stop => default_game.stop().await.map(|summary| json!(summary)),
            Operation::Reset => default_game.reset().await.map(|summary| json!(summary)),
        };
        match answer {
            Ok(answer) => caller.reply_with_document(&self.client, JSON, vec![answer.to_string().into()]).await,
            Err(problem) => refuse(caller, problem).await,
        }
    }

    fn default_game(&self, deadline: Millis) -> DefaultGame<'_> {
        DefaultGame { client: &self.client, args: &self.args, deadline }
    }

    async fn enqueue(&self, payload: Payload) -> Result<Value, Problem> {
        let host = &self.client.context().host;
        let body = self.client.blobs().unpack(payload, Purpose::Request).await?;
        queue::check_size(&body)?;
        let _copies = host.memory.reserve(2 * body.len() as u64, Purpose::Request).await?;
        let state = host.threads.compute(Lane::Request, &Cancel::default(), || queue::checked_state(&body)).await?;
        self.feeder.catch_up().await;
        queue::put(self.client.context(), state, None).await?;
        Ok(json!(Queued { queued: true }))
    }

    async fn clear(&self) -> Result<Value, Problem> {
        self.feeder.catch_up().await;
        queue::clear(self.client.context()).await?;
        Ok(json!(Cleared { cleared: true }))
    }

    async fn dequeue(&self, caller: Caller, amount: Amount, deadline: Millis) {
        self.feeder.catch_up().await;
        let take = async {
            let one_at_a_time = self.one_take_at_a_time.lock().await;
            let most = if amount == Amount::One { 1 } else { usize::MAX };
            Ok((one_at_a_time, Taken::oldest(&self.client, self.replica, most).await?))
        };
        let time_left = self.client.context().host.clock.until(deadline);
        let outcome = tokio::time::timeout(time_left, take).await.unwrap_or_else(|_| Err(Problem::interrupted()));
        let (_one_at_a_time, taken) = match outcome {
            Ok(taken) => taken,
            Err(problem) => return refuse(caller, problem).await,
        };
        let Some(answer) = (if amount == Amount::One { taken.first() } else { Some(taken.json_array()) }) else {
            refuse(caller, Problem::not_found("the queue is empty")).await;
            return taken.put_back(&self.client).await;
        };
        match caller.hand_over(&self.client, JSON, vec![answer]).await {
            Ok(()) => taken.acknowledge(&self.client).await,
            Err(CallerGone) => taken.put_back(&self.client).await,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Amount {
    One,
    All,
}

async fn refuse(caller: Caller, problem: Problem) {
    caller.reply(Err::<(), _>(problem)).await;
}
