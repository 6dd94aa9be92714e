//! Follows the default game, and puts each of its generations in the queue.

use std::pin::pin;
use std::time::Duration;

use bytes::Bytes;
use futures::StreamExt;
use tokio::sync::Mutex;
use tracing::warn;
use warren_api::Decimal;
use warren_api::life::{BoardRequest, GAME, LifeQuery};
use warren_events::{Problem, ProblemKind, Status};
use warren_host::{Cancel, Lane};
use warren_life::{GameState, Limits, Options, Outcome, Pattern};
use warren_messaging::{Client, topology};
use warren_protocol::{Action, GiveBackReason, Query, Question, Ticket};

use super::cursor::{Position, Tag};
use super::default_game::GAME_ID;
use super::queue;
use crate::error::problem;

const BOARD_TIMEOUT: Duration = Duration::from_secs(10);
const FULL_QUEUE_WAIT: Duration = Duration::from_secs(1);
/// How long a request waits for the queue to catch up. States that people post must not depend on the ledger.
const CATCH_UP_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Feeder {
    client: Client,
    /// Two feeds at once would do no harm, but would put every generation in twice.
    one_at_a_time: Mutex<()>,
}

#[derive(PartialEq)]
enum Fed {
    Everything,
    QueueIsFull,
}

impl Feeder {
    pub fn new(client: Client) -> Self {
        Self { client, one_at_a_time: Mutex::new(()) }
    }

    /// Feeds after each event of the default game, until the service stops.
    pub async fn follow(&self) {
        let mut events = pin!(self.client.context().deliveries(&topology::default_game_events(GAME_ID), 1));
        while let Some(event) = events.next().await {
            // If we die before feeding, the next event or request makes up for it.
            event.ack().await;
            self.feed_until_done().await;
        }
    }

    /// For a request, which should find in the queue every generation that the game has reached.
    pub async fn catch_up(&self) {
        let catch_up = async {
            if self.client.find_game(GAME_ID).await?.is_some() {
                self.feed().await?;
            }
            Ok::<_, Problem>(())
        };
        // What is not fed now is fed later.
        tokio::time::timeout(CATCH_UP_TIMEOUT, catch_up).await.ok();
    }

    /// While the queue is full, holds the game, so that it does not run ahead.
    async fn feed_until_done(&self) {
        let context = self.client.context();
        let mut hold = None;
        loop {
            match self.feed().await {
                Ok(Fed::Everything) => break,
                Ok(Fed::QueueIsFull) => {
                    let lease = *hold.get_or_insert_with(|| Ticket(context.host.random.uuid()));
                    self.client.change(GAME_ID, Action::Hold { lease }).await.ok();
                    tokio::time::sleep(FULL_QUEUE_WAIT).await;
                }
                Err(problem) if problem.is_retryable() => tokio::time::sleep(context.timing.retry).await,
                Err(problem) => {
                    warn!(%problem, "cannot put the default game's generations in the queue");
                    break;
                }
            }
        }
        if let Some(ticket) = hold {
            // If this is lost, the hold runs out by itself.
            self.client.post(GAME_ID, Action::GiveBack { ticket, reason: GiveBackReason::NotPlayed }).await.ok();
        }
    }

    async fn feed(&self) -> Result<Fed, Problem> {
        let _one_at_a_time = self.one_at_a_time.lock().await;
        // The position is read first. If a reset comes in between, what we feed then has the old epoch, and is dropped.
        let position = Position::read(&self.client).await?;
        let Some(record) = self.client.find_game(GAME_ID).await? else { return Ok(Fed::Everything) };
        let latest: u64 = record.summary.result_as::<Outcome>()?.generation.parse().map_err(Problem::internal)?;
        if latest == 0 && record.summary.status != Status::Running {
            // It has not been started since its reset.
            return Ok(Fed::Everything);
        }
        if position.next > latest.saturating_add(1) {
            // The game has gone back, so it was reset. That reset was cut short before it had started its epoch.
            Position::start_new_epoch(&self.client).await?;
            return Err(Problem::unavailable("the default game has been reset"));
        }

        if position.next > latest {
            return Ok(Fed::Everything);
        }
        self.feed_from(&position, latest).await
    }

    /// Asks for one board and computes the rest, since a past board costs the service far more than a step does.
    async fn feed_from(&self, position: &Position, latest: u64) -> Result<Fed, Problem> {
        let context = self.client.context();
        let mut pattern = self.board_at(position.next).await?;
        let mut next = position.next;
        let mut fed = Fed::Everything;
        while next <= latest && fed == Fed::Everything {
            let work = || state_at(&mut pattern, next);
            let state = context.host.threads.compute(Lane::Turn, &Cancel::default(), work).await?;
            match queue::put(context, state, Some(Tag { epoch: position.epoch, generation: next })).await {
                Ok(()) => next += 1,
                Err(problem) if problem.kind == ProblemKind::Overloaded => fed = Fed::QueueIsFull,
                Err(problem) => return Err(problem),
            }
        }
        if next > position.next {
            let move_on = |current: &mut Position| {
                if current.epoch == position.epoch {
                    current.next = current.next.max(next);
                }
            };
            Position::update(&self.client, move_on).await?;
        }
        Ok(fed)
    }

    async fn board_at(&self, generation: u64) -> Result<Pattern, Problem> {
        let host = &self.client.context().host;
        let mut request = BoardRequest::default();
        request.generation = Some(Decimal(generation.into()));
        let question = Question::Ask { game_id: Some(GAME_ID), body: LifeQuery::Board(request) };
        let query = Query { deadline: host.clock.after(BOARD_TIMEOUT), question };
        let (_, rle) = self.client.query(GAME, &query).collect(&host.memory).await?;
        warren_life::read(&rle[..], None, &Limits::default()).map_err(problem)
    }
}

/// Advances `pattern` to `generation`, and gives it as a classic game state.
fn state_at(pattern: &mut Pattern, generation: u64) -> Result<Bytes, Problem> {
    let generations = u128::from(generation).saturating_sub(pattern.generation);
    let one_thread = Options { threads: 1, ..Options::default() };
    *pattern = warren_life::jump(pattern, generations, &one_thread, &mut |_| ()).map_err(problem)?;
    let state = GameState::of(pattern, &Limits::default()).map_err(problem)?;
    Ok(serde_json::to_vec(&state).map_err(Problem::internal)?.into())
}
