//! Runs a game's code in a task of its own, and watches over it from the task that started it.
//!
//! The game's task blocks its thread while it computes, so deadlines and leases cannot be looked after in there.

use std::pin::pin;

use tracing::Instrument;
use warren_events::Problem;
use warren_events::time::Millis;
use warren_host::{Cancel, CancelReason, Clock};
use warren_messaging::Client;
use warren_protocol::{Action, GameId, Ticket, Verdict};

/// Starts `work` at once. Cancelling drops it at its next `await`, and a panic in it is an error like any other.
pub(crate) fn spawn<T, Work>(
    service: &'static str,
    cancel: &Cancel,
    work: Work,
) -> impl Future<Output = Result<T, Problem>> + use<T, Work>
where
    T: Send + 'static,
    Work: Future<Output = Result<T, Problem>> + Send + 'static,
{
    let cancel = cancel.clone();
    let until_cancelled = async move {
        let outcome = tokio::select! {
            biased;
            () = cancel.cancelled() => Err(cancel.problem()),
            outcome = work => outcome,
        };
        // An engine knows that it was cancelled, but not why.
        outcome.map_err(|problem| cancel.check().err().unwrap_or(problem))
    };
    let task = tokio::spawn(until_cancelled.in_current_span());
    async move {
        task.await.unwrap_or_else(|error| {
            let panic = error.try_into_panic().unwrap_or_else(|_| Box::new("its task was aborted"));
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(Problem::internal(format!("{service} has a bug: {}", message.unwrap_or("it panicked"))))
        })
    }
}

/// Awaits `task`, and cancels it at the deadline.
pub(crate) async fn cancel_at<T>(clock: &Clock, deadline: Millis, cancel: &Cancel, task: impl Future<Output = T>) -> T {
    let mut task = pin!(task);
    if let Ok(outcome) = tokio::time::timeout(clock.until(deadline), &mut task).await {
        return outcome;
    }
    cancel.cancel(CancelReason::Deadline);
    task.await
}

/// Awaits `task` and renews the lease meanwhile. Cancels the task if the lease is lost or the service is stopping.
pub(crate) async fn keep_lease<T>(
    client: &Client,
    game_id: GameId,
    lease: Ticket,
    cancel: &Cancel,
    task: impl Future<Output = T>,
) -> T {
    let mut task = pin!(task);
    tokio::select! {
        biased;
        outcome = &mut task => return outcome,
        () = client.context().stop.cancelled() => cancel.cancel(CancelReason::ShuttingDown),
        () = renew_until_refused(client, game_id, lease) => cancel.cancel(CancelReason::LeaseLost),
    }
    task.await
}

async fn renew_until_refused(client: &Client, game_id: GameId, lease: Ticket) {
    let timing = client.context().timing;
    loop {
        tokio::time::sleep(timing.renewal).await;
        let renewal = tokio::time::timeout(timing.lease / 2, client.change(game_id, Action::Renew { lease })).await;
        // No answer is not a refusal. During an outage the work goes on, since it may still be wanted afterwards.
        if let Ok(Ok(Verdict::Stale | Verdict::Deleted)) = renewal {
            return;
        }
    }
}
