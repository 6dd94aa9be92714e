//! One leg of a jump, computed with whichever engine is fastest at the time.
//!
//! Near an edge, only a stepper will do. In open space a leg uses HashLife, and changes to ever longer spells of tiles
//! for as long as the pattern is chaotic.

use foldhash::HashSet;

use super::error::EngineError;
use super::hashlife::HashLife;
use super::resources::Resources;
use super::stepper::{Method, Stepper};
use crate::cells::Cells;
use crate::rule::Rule;

/// Up to this many generations, HashLife has too little time to earn back what it spends on remembering.
pub(super) const SHORT_JUMP: u128 = 2048;

/// A short jump uses HashLife all the same if the pattern's tiles are this many times its distinct nodes.
const REPETITIVE: u64 = 16;

/// HashLife is judged only by strides that computed this many results, some tens of milliseconds' worth.
const LEAST_WORK_TO_JUDGE: u64 = 100_000;

/// HashLife gives way to tiles when it computes a result for each tile more often than every this many generations.
/// In full chaos it would be every 3.
const CHAOS_GENERATIONS: u128 = 48;

/// One of HashLife's results costs about as much as this many generations of one tile.
const EFFORT_PER_RESULT: u64 = 4;

/// A stride that computes this many results takes about half a second.
const LONG_STRIDE_WORK: u64 = 2_000_000;

/// Whether HashLife's strides may go on doubling.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strides {
    Unlimited,
    /// The board can be saved only between strides. So that little is lost in a crash, a stride that is a large part
    /// of the work is not doubled unless doubling has been paying off.
    Limited,
}

pub(super) struct Leg {
    rule: Rule,
    resources: Resources,
    length: u128,
    done: u128,
    engine: Engine,
    /// Absent near an edge.
    open_space: Option<OpenSpace>,
}

struct OpenSpace {
    strides: Strides,
    use_tiles_next: bool,
    /// The generations of the latest spell of tiles.
    last_spell: u128,
}

enum Engine {
    /// Between two engines, and at the end.
    None(Cells),
    Stepper(Stepping),
    HashLife(Box<Hashing>),
}

struct Stepping {
    stepper: Stepper,
    until: u128,
    tiles: u64,
    /// In open space: the board that this spell began with, and when. If the tiles outgrow the memory, HashLife goes
    /// on from there, since it stores equal parts only once.
    fallback: Option<(Cells, u128)>,
}

struct Hashing {
    life: HashLife,
    /// How many results it may compute before it is judged.
    trial_work: u128,
    tiles: u64,
    work_before_stride: u64,
    /// The generations and the work of the latest stride.
    last_stride: (u128, u64),
    /// The work of the latest stride that was shorter than that one.
    shorter_stride_work: u64,
}

impl Leg {
    pub fn near_edges(cells: Cells, rule: Rule, length: u128, resources: &Resources) -> Self {
        Self { rule, resources: resources.clone(), length, done: 0, engine: Engine::None(cells), open_space: None }
    }

    /// No live cell may be able to reach an edge in `length` generations.
    pub fn in_open_space(cells: Cells, rule: Rule, length: u128, resources: &Resources, strides: Strides) -> Self {
        let use_tiles_next = length <= SHORT_JUMP && !is_repetitive(&cells);
        let open_space = Some(OpenSpace { strides, use_tiles_next, last_spell: 0 });
        Self { open_space, ..Self::near_edges(cells, rule, length, resources) }
    }

    pub fn length(&self) -> u128 {
        self.length
    }

    pub fn done(&self) -> u128 {
        self.done
    }

    pub fn is_finished(&self) -> bool {
        self.done == self.length && matches!(self.engine, Engine::None(_))
    }

    /// The board after [`done`](Self::done) generations.
    pub fn cells(&self) -> Result<Cells, EngineError> {
        match &self.engine {
            Engine::None(cells) => Ok(cells.clone()),
            Engine::Stepper(stepping) => stepping.stepper.cells(),
            Engine::HashLife(hashing) => hashing.life.cells(),
        }
    }

    /// Does the next small piece of work, and gives the effort that it took.
    pub fn step(&mut self, most_effort: u64) -> Result<u64, EngineError> {
        let (engine, effort) = match std::mem::replace(&mut self.engine, Engine::None(Cells::default())) {
            Engine::None(cells) => (self.start_next_engine(cells)?, 1),
            Engine::Stepper(stepping) => self.pass(stepping)?,
            Engine::HashLife(hashing) => self.stride(hashing, most_effort)?,
        };
        self.engine = engine;
        Ok(effort)
    }

    fn start_next_engine(&mut self, cells: Cells) -> Result<Engine, EngineError> {
        let Some(open_space) = &mut self.open_space else { return self.start_stepper(cells, self.length, None) };
        let use_tiles = open_space.use_tiles_next;
        open_space.use_tiles_next = !use_tiles;
        if use_tiles {
            open_space.last_spell = self.done.saturating_mul(3).max(SHORT_JUMP);
            let until = self.length.min(self.done.saturating_add(open_space.last_spell));
            let fallback = Some((cells.clone(), self.done));
            return self.start_stepper(cells, until, fallback);
        }
        let per_tile = trial_work_per_tile(open_space.last_spell, self.length - self.done);
        self.start_hashlife(&cells, per_tile.saturating_mul(cells.tile_count().into()))
    }

    fn start_stepper(
        &mut self,
        cells: Cells,
        until: u128,
        fallback: Option<(Cells, u128)>,
    ) -> Result<Engine, EngineError> {
        let method = Method::suiting(&cells, self.rule.grid);
        match Stepper::new(&cells, self.rule, method, &self.resources) {
            Ok(stepper) => Ok(Engine::Stepper(Stepping { stepper, until, tiles: cells.tile_count().max(1), fallback })),
            Err(error) => self.fall_back(error, fallback),
        }
    }

    fn start_hashlife(&self, cells: &Cells, trial_work: u128) -> Result<Engine, EngineError> {
        let life = HashLife::new(cells, self.rule, &self.resources)?;
        let tiles = cells.tile_count();
        let hashing =
            Hashing { life, trial_work, tiles, work_before_stride: 0, last_stride: (0, 0), shorter_stride_work: 0 };
        Ok(Engine::HashLife(hashing.into()))
    }

    fn fall_back(&mut self, error: EngineError, fallback: Option<(Cells, u128)>) -> Result<Engine, EngineError> {
        match (error, fallback) {
            (EngineError::Memory { .. }, Some((cells, done))) => {
                self.done = done;
                self.start_hashlife(&cells, u128::MAX)
            }
            (error, _) => Err(error),
        }
    }

    fn pass(&mut self, mut stepping: Stepping) -> Result<(Engine, u64), EngineError> {
        let wanted = u64::try_from(stepping.until - self.done).unwrap_or(u64::MAX);
        let generations = match stepping.stepper.pass(wanted) {
            Ok(generations) => generations,
            Err(error) => {
                drop(stepping.stepper);
                return Ok((self.fall_back(error, stepping.fallback)?, 1));
            }
        };
        self.done += u128::from(generations);
        let effort = generations.saturating_mul(stepping.tiles);
        if self.done < stepping.until {
            return Ok((Engine::Stepper(stepping), effort));
        }
        match stepping.stepper.into_cells() {
            Ok(cells) => Ok((Engine::None(cells), effort)),
            Err(error) => Ok((self.fall_back(error, stepping.fallback)?, effort)),
        }
    }

    fn stride(&mut self, mut hashing: Box<Hashing>, most_effort: u64) -> Result<(Engine, u64), EngineError> {
        let work_before = hashing.life.work;
        let stride = hashing.life.stride(self.length - self.done, most_effort / EFFORT_PER_RESULT)?;
        let effort = (hashing.life.work - work_before + 1) * EFFORT_PER_RESULT;
        let Some(generations) = stride else { return Ok((Engine::HashLife(hashing), effort)) };

        self.done += generations;
        hashing.finish_stride(generations);
        if self.done == self.length || hashing.has_met_chaos() {
            return Ok((Engine::None(hashing.life.cells()?), effort));
        }
        let strides = self.open_space.as_ref().map(|open_space| open_space.strides);
        if strides == Some(Strides::Limited) && hashing.is_stride_long_enough() {
            hashing.life.repeat_stride_length();
        }
        Ok((Engine::HashLife(hashing), effort))
    }
}

impl Hashing {
    fn finish_stride(&mut self, generations: u128) {
        let (previous_generations, previous_work) = self.last_stride;
        if generations > previous_generations {
            self.shorter_stride_work = previous_work;
        }
        self.last_stride = (generations, self.life.work - self.work_before_stride);
        self.work_before_stride = self.life.work;
    }

    /// Whether the latest stride shows that tiles would be faster.
    fn has_met_chaos(&mut self) -> bool {
        let (generations, work) = self.last_stride;
        let is_chaos = |tiles: u64| u128::from(work) * CHAOS_GENERATIONS > generations.saturating_mul(tiles.into());
        if u128::from(self.life.work) < self.trial_work || work < LEAST_WORK_TO_JUDGE || !is_chaos(self.tiles) {
            return false;
        }
        // Counting tiles is slow, so it is done only when the old count suggests chaos.
        self.tiles = self.life.tile_count();
        is_chaos(self.tiles)
    }

    /// See [`Strides::Limited`].
    fn is_stride_long_enough(&self) -> bool {
        let (_, work) = self.last_stride;
        let doubling_paid_off = work < self.shorter_stride_work / 10 * 18;
        work > LONG_STRIDE_WORK && work > self.life.work / 8 && !doubling_paid_off
    }
}

/// How many results for each tile HashLife may compute before it is judged, since some patterns are only slow to
/// learn. It gets a share of the effort of the tiles' last spell, which grows, or a small share of all that tiles
/// would still have to do, up to what oscillators of periods in the dozens need.
fn trial_work_per_tile(last_spell: u128, generations_left: u128) -> u128 {
    (last_spell / 32).max((generations_left / 1024).min(512))
}

fn is_repetitive(cells: &Cells) -> bool {
    let mut distinct = HashSet::default();
    let mut stack = Vec::from_iter(cells.root());
    while let Some(node) = stack.pop() {
        if distinct.insert(node.id()) {
            stack.extend(node.children().iter().flatten());
        }
    }
    cells.tile_count() / REPETITIVE > distinct.len() as u64
}
