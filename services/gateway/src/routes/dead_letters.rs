//! Listing, replaying and dropping the messages that services have set aside.
//!
//! A queue cannot be read in place, so letters are taken without being acknowledged, and go back to their places.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, State};
use serde::Deserialize;
use tokio::sync::{Mutex, MutexGuard};
use utoipa::IntoParams;
use utoipa_axum::routes;
use warren_api::dead_letters::{DeadLetter, DeadLetters, Dropped, Replayed};
use warren_bus::{Bus, BusError, Delivery, Message};
use warren_events::{BlobId, Problem, excerpt};
use warren_messaging::topology;

use super::described::PageLimit;
use crate::extract::{NoSettings, Settings};
use crate::failure::Failure;
use crate::gateway::{Gateway, GatewayState, Routes};
use crate::system;

/// Enough of a text to recognise it by.
const SHOWN_CHARS: usize = 1_000;
const ID_DIGITS: usize = 12;
/// The broker does not confirm that a letter is back, so its queue is watched for this long.
const RETURN_TIME: Duration = Duration::from_secs(2);
const RETURN_POLL: Duration = Duration::from_millis(5);

type Limit = PageLimit<100, 10_000>;

/// Letters that one request holds are hidden from another, so requests take turns.
static QUEUE_LOCK: Mutex<()> = Mutex::const_new(());

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_dead_letters, drop_dead_letters))
        .routes(routes!(drop_dead_letter))
        .routes(routes!(replay_dead_letters))
        .routes(routes!(replay_dead_letter))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct LetterRange {
    #[serde(default, deserialize_with = "warren_api::count::optional")]
    #[param(value_type = Option<Limit>, inline)]
    limit: Option<u32>,
}

/// Malformed messages, oldest first, each with its queue and the reason. They stay where they are
#[utoipa::path(get, path = "/api/v1/dead-letters", tag = "system", params(LetterRange), responses(
    (status = 200, description = "The oldest letters", body = DeadLetters),
))]
async fn list_dead_letters(
    State(gateway): GatewayState,
    Settings(range): Settings<LetterRange>,
) -> Result<Json<DeadLetters>, Failure> {
    let limit = Limit::check(range.limit)?;
    let held = HeldLetters::take(&gateway, limit).await.map_err(Problem::unavailable)?;
    let letters = held.letters.iter().map(|letter| describe(&letter.message)).collect();
    let total = held.total;
    held.put_back().await;
    Ok(Json(DeadLetters { total, letters }))
}

/// Send every dead letter back to its queue
#[utoipa::path(post, path = "/api/v1/dead-letters/replay", tag = "system", responses(
    (status = 200, description = "How many were sent back", body = Replayed),
))]
async fn replay_dead_letters(State(gateway): GatewayState, _: Settings<NoSettings>) -> Result<Json<Replayed>, Failure> {
    Ok(Json(replay(&gateway, None).await?))
}

/// Send one dead letter back to its queue
#[utoipa::path(post, path = "/api/v1/dead-letters/{id}/replay", tag = "system", params(("id" = String, Path, description = "A letter's `id` in the list")), responses(
    (status = 200, description = "How many were sent back", body = Replayed),
))]
async fn replay_dead_letter(State(gateway): GatewayState, Path(id): Path<String>) -> Result<Json<Replayed>, Failure> {
    Ok(Json(replay(&gateway, Some(&id)).await?))
}

/// Drop every dead letter
#[utoipa::path(delete, path = "/api/v1/dead-letters", tag = "system", responses(
    (status = 200, description = "How many were dropped", body = Dropped),
))]
async fn drop_dead_letters(State(gateway): GatewayState, _: Settings<NoSettings>) -> Result<Json<Dropped>, Failure> {
    Ok(Json(Dropped { dropped: remove(&gateway, None, Disposal::Drop).await?.removed }))
}

/// Drop one dead letter
#[utoipa::path(delete, path = "/api/v1/dead-letters/{id}", tag = "system", params(("id" = String, Path, description = "A letter's `id` in the list")), responses(
    (status = 200, description = "How many were dropped", body = Dropped),
))]
async fn drop_dead_letter(State(gateway): GatewayState, Path(id): Path<String>) -> Result<Json<Dropped>, Failure> {
    Ok(Json(Dropped { dropped: remove(&gateway, Some(&id), Disposal::Drop).await?.removed }))
}

fn id_of(letter: &Message) -> String {
    let queue = letter.headers.get("queue").map_or("", String::as_str);
    let mut id = BlobId::of(format!("{queue} {} {}", letter.id, BlobId::of(&letter.body)).as_bytes()).to_string();
    id.truncate(ID_DIGITS);
    id
}

fn describe(letter: &Message) -> DeadLetter {
    let header = |name| excerpt(letter.headers.get(name).map_or("", String::as_str), SHOWN_CHARS);
    let start = &letter.body[..letter.body.len().min((SHOWN_CHARS + 1) * char::MAX_LEN_UTF8)];
    let body = excerpt(&String::from_utf8_lossy(start).replace(['\n', '\r', '\t'], " "), SHOWN_CHARS);
    DeadLetter { id: id_of(letter), queue: header("queue"), reason: header("reason"), bytes: letter.body.len(), body }
}

async fn replay(gateway: &Gateway, id: Option<&str>) -> Result<Replayed, Problem> {
    let count = remove(gateway, id, Disposal::Replay).await?;
    Ok(Replayed { replayed: count.removed, kept: count.kept })
}

/// Whether the letter was sent. Anyone who can publish can write its `queue` header, so that alone is not trusted.
async fn send_back(bus: &dyn Bus, mut letter: Message) -> Result<bool, BusError> {
    letter.headers.remove("reason");
    let name = letter.headers.remove("queue");
    let mut own = system::queues().into_iter();
    let Some(queue) = own.find(|queue| Some(&queue.name) == name.as_ref() && *queue != topology::dead_letters()) else {
        return Ok(false);
    };
    bus.declare(&queue).await?;
    match bus.publish(&queue.route(), letter).await {
        Err(BusError::Full) => Ok(false),
        sent => sent.map(|()| true),
    }
}

#[derive(Default)]
struct Count {
    removed: u32,
    kept: u32,
}

enum Disposal {
    Replay,
    Drop,
}

/// Removes the letters with this id, or all of them. One that cannot be replayed is kept.
async fn remove(gateway: &Gateway, id: Option<&str>, disposal: Disposal) -> Result<Count, Problem> {
    // All are taken first, so that one which is replayed and set aside again is not met twice.
    let mut held = HeldLetters::take(gateway, u32::MAX).await.map_err(Problem::unavailable)?;
    let is_wanted = |letter: &mut Delivery| id.is_none_or(|id| id == id_of(&letter.message));
    let wanted: Vec<Delivery> = held.letters.extract_if(.., is_wanted).collect();
    let mut count = Count::default();
    for letter in wanted {
        let may_go = match disposal {
            Disposal::Replay => send_back(held.bus, letter.message.clone()).await.map_err(Problem::unavailable)?,
            Disposal::Drop => true,
        };
        if may_go {
            letter.ack().await;
            count.removed += 1;
        } else {
            held.letters.push(letter);
            count.kept += 1;
        }
    }
    held.put_back().await;
    match id {
        Some(id) if count.removed + count.kept == 0 => {
            Err(Problem::not_found(format!("there is no dead letter `{}`", excerpt(id, 40))))
        }
        _ => Ok(count),
    }
}

/// Letters that have been taken but not acknowledged. Dropping this returns them, without waiting until they are back.
struct HeldLetters<'a> {
    bus: &'a dyn Bus,
    letters: Vec<Delivery>,
    /// In the queue before any were taken.
    total: u32,
    _lock: MutexGuard<'static, ()>,
}

impl<'a> HeldLetters<'a> {
    async fn take(gateway: &'a Gateway, most: u32) -> Result<Self, BusError> {
        let _lock = QUEUE_LOCK.lock().await;
        let bus = &*gateway.context().bus;
        let queue = topology::dead_letters();
        let total = bus.declare(&queue).await?.waiting;
        let mut letters = Vec::new();
        while letters.len() < total.min(most) as usize
            && let Some(letter) = bus.take(&queue.name).await?
        {
            letters.push(letter);
        }
        Ok(Self { bus, letters, total, _lock })
    }

    /// Returns the letters, and waits until the queue has them, so that the next request finds them all.
    async fn put_back(mut self) {
        let waiting = async || self.bus.declare(&topology::dead_letters()).await.ok().map(|depth| depth.waiting);
        let returning = async {
            let expected = waiting().await? + self.letters.len() as u32;
            // Dropping a delivery requeues it.
            self.letters.clear();
            while waiting().await? < expected {
                tokio::time::sleep(RETURN_POLL).await;
            }
            Some(())
        };
        tokio::time::timeout(RETURN_TIME, returning).await.ok();
    }
}
