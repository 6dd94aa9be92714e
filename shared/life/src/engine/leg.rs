//! One leg of a jump, computed with whichever engine is cheapest at the time.
//!
//! Near an edge, only a stepper will do. In open space, the engines take turns. A *spell* is a stretch of work by the
//! stepper, and a *trial* is the work that HashLife may do before it is judged. HashLife then goes on for as long as it is
//! the cheaper. `costs.rs` has the reckoning.

use super::costs::{self, TileOutlook};
use super::error::EngineError;
use super::hashing::Hashing;
use super::resources::Resources;
use super::stepper::{Method, Stepper};
use crate::rules::Automaton;
use crate::states::CellStates;
use crate::universe::Universe;

/// A spell or a trial that does not end.
const ENDLESS: u64 = u64::MAX;

/// After HashLife has lost, the stepper works this many times as long as the stride that lost. That makes up for the next
/// trial, should it fail too.
const SPELL_AFTER_LOSS: u64 = 8;

/// The same after a first stride that did not fit in memory.
const SPELL_AFTER_OVERFLOW: u64 = 4;

/// Whether HashLife's strides may go on doubling.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strides {
    Unlimited,
    /// The board can be saved only between strides. So that little is lost in a crash, a stride that is a large part
    /// of the work is not doubled unless doubling has been paying off.
    Limited,
}

pub(super) struct Leg {
    rule: Automaton,
    first_generation: u128,
    resources: Resources,
    length: u128,
    done: u128,
    engine: Engine,
    /// Absent near an edge, where there is no HashLife.
    strides: Option<Strides>,
    stepper_effort: u64,
    /// The HashLife that finished the leg, for [`Leg::extend`].
    finished_by: Option<Box<Hashing>>,
}

enum Engine {
    /// At the start and at the end.
    Idle(CellStates),
    /// With the `stepper_effort` at which its spell ends.
    Stepper(Stepper, u64),
    /// With the board that it began with, until the first stride has shown that it fits in memory.
    HashLife(Box<Hashing>, Option<Universe>),
}

impl Leg {
    pub fn near_edges(start: Universe, length: u128, resources: &Resources) -> Self {
        Self {
            rule: start.rule,
            first_generation: start.generation,
            resources: resources.clone(),
            length,
            done: 0,
            engine: Engine::Idle(start.cells),
            strides: None,
            stepper_effort: 0,
            finished_by: None,
        }
    }

    /// No live cell may be able to reach an edge in `length` generations.
    pub fn in_open_space(start: Universe, length: u128, resources: &Resources, strides: Strides) -> Self {
        Self { strides: Some(strides), ..Self::near_edges(start, length, resources) }
    }

    /// Makes a leg on the unbounded plane longer.
    pub fn extend(&mut self, generations: u128) {
        self.length += generations;
        if let Engine::Idle(cells) = &self.engine
            && let Some(hashing) = self.finished_by.take_if(|_| generations > 0)
        {
            let generation = self.first_generation + self.done;
            let board = Universe { rule: self.rule.clone(), generation, cells: cells.clone() };
            self.engine = Engine::HashLife(hashing, Some(board));
        }
    }

    pub fn rule(&self) -> &Automaton {
        &self.rule
    }

    pub fn length(&self) -> u128 {
        self.length
    }

    pub fn done(&self) -> u128 {
        self.done
    }

    pub fn is_finished(&self) -> bool {
        self.done == self.length && matches!(self.engine, Engine::Idle(_))
    }

    /// The board after [`done`](Self::done) generations.
    pub fn board(&self) -> Result<Universe, EngineError> {
        match &self.engine {
            Engine::Idle(cells) => Ok(self.board_of(cells.clone())),
            Engine::Stepper(stepper, _) => Ok(self.board_of(stepper.cells()?)),
            Engine::HashLife(hashing, _) => hashing.life.board(),
        }
    }

    fn board_of(&self, cells: CellStates) -> Universe {
        Universe { rule: self.rule.clone(), generation: self.first_generation + self.done, cells }
    }

    /// Does the next small piece of work, and gives the effort that it took.
    pub fn step(&mut self, most_effort: u64) -> Result<u64, EngineError> {
        let (engine, effort) = match std::mem::replace(&mut self.engine, Engine::Idle(CellStates::default())) {
            Engine::Idle(cells) => (self.start(self.board_of(cells))?, 1),
            Engine::Stepper(stepper, spell_end) => self.pass(stepper, spell_end)?,
            Engine::HashLife(hashing, first_board) => self.stride(hashing, first_board, most_effort)?,
        };
        self.engine = engine;
        Ok(effort)
    }

    fn left(&self) -> u128 {
        self.length - self.done
    }

    fn start(&self, board: Universe) -> Result<Engine, EngineError> {
        if self.strides.is_none() {
            return Ok(Engine::Stepper(self.new_stepper(&board)?, ENDLESS));
        }
        match TileOutlook::guessed(&board, self.left()).hashlife_trial(&board) {
            Some(trial) => self.try_hashlife(board, trial),
            None => self.try_stepper(&board, 0),
        }
    }

    fn new_stepper(&self, board: &Universe) -> Result<Stepper, EngineError> {
        Stepper::new(board, Method::suiting(board), &self.resources)
    }

    /// Starts a spell of at least `least_effort`.
    fn try_stepper(&self, board: &Universe, least_effort: u64) -> Result<Engine, EngineError> {
        match self.new_stepper(board) {
            Err(EngineError::Memory { .. }) => self.keep_to_hashlife(board),
            stepper => Ok(Engine::Stepper(stepper?, self.spell_end(board, least_effort))),
        }
    }

    fn spell_end(&self, board: &Universe, least_effort: u64) -> u64 {
        let spell = costs::tile_spell(board.cells.tile_count(), self.stepper_effort).max(least_effort);
        self.stepper_effort.saturating_add(spell)
    }

    fn try_hashlife(&self, board: Universe, trial: u64) -> Result<Engine, EngineError> {
        match Hashing::new(&board, trial, &self.resources) {
            Err(EngineError::Memory { .. }) => self.try_stepper(&board, 0),
            hashing => Ok(Engine::HashLife(hashing?.into(), Some(board))),
        }
    }

    /// For a board that has outgrown the stepper's memory. HashLife stores equal parts only once.
    fn keep_to_hashlife(&self, board: &Universe) -> Result<Engine, EngineError> {
        Ok(Engine::HashLife(Hashing::new(board, ENDLESS, &self.resources)?.into(), None))
    }

    fn pass(&mut self, mut stepper: Stepper, spell_end: u64) -> Result<(Engine, u64), EngineError> {
        let generations = match stepper.pass(self.left().try_into().unwrap_or(u64::MAX)) {
            Err(EngineError::Memory { .. }) if self.strides.is_some() => {
                return Ok((self.keep_to_hashlife(&self.board_of(stepper.into_cells()?))?, 1));
            }
            generations => generations?,
        };
        let effort = generations * stepper.effort_per_generation();
        self.done += u128::from(generations);
        self.stepper_effort += effort;
        let engine = match self.left() {
            0 => Engine::Idle(stepper.into_cells()?),
            _ if self.stepper_effort >= spell_end => self.end_spell(stepper)?,
            _ => Engine::Stepper(stepper, spell_end),
        };
        Ok((engine, effort))
    }

    fn end_spell(&self, stepper: Stepper) -> Result<Engine, EngineError> {
        let effort_left = costs::times(stepper.effort_per_generation(), self.left());
        let outlook = TileOutlook { effort_left, effort_spent: self.stepper_effort, conversion: 0 };
        let board = self.board_of(stepper.cells()?);
        let Some(trial) = outlook.hashlife_trial(&board) else {
            return Ok(Engine::Stepper(stepper, self.spell_end(&board, 0)));
        };
        drop(stepper);
        self.try_hashlife(board, trial)
    }

    fn stride(
        &mut self,
        mut hashing: Box<Hashing>,
        first_board: Option<Universe>,
        most_effort: u64,
    ) -> Result<(Engine, u64), EngineError> {
        let effort_before = hashing.effort();
        let stride = hashing.stride(self.left(), most_effort);
        let effort = hashing.effort() - effort_before + 1;
        if let (Err(EngineError::Memory { .. }), Some(board)) = (&stride, &first_board) {
            drop(hashing);
            return Ok((self.try_stepper(board, effort.saturating_mul(SPELL_AFTER_OVERFLOW))?, effort));
        }
        let Some(generations) = stride? else { return Ok((Engine::HashLife(hashing, first_board), effort)) };

        self.done += generations;
        if self.left() == 0 {
            let cells = hashing.life.board()?.cells;
            self.finished_by = Some(hashing);
            return Ok((Engine::Idle(cells), effort));
        }
        if hashing.is_beaten_by_tiles(&self.resources)? {
            let least_effort = hashing.last_stride_effort().saturating_mul(SPELL_AFTER_LOSS);
            let board = hashing.life.board()?;
            drop(hashing);
            return Ok((self.try_stepper(&board, least_effort)?, effort));
        }
        if self.strides == Some(Strides::Limited) && hashing.is_stride_long_enough() {
            hashing.life.repeat_stride_length();
        }
        Ok((Engine::HashLife(hashing, None), effort))
    }
}
