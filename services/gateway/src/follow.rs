//! A game's events as they happen, each once and in order, whatever the live feed loses or repeats.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures::{Stream, StreamExt, stream};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::OwnedSemaphorePermit;
use warren_events::{END_GAME, FAIL, Problem, ProblemKind, Status};
use warren_protocol::{EventPage, EventQuery, GameId};

use crate::feed::{Listener, POLL_INTERVAL};
use crate::gateway::Gateway;
use crate::waiting::WatchReporter;

/// Every viewer may hold one page.
const PAGE_EVENTS: u32 = 250;

pub struct Follow {
    pub game_id: GameId,
    /// The first sequence wanted.
    pub from: u64,
    /// Stay open when the game has ended, since it may be started again.
    pub past_the_end: bool,
}

pub struct FollowedEvent {
    pub sequence: u64,
    /// On one line.
    pub json: Box<RawValue>,
}

/// Where a viewer's next event comes from, once it has had those that were read.
#[derive(PartialEq)]
enum Source {
    Ledger,
    LiveFeed,
    Ended,
}

struct Viewer {
    gateway: Arc<Gateway>,
    game_id: GameId,
    past_the_end: bool,
    /// The sequence after the last one that has been put in `unsent`.
    next_sequence: u64,
    unsent: VecDeque<FollowedEvent>,
    source: Source,
    listener: Listener,
    watch: WatchReporter,
    _permit: OwnedSemaphorePermit,
}

/// `None` if the game has ended and there is nothing to send. Later outages only delay the stream.
pub async fn follow(
    gateway: Arc<Gateway>,
    Follow { game_id, from, past_the_end }: Follow,
) -> Result<Option<impl Stream<Item = FollowedEvent>>, Problem> {
    let too_many = |_| Problem::overloaded("as many event streams are open as the limit allows (WARREN_MAX_VIEWERS)");
    let permit = gateway.viewers.clone().try_acquire_owned().map_err(too_many)?;
    let stop = gateway.context().stop.clone().cancelled_owned();
    let mut viewer = Viewer {
        game_id,
        past_the_end,
        next_sequence: from,
        unsent: VecDeque::new(),
        source: Source::Ledger,
        // Listen before reading the ledger, so that an event that is recorded in between is not missed.
        listener: gateway.events.listen(game_id).await,
        watch: WatchReporter::new(game_id),
        gateway,
        _permit: permit,
    };
    viewer.read_ledger().await?;
    if viewer.unsent.is_empty() && viewer.source == Source::Ended {
        return Ok(None);
    }
    let events = stream::unfold(viewer, async |mut viewer| Some((viewer.next().await?, viewer)));
    Ok(Some(events.take_until(stop)))
}

pub fn as_sse(events: impl Stream<Item = FollowedEvent> + Send + 'static) -> Response {
    let frame = |event: FollowedEvent| Event::default().id(event.sequence.to_string()).data(event.json.get());
    Sse::new(events.map(frame).map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default()).into_response()
}

impl Viewer {
    async fn next(&mut self) -> Option<FollowedEvent> {
        while self.unsent.is_empty() {
            match self.source {
                Source::Ended => return None,
                Source::LiveFeed => self.read_live_feed().await,
                Source::Ledger => match self.read_ledger().await {
                    Ok(()) => {}
                    Err(problem) if problem.kind == ProblemKind::NotFound => return None,
                    Err(_) => self.source = Source::LiveFeed,
                },
            }
        }
        self.unsent.pop_front()
    }

    async fn read_ledger(&mut self) -> Result<(), Problem> {
        let query = EventQuery::new(self.game_id, self.next_sequence, PAGE_EVENTS);
        let EventPage { events, next, status } = self.gateway.client.events(query).await?;
        for json in events {
            self.push(json);
        }
        let has_ended = matches!(status, Status::Finished | Status::Failed);
        self.source = match next {
            Some(_) => Source::Ledger,
            None if has_ended && !self.past_the_end => Source::Ended,
            None => Source::LiveFeed,
        };
        if status == Status::Running {
            self.watch.report_if_due(&self.gateway.client).await;
        }
        Ok(())
    }

    /// Takes the next event from the feed if it is there. Anything else is a reason to read the ledger: a gap, an
    /// ending, and silence too, since a lost last event leaves no gap to see.
    async fn read_live_feed(&mut self) {
        let message = tokio::time::timeout(POLL_INTERVAL, self.listener.next()).await.ok().flatten();
        let message = message.filter(|message| ![END_GAME, FAIL].contains(&message.kind.as_str()));
        let event = message.and_then(|message| serde_json::from_slice::<Box<RawValue>>(&message.body).ok());
        match event.and_then(|json| Some((sequence_of(&json)?, json))) {
            Some((sequence, _)) if sequence < self.next_sequence => {}
            Some((sequence, json)) if sequence == self.next_sequence && !json.get().contains(['\n', '\r']) => {
                self.push(json);
                self.watch.report_if_due(&self.gateway.client).await;
            }
            _ => self.source = Source::Ledger,
        }
    }

    fn push(&mut self, json: Box<RawValue>) {
        // A damaged event may have any sequence or none, and the stream must still move on.
        let sequence = sequence_of(&json).unwrap_or(0).max(self.next_sequence);
        self.next_sequence = sequence.saturating_add(1);
        self.unsent.push_back(FollowedEvent { sequence, json });
    }
}

fn sequence_of(event: &RawValue) -> Option<u64> {
    #[derive(Deserialize)]
    struct Numbered {
        sequence: u64,
    }
    serde_json::from_str::<Numbered>(event.get()).ok().map(|event| event.sequence)
}
