//! Following a game's events as server-sent events, across lost connections.

use std::io::{BufRead, BufReader};
use std::thread;

use anyhow::Context;
use reqwest::blocking::Response;
use reqwest::{StatusCode, header};
use warren_events::GameEvent;
use warren_protocol::GameId;

use super::client::Server;
use super::retry::{RETRY_DELAY, with_retries};

/// Calls `on_event` once with each of a game's events, from the first, until the game has ended.
pub fn follow_events(
    server: &Server,
    id: GameId,
    mut on_event: impl FnMut(GameEvent) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut last_sequence = None;
    // The first request is not retried, so that a wrong address is reported at once.
    let mut stream = open_stream(server, id, last_sequence)?;
    // The gateway answers 204 when the game has ended and no events are left.
    while stream.status() != StatusCode::NO_CONTENT {
        let mut received_any = false;
        for line in BufReader::new(stream).lines().map_while(Result::ok) {
            if let Some(data) = line.strip_prefix("data:") {
                let event: GameEvent = serde_json::from_str(data).context("the server sent a malformed event")?;
                last_sequence = Some(event.sequence);
                received_any = true;
                on_event(event)?;
            }
        }
        if !received_any {
            thread::sleep(RETRY_DELAY);
        }
        stream = with_retries(|| open_stream(server, id, last_sequence))?;
    }
    Ok(())
}

fn open_stream(server: &Server, id: GameId, after: Option<u64>) -> anyhow::Result<Response> {
    let request = server.get(&format!("/games/{id}/events")).query(&[("after", after)]);
    Ok(server.send(request.header(header::ACCEPT, "text/event-stream"))?)
}
