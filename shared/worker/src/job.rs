//! Runs a job slice by slice. Between slices it reports, saves checkpoints, and makes way for other games.
//!
//! A job starts in the short queue, where most finish at once. If it does not, it starts again in the long queue. There
//! it keeps its slot for as long as nobody else wants one, and otherwise goes to the back of the queue every few seconds.

use std::time::Duration;

use tokio::time::Instant;
use warren_game::{Context, Decision, Game, GameError, Job, Model, Slice};
use warren_host::Lane;
use warren_protocol::{Next, Update};

use crate::Turn;
use crate::slice_size::SliceSize;

/// Setting a job up and putting it away take at most one part in this many of a turn.
const CHANGEOVER_SHARE: u32 = 10;
/// RabbitMQ closes a channel that holds a message for 30 minutes, so a job ends its turn after this even if none waits.
const LONGEST_TURN: Duration = Duration::from_secs(10 * 60);

/// A job, and what the worker has learnt about it.
pub(crate) struct RunningJob<J> {
    pub job: J,
    slice_size: SliceSize,
    /// What the last checkpoint took. Before the first, it is taken to cost what setting up the job did.
    checkpoint_time: Duration,
    has_saved: bool,
    /// True in the job's first turn in this process, when its engine's caches are empty.
    is_cold: bool,
}

pub(crate) enum JobEnd {
    Finished(Update),
    /// The update queues the job's next turn.
    MadeWay(Update),
    TooSlow,
}

impl<J> RunningJob<J> {
    pub fn new(job: J, setup_time: Duration, turn: &Turn) -> Self {
        let slice_size = SliceSize::new(turn.timing().short_turn / 2);
        Self { job, slice_size, checkpoint_time: setup_time, has_saved: false, is_cold: true }
    }

    /// `game` is kept up to date with what the job records. `began` is when the turn began.
    pub async fn run<M: Model>(
        &mut self,
        game: &mut Game<M>,
        turn: &mut Turn,
        mut context: Context,
        began: Instant,
    ) -> Result<JobEnd, GameError>
    where
        J: Job<M>,
    {
        context.lane = if turn.is_long() { Lane::LongJob } else { Lane::NewJob };
        let timing = turn.timing();
        let earlier_turns = Duration::from_millis(turn.header.job_ms);
        let shortest_turn = self.shortest_turn(earlier_turns, timing.renewal);
        self.is_cold = false;
        let mut reported_at = Instant::now();
        let mut saved_at = Instant::now();
        loop {
            let slice = self.advance(game, &context).await?;
            if slice == Slice::Finished {
                return Ok(JobEnd::Finished(self.checkpoint(game, &context).await?));
            }
            if !turn.is_long() {
                if began.elapsed() >= timing.short_turn || slice == Slice::MustReport {
                    return Ok(JobEnd::TooSlow);
                }
                continue;
            }
            let mut job_time = Duration::ZERO;
            if self.job.has_time_limit() {
                job_time = earlier_turns + began.elapsed();
                turn.check_job_time(job_time)?;
            }
            if slice != Slice::MustReport && reported_at.elapsed() < 2 * timing.short_turn {
                continue;
            }

            let can_save = slice != Slice::NothingToSave;
            let has_had_its_time = began.elapsed() >= shortest_turn.max(CHANGEOVER_SHARE * self.checkpoint_time);
            // A job that leaves with nothing saved might start from the beginning in every turn, and never finish.
            let leaves_a_checkpoint = can_save || self.has_saved;
            let can_leave = has_had_its_time && leaves_a_checkpoint;
            let makes_way = can_leave && (self.job.holds_up_others() || turn.others_are_waiting().await);
            if makes_way || began.elapsed() >= LONGEST_TURN {
                let mut update = self.checkpoint(game, &context).await?;
                if let Next::Turn(next) = &mut update.next {
                    next.long = true;
                    next.job_ms = job_time.as_millis() as u64;
                }
                return Ok(JobEnd::MadeWay(update));
            }
            if can_save && saved_at.elapsed() >= J::CHECKPOINT_SHARE * self.checkpoint_time {
                let saving_began = Instant::now();
                turn.record(self.checkpoint(game, &context).await?, &context.cancel).await?;
                // A checkpoint that had to wait for the ledger must not put off the next ones for minutes.
                self.checkpoint_time = saving_began.elapsed().min(2 * self.checkpoint_time + timing.short_turn);
                saved_at = Instant::now();
            } else if let Some(report) = self.job.report(game) {
                turn.record(apply(game, report)?, &context.cancel).await?;
            }
            context.watched_at = turn.watched_at();
            reported_at = Instant::now();
        }
    }

    /// How long the job keeps its slot even if others are waiting. A job that resumes from a checkpoint, with empty
    /// caches, gets longer, so that it is not for ever warming up.
    fn shortest_turn(&self, earlier_turns: Duration, renewal: Duration) -> Duration {
        if self.is_cold { (earlier_turns / 4).clamp(2 * renewal, 8 * renewal) } else { 2 * renewal }
    }

    async fn advance<M: Model>(&mut self, game: &Game<M>, context: &Context) -> Result<Slice, GameError>
    where
        J: Job<M>,
    {
        let began = Instant::now();
        let slice = self.job.advance(game, self.slice_size.effort(), context).await?;
        self.slice_size.adapt(began.elapsed());
        context.cancel.check()?;
        Ok(slice)
    }

    async fn checkpoint<M: Model>(&mut self, game: &mut Game<M>, context: &Context) -> Result<Update, GameError>
    where
        J: Job<M>,
    {
        let decision = self.job.checkpoint(game, context).await?;
        self.has_saved = true;
        apply(game, decision)
    }
}

fn apply<M: Model>(game: &mut Game<M>, decision: Decision<M>) -> Result<Update, GameError> {
    let (after, update) = Game::apply(Some(game), decision)?;
    *game = after;
    Ok(update)
}
