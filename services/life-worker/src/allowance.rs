//! The memory that one piece of work on a board has reserved.
//!
//! Nobody knows beforehand how far a pattern will grow. So work starts with a modest allowance, and is started again
//! with a larger one if it outgrows that, up to `WARREN_LIFE_MEMORY_MB` or the process's budget.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use warren_events::Problem;
use warren_game::{Context, GameError};
use warren_host::{Cancel, Lane, MIB, Reservation};
use warren_life::{Automaton, Error, Limits, Options, ReadOptions};

use crate::error::problem;
use crate::model::Life;

const SMALLEST_LIMIT: u64 = 2 * MIB;
/// The first allowance lets a board grow to this many times its size.
const GROWTH: u64 = 4;
/// [`Room::Generous`] takes one part in this many of the free memory, for a long job or for a request.
const JOB_SHARE: u64 = 4;
const REQUEST_SHARE: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    Modest,
    /// For work that may use HashLife, which slows down when it is short of memory and does not ask for more.
    Generous,
}

pub struct Allowance {
    pub limits: Limits,
    threads: usize,
    cancel: Cancel,
    when_outgrown: WhenOutgrown,
    _reservation: Reservation,
}

enum WhenOutgrown {
    TryAgain,
    /// The rule crate's own error names the limit.
    PastLifeLimit,
    PastBudget(Problem),
}

impl Room {
    /// A job that is short of memory in the short queue proves slow, and so moves to the long one.
    pub fn for_turn(context: &Context) -> Self {
        if context.lane == Lane::LongJob { Self::Generous } else { Self::Modest }
    }
}

impl Allowance {
    /// Reserves the limit twice, for the board and the engine, and `board_bytes` twice, for the snapshots in and out.
    pub async fn reserve(life: &Life, board_bytes: u64, room: Room, context: &Context) -> Result<Self, Problem> {
        let memory = &context.host.memory;
        let board_bytes = board_bytes.min(life.limits.memory_bytes);
        let budget_limit = (memory.largest_reservation() / 2).saturating_sub(board_bytes);
        if budget_limit < board_bytes {
            return Err(memory.past_limit());
        }
        let share = if context.lane == Lane::LongJob { JOB_SHARE } else { REQUEST_SHARE };
        let generous = if room == Room::Generous { memory.free_bytes() / share } else { 0 };
        let estimate = (GROWTH * board_bytes).max(SMALLEST_LIMIT).max(generous);
        let wanted = estimate.saturating_mul(context.memory_factor);

        let limit = wanted.min(budget_limit).min(life.limits.memory_bytes);
        let when_outgrown = if limit == life.limits.memory_bytes {
            WhenOutgrown::PastLifeLimit
        } else if limit == budget_limit {
            WhenOutgrown::PastBudget(memory.past_limit())
        } else {
            WhenOutgrown::TryAgain
        };
        Ok(Self {
            limits: Limits { memory_bytes: limit, ..life.limits },
            threads: life.threads,
            cancel: context.cancel.clone(),
            when_outgrown,
            _reservation: context.reserve(2 * (limit + board_bytes)).await?,
        })
    }

    pub fn cancel_flag(&self) -> &Arc<AtomicBool> {
        self.cancel.flag()
    }

    pub fn engine_options(&self) -> Options {
        Options { threads: self.threads, memory_bytes: self.limits.memory_bytes, cancel: self.cancel_flag().clone() }
    }

    /// `rule` replaces the file's own.
    pub fn read_options(&self, rule: Option<Automaton>) -> ReadOptions<'_> {
        let mut options = ReadOptions::new(self.limits);
        options.rule = rule;
        options.cancel = self.cancel_flag();
        options
    }

    /// What an error of the rule crate means for work that has this allowance.
    pub fn explain(&self, error: impl Into<Error>) -> GameError {
        let error = error.into();
        match &self.when_outgrown {
            WhenOutgrown::TryAgain if error.is_memory_limit() => GameError::NeedsMoreMemory,
            WhenOutgrown::PastBudget(refusal) if error.is_memory_limit() => refusal.clone().into(),
            _ if matches!(error, Error::Cancelled) => self.cancel.problem().into(),
            _ => problem(error).into(),
        }
    }
}
