//! A turn: a jump, one paced generation, or a stretch of running flat out.

use std::time::{Duration, Instant};

use warren_api::Decimal;
use warren_events::Problem;
use warren_events::ledger::{Decision, Next, NextTurn};
use warren_events::time::{self, Millis};
use warren_service::Context;

use crate::board::Board;
use crate::happening::Happening;
use crate::state::{JumpUnderWay, State};
use crate::{Life, classic};

/// A paced game that has fallen further behind than this does not rush to make up for it.
const MOST_CATCHING_UP: Millis = 250;
const REPORT_EVERY: Duration = Duration::from_millis(200);
/// Checkpoints, and the copy of the board that each slice makes, take at most one part in this many of the time.
const OVERHEAD_SHARE: u32 = 10;
/// After this a flat-out run goes to the back of the queue, so that endless ones cannot keep others waiting.
const STRETCH: Duration = Duration::from_secs(5);

pub fn play(life: &Life, state: State, context: &Context) -> Result<Decision, Problem> {
    if state.feeding.as_ref().is_some_and(|feeding| !feeding.queued) {
        return classic::feed_queue(life, state, context);
    }
    let began = Instant::now();
    let board = state.board(life, context)?;
    let turn = Turn { life, context, state, board, began };
    match turn.state.jump {
        Some(jump) => turn.jump(jump),
        None if turn.state.interval_ms > 0 => turn.tick(),
        None => turn.run_flat_out(),
    }
}

struct Turn<'a> {
    life: &'a Life,
    context: &'a Context<'a>,
    state: State,
    board: Board,
    began: Instant,
}

impl Turn<'_> {
    fn jump(mut self, jump: JumpUnderWay) -> Result<Decision, Problem> {
        self.board.jump(jump.to.0)?;
        self.state.jump = None;
        self.note_computing(self.began.elapsed())?;
        if jump.finishes {
            self.end(vec![Happening::EndGame(self.board.report())], Next::Finish)
        } else {
            self.end(vec![Happening::Jumped(self.board.report())], Next::Pause { reason: None })
        }
    }

    fn tick(mut self) -> Result<Decision, Problem> {
        let reached = self.board.advance(1)?;
        self.note_computing(self.began.elapsed())?;
        let interval = Duration::from_millis(self.state.interval_ms.into());
        // A time in the future was set by a faster clock than ours.
        let now = time::now();
        self.state.due_at = time::after(self.state.due_at.min(now), interval).max(now - MOST_CATCHING_UP);
        if let Some(feeding) = &mut self.state.feeding {
            // The queue is the default game's audience, and its bound the game's budget. The state goes in at once.
            feeding.queued = false;
            let at_once = NextTurn { due_at: None, ..self.state.turn() };
            return self.end(vec![reached], Next::Turn(at_once));
        }
        match self.reason_to_end(&reached, interval.max(self.began.elapsed())) {
            Some((happenings, next)) => self.end(happenings, next),
            None => {
                self.state.checkpoint(&self.board, self.context)?;
                let next = Next::Turn(self.state.turn());
                self.state.decision(&[reached], Some(self.board.outcome()), next)
            }
        }
    }

    fn run_flat_out(mut self) -> Result<Decision, Problem> {
        // Until one has been timed, a checkpoint is taken to cost what loading the last one did.
        let mut checkpoint_cost = self.began.elapsed();
        let stretch = STRETCH.max(2 * OVERHEAD_SHARE * checkpoint_cost);
        let (mut reported, mut checkpointed) = (Instant::now(), Instant::now());
        let mut slices = Slices::default();
        loop {
            let slice_began = Instant::now();
            let reached = self.board.advance(slices.generations)?;
            let took = slice_began.elapsed();
            slices.adapt(took);
            self.note_computing(took)?;
            if let Some((happenings, next)) = self.reason_to_end(&reached, took) {
                return self.end(happenings, next);
            }
            if self.began.elapsed() > stretch {
                let again = NextTurn { long: true, ..self.state.turn() };
                return self.end(vec![reached], Next::Turn(again));
            }
            if reported.elapsed() < REPORT_EVERY {
                continue;
            }
            self.state.generation = Decimal(self.board.generation());
            if checkpointed.elapsed() > OVERHEAD_SHARE * checkpoint_cost {
                let saving = Instant::now();
                self.state.checkpoint(&self.board, self.context)?;
                (checkpoint_cost, checkpointed) = (saving.elapsed(), Instant::now());
            }
            self.context.archive.report(self.state.decision(
                &[reached],
                Some(self.board.outcome()),
                Next::Continue,
            )?)?;
            reported = Instant::now();
        }
    }

    /// A landmark comes before any edit at its generation, so a turn that has not moved makes none.
    fn note_computing(&mut self, took: Duration) -> Result<(), Problem> {
        let has_moved = self.board.generation() > self.state.generation.0;
        if has_moved { self.state.history.note(took, self.board.pattern(), self.context) } else { Ok(()) }
    }

    fn reason_to_end(&mut self, reached: &Happening, played: Duration) -> Option<(Vec<Happening>, Next)> {
        if self.board.has_ended() {
            return Some((vec![reached.clone()], Next::Finish));
        }
        let budget = self.life.unwatched_seconds;
        if self.state.unwatched.add(played, self.context.archive.attended_at()).as_secs() < budget.into() {
            return None;
        }
        let reason = Some(format!("it has played for {budget} s with nobody watching (WARREN_UNWATCHED_SECONDS)"));
        let stop = Happening::Stop { generation: Decimal(self.board.generation()), reason: reason.clone() };
        Some((vec![reached.clone(), stop], Next::Pause { reason }))
    }

    fn end(&mut self, happenings: Vec<Happening>, next: Next) -> Result<Decision, Problem> {
        self.state.checkpoint(&self.board, self.context)?;
        self.state.decision(&happenings, Some(self.board.outcome()), next)
    }
}

/// Finds how many generations to run between looks at the clock.
struct Slices {
    generations: u64,
    /// The shortest slice so far, which is mostly overhead.
    shortest: Duration,
}

impl Default for Slices {
    fn default() -> Self {
        Self { generations: 1, shortest: Duration::MAX }
    }
}

impl Slices {
    fn adapt(&mut self, took: Duration) {
        self.shortest = self.shortest.min(took);
        let wanted = (REPORT_EVERY / 2).max(OVERHEAD_SHARE * self.shortest);
        let factor = wanted.div_duration_f64(took).clamp(0.25, 8.0);
        self.generations = ((self.generations as f64 * factor) as u64).max(1);
    }
}
