//! Serves a released [`Game`] on today's worker. Its blocking code runs on a thread, and sends reports back by channel.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use warren_events::ledger::{Decision, EventPage, EventQuery};
use warren_events::time::Millis;
use warren_events::{BlobId, Flaw, Problem, ProblemKind, Verification, from_value};
use warren_game::Depth;
use warren_host::Purpose;
use warren_messaging::ServiceContext;
use warren_protocol::{GameManifest, GameRecord, Update};
use warren_worker::{Handler, Role, Turn, TurnEnd, WorkerArgs};

use crate::client::convert;
use crate::game::{Answer, Archive, Context, Game, Standing};
use crate::verify::{verify, verify_links};

/// How often a turn's time is compared with its limit.
const TIME_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Serves the game until the node is stopped.
#[deprecated(note = "use `warren_worker::run`")]
pub async fn run<G: Game>(node: ServiceContext, game: G, role: Role, args: &WorkerArgs) {
    let handler = GameHandler { game: Arc::new(game), has_long_turns: role.has_long_turns };
    warren_worker::run_handler(node, Arc::new(handler), role, args).await;
}

struct GameHandler<G> {
    game: Arc<G>,
    has_long_turns: bool,
}

/// A decision in mid-turn, and where to say whether it was recorded.
type Report = (Decision, oneshot::Sender<Result<Millis, Problem>>);

/// Today's archive, for blocking code.
struct BlockingArchive {
    archive: Arc<dyn warren_game::Archive>,
    runtime: Handle,
    /// Only in a long turn.
    reports: Option<mpsc::Sender<Report>>,
    watched_at: AtomicI64,
}

impl Archive for BlockingArchive {
    fn load(&self, id: &BlobId) -> Result<Bytes, Problem> {
        self.runtime.block_on(self.archive.load(id, Purpose::Turn))
    }

    fn store(&self, bytes: Bytes) -> Result<BlobId, Problem> {
        self.runtime.block_on(self.archive.store(bytes))
    }

    fn events(&self, query: EventQuery) -> Result<EventPage, Problem> {
        convert(self.runtime.block_on(self.archive.events(convert(query)?))?)
    }

    fn report(&self, decision: Decision) -> Result<(), Problem> {
        let reports = self.reports.as_ref().ok_or_else(Problem::interrupted)?;
        let (sender, recorded) = oneshot::channel();
        reports.blocking_send((decision, sender)).map_err(|_| Problem::interrupted())?;
        let watched_at = recorded.blocking_recv().map_err(|_| Problem::interrupted())??;
        self.watched_at.store(watched_at, Ordering::Relaxed);
        Ok(())
    }

    fn attended_at(&self) -> Millis {
        self.watched_at.load(Ordering::Relaxed)
    }
}

/// Tells the game's thread to stop when the task that waits for it is dropped.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl<G: Game> GameHandler<G> {
    async fn on_thread<T: Send + 'static>(
        &self,
        context: &warren_game::Context,
        cancel: Arc<AtomicBool>,
        reports: Option<mpsc::Sender<Report>>,
        work: impl FnOnce(&G, &Context) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let _cancel_on_drop = CancelOnDrop(cancel.clone());
        let watched_at = context.watched_at.into();
        let archive =
            BlockingArchive { archive: context.archive.clone(), runtime: Handle::current(), reports, watched_at };
        let (game, game_id) = (self.game.clone(), context.game_id.0);
        let thread = tokio::task::spawn_blocking(move || work(&game, &Context { game_id, cancel, archive: &archive }));
        match thread.await.map_err(|error| error.try_into_panic()) {
            Ok(outcome) => outcome,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            Err(Err(aborted)) => Err(Problem::internal(aborted)),
        }
    }
}

#[async_trait]
impl<G: Game> Handler for GameHandler<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    async fn command(
        &self,
        body: Value,
        game: Option<GameRecord>,
        context: warren_game::Context,
    ) -> Result<Option<Update>, Problem> {
        let decide = |rules: &G, context: &Context| rules.command(from_value(body)?, standing(game)?, context);
        Ok(self.on_thread(&context, Arc::default(), None, decide).await?.map(Update::from))
    }

    async fn turn(&self, turn: &mut Turn, context: warren_game::Context) -> Result<TurnEnd, Problem> {
        let began = Instant::now();
        let state = turn.state().clone();
        let can_move_to_long_queue = self.has_long_turns && !turn.is_long();
        let cancel = Arc::new(AtomicBool::new(false));
        let (sender, mut reports) = mpsc::channel(1);
        let play = |rules: &G, context: &Context| rules.turn(read_state(state)?, context);
        let playing = self.on_thread(&context, cancel.clone(), turn.is_long().then_some(sender), play);
        let mut playing = std::pin::pin!(playing);
        let outcome = loop {
            tokio::select! {
                outcome = &mut playing => break outcome,
                Some((decision, recorded)) = reports.recv() => {
                    let outcome = turn.record(Decision::into(decision), &context.cancel).await;
                    recorded.send(outcome.map(|()| turn.watched_at())).ok();
                }
                () = tokio::time::sleep(TIME_CHECK_INTERVAL) => {}
            }
            turn.check_job_time(began.elapsed())?;
            if can_move_to_long_queue && began.elapsed() >= turn.timing().short_turn {
                cancel.store(true, Ordering::Relaxed);
            }
        };
        match outcome {
            Ok(decision) => Ok(TurnEnd::Played(Box::new(decision.into()))),
            Err(problem) if problem.kind == ProblemKind::Interrupted && can_move_to_long_queue => Ok(TurnEnd::TooSlow),
            Err(problem) => Err(problem),
        }
    }

    async fn query(
        &self,
        body: Value,
        game: Option<GameRecord>,
        context: warren_game::Context,
    ) -> Result<warren_game::Answer, Problem> {
        let answer = |rules: &G, context: &Context| rules.query(from_value(body)?, standing(game)?, context);
        Ok(match self.on_thread(&context, Arc::default(), None, answer).await? {
            Answer::Bytes { media_type, bytes } => {
                warren_game::Answer::Bytes { media_type, pieces: vec![bytes], reservation: None }
            }
            Answer::Stored { media_type, blob } => warren_game::Answer::Stored { media_type, blob },
        })
    }

    /// A released game can check its events, but not its stored state.
    async fn verify(
        &self,
        manifest: &GameManifest,
        depth: Depth,
        context: warren_game::Context,
    ) -> Result<Verification, Problem> {
        let check = move |rules: &G, context: &Context| match depth {
            Depth::Replay | Depth::ReplayAll => verify(rules, context),
            Depth::EventsOnly => verify_links(context),
        };
        let verification = self.on_thread(&context, Arc::default(), None, check).await?;
        let head = manifest.summary.sequence;
        if !verification.valid || verification.events > head {
            return Ok(verification);
        }
        let flaw =
            Flaw { sequence: verification.events, reason: format!("the event is missing: the game is at {head}") };
        Ok(Verification { valid: false, flaw: Some(flaw), ..verification })
    }

    fn prepare_import(&self, manifest: GameManifest) -> Result<GameManifest, Problem> {
        Ok(manifest)
    }
}

fn read_state<State: DeserializeOwned>(state: Value) -> Result<State, Problem> {
    from_value(state).map_err(|cause| Problem::internal(format!("the game's state cannot be read: {cause}")))
}

fn standing<State: DeserializeOwned>(record: Option<GameRecord>) -> Result<Option<Standing<State>>, Problem> {
    let Some(record) = record else { return Ok(None) };
    Ok(Some(Standing { summary: convert(record.summary)?, state: read_state(record.turn.state)? }))
}
