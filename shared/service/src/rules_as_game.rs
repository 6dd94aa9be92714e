//! Makes any of today's [`Rules`] a released [`Game`], as `Life`, `Aliens` and `Three` were.

use std::pin::pin;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use futures::future::{Either, select};
use serde_json::Value;
use warren_api::GameApi;
use warren_events::ledger::{Decision, Next, NextTurn};
use warren_events::{BlobId, GameEvent, Problem, time};
use warren_game::{Depth, GameError, Job, Replay, Rules, Slice, TurnStart};
use warren_host::{Cancel, Host, Purpose};
use warren_protocol::{Due, EventPage, EventQuery, GameId, Update};

use crate::client::convert;
use crate::game::{Answer, Archive, Context, Game, Standing};

/// A released game cannot be started again with more memory, so it gets all that its own limits allow.
const MEMORY_FACTOR: u64 = 1 << 20;
/// A job's slices double until they reach this effort.
const MOST_EFFORT: u64 = 1 << 12;

impl<R: Rules> Game for R {
    const NAME: &'static str = R::Api::INFO.name;
    type State = Value;
    type Command = <R::Api as GameApi>::Command;
    type Query = <R::Api as GameApi>::Query;
    type Replay = Option<<R as Rules>::Replay>;

    fn command(
        &self,
        command: Self::Command,
        game: Option<Standing<Value>>,
        context: &Context,
    ) -> Result<Option<Decision>, Problem> {
        let game = read::<R>(game)?;
        let decision = block_on(context, async |context| self.decide(command, game.as_ref(), context).await)?;
        decision.map(|decision| released_decision(warren_game::Game::apply(game.as_ref(), decision)?.1)).transpose()
    }

    /// A job gets one turn for each checkpoint.
    fn turn(&self, state: Value, context: &Context) -> Result<Decision, Problem> {
        let game = warren_game::Game::<R>::read_running(&state, 0)
            .ok_or_else(|| Problem::bad_input("this state can be played only by `warren_worker::run`"))?;
        let decision = block_on(context, async |context| {
            let mut job = match self.start_turn(&game, context).await? {
                TurnStart::Done(decision) => return Ok(decision),
                TurnStart::Job(job) => job,
            };
            let mut effort = 1;
            loop {
                match job.advance(&game, effort, context).await? {
                    Slice::Advanced if effort < MOST_EFFORT => effort *= 2,
                    Slice::NothingToSave => context.cancel.check()?,
                    _ => return job.checkpoint(&game, context).await,
                }
            }
        })?;
        released_decision(warren_game::Game::apply(Some(&game), decision)?.1)
    }

    fn query(&self, query: Self::Query, game: Option<Standing<Value>>, context: &Context) -> Result<Answer, Problem> {
        let game = read::<R>(game)?;
        Ok(match block_on(context, async |context| self.answer(query, game.as_ref(), context).await)? {
            warren_game::Answer::Bytes { media_type, pieces, .. } => Answer::new(media_type, pieces.concat()),
            warren_game::Answer::Stored { media_type, blob } => Answer::Stored { media_type, blob },
        })
    }

    fn replay(&self, so_far: &mut <Self as Game>::Replay, event: &GameEvent, context: &Context) -> Result<(), Problem> {
        let event = event.body()?;
        block_on(context, async |context| match so_far {
            Some(replay) => replay.check_event(&event),
            None => {
                *so_far = Some(self.start_replay(&event, None, Depth::Replay, context).await?);
                Ok(())
            }
        })
    }
}

fn read<R: Rules>(game: Option<Standing<Value>>) -> Result<Option<warren_game::Game<R>>, Problem> {
    game.map(|game| warren_game::Game::read(&game.state, &convert(game.summary)?)).transpose()
}

fn released_decision(update: Update) -> Result<Decision, Problem> {
    let next = match update.next {
        warren_protocol::Next::Turn(turn) => {
            let due_at = turn
                .due
                .map(|(Due::In(ms) | Due::AfterPrevious(ms) | Due::AsBeforeWithin(ms))| time::now() + i64::from(ms));
            Next::Turn(NextTurn { service: turn.service, long: turn.long, due_at })
        }
        other => convert(other)?,
    };
    let Update { events, state, settings, result, keep, release, .. } = update;
    Ok(Decision { events, state, settings, result, next, keep, release })
}

type ArchiveCall = Box<dyn FnOnce(&dyn Archive) + Send>;

/// Today's archive must be shareable between threads, and a released one need not be. So calls go to it by channel.
struct ArchiveByChannel(mpsc::UnboundedSender<ArchiveCall>);

impl ArchiveByChannel {
    async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&dyn Archive) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (sender, outcome) = oneshot::channel();
        self.0.unbounded_send(Box::new(move |archive| drop(sender.send(call(archive))))).ok();
        outcome.await.map_err(Problem::internal)?
    }
}

#[async_trait]
impl warren_game::Archive for ArchiveByChannel {
    async fn load(&self, id: &BlobId, _: Purpose) -> Result<Bytes, Problem> {
        let id = id.clone();
        self.call(move |archive| archive.load(&id)).await
    }

    async fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.call(move |archive| archive.store(bytes)).await
    }

    async fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        convert(self.call(move |archive| archive.events(convert(query)?)).await?)
    }
}

/// Runs today's async code on this thread, and serves its calls to the released archive meanwhile.
fn block_on<T>(
    released: &Context,
    work: impl AsyncFnOnce(&warren_game::Context) -> Result<T, GameError>,
) -> Result<T, Problem> {
    let (sender, mut calls) = mpsc::unbounded();
    let context = warren_game::Context {
        cancel: Cancel::from_flag(released.cancel.clone()),
        memory_factor: MEMORY_FACTOR,
        watched_at: released.archive.attended_at(),
        ..warren_game::Context::new(GameId(released.game_id), Host::offline(), Arc::new(ArchiveByChannel(sender)))
    };
    let mut work = pin!(work(&context));
    loop {
        match futures::executor::block_on(select(work.as_mut(), calls.next())) {
            Either::Left((Ok(value), _)) => return Ok(value),
            Either::Left((Err(GameError::Problem(problem)), _)) => return Err(problem),
            Either::Left((Err(GameError::NeedsMoreMemory), _)) => return Err(context.host.memory.past_limit()),
            Either::Right((call, _)) => call.expect("the context holds the sender")(released.archive),
        }
    }
}
