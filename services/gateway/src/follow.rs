//! A game's events as they happen, each once and in order, whatever the live feed loses or repeats.

use std::convert::Infallible;
use std::sync::Arc;

use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures::{Stream, StreamExt};
use serde_json::Value;
use uuid::Uuid;
use warren_events::ledger::{EventPage, EventQuery};
use warren_events::{END_GAME, FAIL, Problem, ProblemKind, Status};

use crate::gateway::{Attendance, DOUBT, Gateway};

const PAGE: u32 = 1_000;

pub struct Follow {
    pub game_id: Uuid,
    /// The first sequence wanted.
    pub from: u64,
    /// Stay open when the game has ended, since it may be started again.
    pub past_the_end: bool,
}

fn has_ended(page: &EventPage) -> bool {
    page.next.is_none() && matches!(page.status, Status::Finished | Status::Failed)
}

/// `None` if the game has ended and there is nothing to send. Later outages only delay the stream.
pub async fn follow(gateway: Arc<Gateway>, follow: Follow) -> Result<Option<impl Stream<Item = Value>>, Problem> {
    let Follow { game_id, mut from, past_the_end } = follow;
    let seat = gateway.viewers.clone().try_acquire_owned().map_err(|_| {
        Problem::new(ProblemKind::Overloaded, "as many event streams are open as the limit allows (WARREN_MAX_VIEWERS)")
    })?;
    // Listening before reading leaves no moment in which an event is in neither.
    let mut listener = gateway.events.listen(game_id).await;
    let query = move |from| EventQuery { game_id, from, limit: PAGE, except: None };
    let first = gateway.client.events(query(from)).await?;
    if first.events.is_empty() && has_ended(&first) && !past_the_end {
        return Ok(None);
    }
    let stop = gateway.client.node.stop.clone().cancelled_owned();
    let events = async_stream::stream! {
        let (_seat, mut attendance, mut read) = (seat, Attendance::new(game_id), Ok(first));
        loop {
            let mut more = false;
            match read {
                Ok(page) => {
                    let ended = has_ended(&page);
                    more = page.next.is_some();
                    for event in page.events {
                        from = event["sequence"].as_u64().unwrap_or(from) + 1;
                        yield event;
                    }
                    if ended && !past_the_end {
                        return;
                    }
                }
                Err(Problem { kind: ProblemKind::NotFound, .. }) => return,
                Err(_) => {}
            }
            // A lost last event leaves no gap to see, so silence is a reason to read too.
            while !more && let Ok(Some(message)) = tokio::time::timeout(DOUBT, listener.next()).await {
                let event: Value = serde_json::from_slice(&message.body).unwrap_or_default();
                match event["sequence"].as_u64() {
                    Some(sequence) if sequence < from => {}
                    Some(sequence) if sequence == from && ![END_GAME, FAIL].contains(&message.kind.as_str()) => {
                        from += 1;
                        attendance.mark(&gateway).await;
                        yield event;
                    }
                    _ => break,
                }
            }
            read = gateway.client.events(query(from)).await;
            if read.as_ref().is_ok_and(|page| page.status == Status::Running) {
                attendance.mark(&gateway).await;
            }
        }
    };
    Ok(Some(events.take_until(stop)))
}

pub fn as_sse(events: impl Stream<Item = Value> + Send + 'static) -> Response {
    let framed = events
        .map(|event| Ok::<_, Infallible>(Event::default().id(event["sequence"].to_string()).data(event.to_string())));
    Sse::new(framed).keep_alive(KeepAlive::default()).into_response()
}
