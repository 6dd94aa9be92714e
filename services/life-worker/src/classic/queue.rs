//! The classic queue of game states, and the requests of the classic routes.

use std::time::Duration;

use bytes::Bytes;
use serde::de::IgnoredAny;
use serde_json::json;
use tracing::info;
use uuid::Uuid;
use warren_api::classic::{Command, DEFAULT_GAME, Operation, REQUESTS, Request, Tag};
use warren_api::decode_text;
use warren_api::life::{self, SERVICE};
use warren_bus::{BusError, Delivery, Message, Queue};
use warren_events::ledger::Receipt;
use warren_events::service::{self, Document};
use warren_events::time::{self, Millis};
use warren_events::{Problem, ProblemKind, Summary, excerpt, from_value};
use warren_life::GameState;
use warren_service::{Client, Node, Profile, topology};

use super::Feeding;
use crate::state::State;

const REQUESTS_AT_ONCE: u16 = 32;
/// A state is one message, and RabbitMQ takes none above 16 MiB.
const LARGEST_STATE_BYTES: usize = 15 << 20;
const TAG_HEADER: &str = "default-game";
const AUTO_START_WAIT: Duration = Duration::from_secs(10);

pub async fn serve(client: &Client) {
    let node = &client.node;
    node.bus.declare(&topology::classic_states()).await.ok();
    let shared = client.clone();
    let answer = move |request: Request, redelivered| {
        let client = shared.clone();
        async move {
            let body = perform(&client, request, redelivered).await?;
            Ok(Document { media_type: "application/json".into(), content: client.pack(body).await? })
        }
    };
    let requests = Queue::named(REQUESTS);
    tokio::join!(
        node.answer_requests(&requests, REQUESTS_AT_ONCE, answer),
        node.stop.run_until_cancelled(start_if_auto(client))
    );
}

async fn start_if_auto(client: &Client) {
    if client.node.profile != Profile::Auto {
        return;
    }
    loop {
        match command(client, Command::Start, time::after(time::now(), AUTO_START_WAIT)).await {
            Err(problem) if problem.is_passing() => drop(client.node.pause().await),
            Err(problem) => return info!("{problem}"),
            Ok(_) => return info!("started the default game"),
        }
    }
}

async fn perform(
    client: &Client,
    Request { deadline, operation }: Request,
    redelivered: bool,
) -> Result<Bytes, Problem> {
    if redelivered {
        // The queue keeps no receipts, so doing it again could do it twice.
        return Err(Problem::unavailable("life-worker was interrupted; the request may or may not have taken effect"));
    }
    let node = &client.node;
    let answer = match operation {
        Operation::Dequeue => {
            let oldest = take(client, 1, deadline).await?.pop();
            return oldest.ok_or_else(|| Problem::new(ProblemKind::NotFound, "the queue is empty"));
        }
        Operation::DequeueAll => {
            let states = take(client, usize::MAX, deadline).await?;
            return Ok([b"[", &states.join(&b',')[..], b"]"].concat().into());
        }
        Operation::Enqueue(payload) => {
            let state = checked(&client.unpack(payload).await?)?;
            put(node, state, None).await?;
            json!({"queued": true})
        }
        Operation::Clear => {
            clear(node).await?;
            json!({"cleared": true})
        }
        Operation::Start => json!(command(client, Command::Start, deadline).await?),
        Operation::Stop => json!(command(client, Command::Stop, deadline).await?),
        Operation::Reset => {
            let summary = command(client, Command::Reset, deadline).await?;
            clear(node).await?;
            json!(summary)
        }
    };
    Ok(answer.to_string().into())
}

/// The state as it was given, if it is one.
fn checked(body: &[u8]) -> Result<Bytes, Problem> {
    if body.len() > LARGEST_STATE_BYTES {
        return Err(Problem::past_limit(format!("a game state is at most {} MiB", LARGEST_STATE_BYTES >> 20)));
    }
    let text = decode_text(body);
    let not_a_state = |error: serde_json::Error| {
        Problem::bad_input(format!("not a game state: {}", excerpt(&error.to_string(), 200)))
    };
    serde_json::from_slice::<GameState>(&text).map_err(not_a_state)?;
    // Fields that the parser skipped have not been looked at yet, and will be sent out as JSON.
    str::from_utf8(&text).map_err(|error| Problem::bad_input(format!("not a game state: {error}")))?;
    Ok(Bytes::copy_from_slice(text.trim_ascii()))
}

/// Declares the queue each time, since a message for a queue that someone has deleted is confirmed and dropped.
pub async fn put(node: &Node, state: Bytes, tag: Option<Tag>) -> Result<(), Problem> {
    let queue = topology::classic_states();
    node.bus.declare(&queue).await.map_err(Problem::unavailable)?;
    let message = match tag {
        Some(tag) => Message::new("GAME_STATE", DEFAULT_GAME, state).with_header(TAG_HEADER, json!(tag).to_string()),
        None => Message::new("GAME_STATE", "", state),
    };
    node.bus.publish(&queue.route(), message).await.map_err(|error| match error {
        BusError::Full => {
            Problem::new(ProblemKind::Overloaded, "the queue is full (10,000 states or 256 MiB): take some out")
        }
        other => Problem::unavailable(other),
    })
}

async fn clear(node: &Node) -> Result<(), Problem> {
    let queue = topology::classic_states();
    node.bus.declare(&queue).await.map_err(Problem::unavailable)?;
    node.bus.purge(&queue.name).await.map_err(Problem::unavailable)
}

/// Up to `most` states, oldest first. On any error they all go back.
async fn take(client: &Client, most: usize, deadline: Millis) -> Result<Vec<Bytes>, Problem> {
    let (node, queue) = (&client.node, topology::classic_states());
    let waiting = node.bus.declare(&queue).await.map_err(Problem::unavailable)?.waiting as usize;
    loop {
        let mut held = Vec::new();
        while held.len() < most.min(waiting.max(1))
            && let Some(delivery) = node.bus.take(&queue.name).await.map_err(Problem::unavailable)?
        {
            match serde_json::from_slice::<IgnoredAny>(&delivery.message.body) {
                Ok(_) => held.push(delivery),
                Err(error) => node.dead_letter(&queue.name, delivery, &format!("not JSON: {error}")).await,
            }
        }
        let (was_empty, states) = (held.is_empty(), without_repeats(client, &held, deadline).await?);
        for delivery in held {
            delivery.ack().await;
        }
        if was_empty || !states.is_empty() {
            return Ok(states);
        }
    }
}

/// Records that the default game's states among these have been taken, and leaves out those that had been before.
async fn without_repeats(client: &Client, held: &[Delivery], deadline: Millis) -> Result<Vec<Bytes>, Problem> {
    let tag_of = |delivery: &Delivery| serde_json::from_str::<Tag>(delivery.message.headers.get(TAG_HEADER)?).ok();
    loop {
        let mut feeding =
            if held.iter().any(|delivery| tag_of(delivery).is_some()) { feeding(client).await? } else { None };
        let is_new = |delivery: &&Delivery| {
            tag_of(delivery).is_none_or(|tag| feeding.as_mut().is_some_and(|feeding| feeding.take(tag)))
        };
        let new: Vec<&Delivery> = held.iter().filter(is_new).collect();
        let tags: Vec<Tag> = new.iter().copied().filter_map(tag_of).collect();
        let recorded =
            if tags.is_empty() { Ok(()) } else { command(client, Command::Take(tags), deadline).await.map(drop) };
        match recorded {
            // Someone else has taken a copy, or reset the game, since we looked.
            Err(problem) if problem.kind == ProblemKind::Conflict => {}
            recorded => return recorded.map(|()| new.iter().map(|delivery| delivery.message.body.clone()).collect()),
        }
    }
}

async fn feeding(client: &Client) -> Result<Option<Feeding>, Problem> {
    match client.game(DEFAULT_GAME).await {
        Ok(record) => Ok(from_value::<State>(record.turn.state)?.feeding),
        Err(problem) if problem.kind == ProblemKind::NotFound => Ok(None),
        Err(problem) => Err(problem),
    }
}

/// A take whose answer is lost would lose its states, so it is sent again, under the same receipt, until the deadline.
async fn command(client: &Client, command: Command, deadline: Millis) -> Result<Summary, Problem> {
    let insists = matches!(command, Command::Take(_));
    let receipt = Receipt { id: Uuid::now_v7(), deadline, fingerprint: None };
    let command = service::Command {
        game_id: DEFAULT_GAME,
        new_game: false,
        receipt,
        body: json!(life::Command::Classic(command)),
    };
    loop {
        match client.command(SERVICE, &command).await {
            Err(problem) if insists && problem.is_passing() && time::now() < deadline && client.node.pause().await => {}
            outcome => return outcome,
        }
    }
}
