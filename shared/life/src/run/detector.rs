//! Finds a run's first repeat in bounded memory, by running ahead of it.
//!
//! The detector keeps the fingerprint of every k-th generation, and doubles k when its table is full. A cycle is then
//! noticed at most k generations late, so the run may go as far as k generations behind the detector.
//!
//! An age is a number of generations since detection began.

use num_bigint::BigUint;

use super::ending::Ending;
use super::repeat::{History, RepeatCandidate};
use super::tally::Tally;
use crate::engine::{Counter, EngineError, Method, Resources, Tick, polynomial};
use crate::grid::Grid;
use crate::states::CellStates;
use crate::universe::Universe;

/// Fingerprints kept. More would shorten the lead, but they are saved with the run: these take 4 KiB.
const MAX_FINGERPRINTS: u64 = 512;

/// Past this many tiles, an engine takes tens of megabytes.
const LARGE_BOARD_TILES: u64 = 1 << 14;

pub(super) struct CycleDetector {
    /// The board at age 0, from which any other can be computed again.
    pub origin: Universe,
    pub age: u64,
    pub board: Board,
    pub tally: Tally,
    /// The board's hash, or 0 at age 0.
    pub hash: u64,
    pub table: FingerprintTable,
    /// Equal fingerprints that have yet to be checked against the boards, earliest first.
    pub candidates: Vec<RepeatCandidate>,
    /// The first ending and its age. The detector's work is then done.
    pub found: Option<(u64, Ending)>,
}

/// The detector's own board, which is ahead of the run's.
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(super) enum Board {
    Stored(CellStates),
    Stepping(Counter),
    /// Given up to save memory, and computed again if it is needed.
    Dropped,
}

impl CycleDetector {
    pub fn new(origin: &Universe, tally: Tally) -> Self {
        Self {
            origin: origin.clone(),
            age: 0,
            board: Board::Stored(origin.cells.clone()),
            tally,
            hash: 0,
            table: FingerprintTable::new(Vec::new()),
            candidates: Vec::new(),
            found: (origin.cells.is_empty() && !origin.rule.fills_empty_space()).then_some((0, Ending::Extinction)),
        }
    }

    pub fn age_of(&self, board: &Universe) -> u64 {
        (board.generation - self.origin.generation) as u64
    }

    /// How far the detector must be ahead of the run. The first fingerprint of a moving pattern takes 2 generations.
    pub fn lead(&self) -> u64 {
        spacing(self.age).max(2)
    }

    /// Runs until any ending up to the age `target` is certain to have been found. `current` is the run's board.
    /// Returns the board and the tally at `target` if it passed through that age.
    pub fn search_up_to(
        &mut self,
        current: &Universe,
        target: u64,
        resources: &Resources,
    ) -> Result<Option<(CellStates, Tally)>, EngineError> {
        let mut reached = None;
        while self.found.is_none() {
            let history = History { origin: &self.origin, current, resources };
            if let Some(&candidate) = self.candidates.first() {
                self.board = Board::Dropped;
                reached = None;
                self.found = history.first_repeat(candidate, self.lead())?;
                self.candidates.remove(0);
                continue;
            }
            let lead = self.lead();
            if self.age >= target + lead {
                return Ok(reached);
            }
            let counter = self.board.counter(&history, self.age)?;
            if self.age == target {
                reached = Some((counter.cells()?, self.tally.clone()));
            }
            let stop = if self.age < target { target } else { target + lead };
            let ticks = counter.pass(stop - self.age).inspect_err(|_| self.board = Board::Dropped)?;
            for tick in ticks {
                self.observe(tick);
            }
        }
        self.board = Board::Dropped;
        self.candidates = Vec::new();
        Ok(None)
    }

    /// Gives up the detector's engine if the run's board is large, so that another can take its memory.
    pub fn make_room(&mut self, cells: &CellStates) {
        if cells.tile_count() > LARGE_BOARD_TILES {
            self.board = Board::Dropped;
        }
    }

    fn observe(&mut self, tick: Tick<BigUint>) {
        if self.found.is_some() {
            return;
        }
        self.age += 1;
        let hash = tick.hash;
        self.tally.add(tick);
        let rule = &self.origin.rule;
        let counts_show_every_change = rule.states() == 2 && !rule.alternates();
        // These two need no fingerprint, and no other cycle can have come before them.
        if self.tally.final_population == BigUint::ZERO && !rule.fills_empty_space() {
            self.found = Some((self.age, Ending::Extinction));
        } else if counts_show_every_change
            && self.tally.last_births == BigUint::ZERO
            && self.tally.last_deaths == BigUint::ZERO
        {
            self.found = Some((self.age, Ending::StillLife));
        }
        let previous = std::mem::replace(&mut self.hash, hash);
        let may_move = rule.grid() == Grid::Unbounded;
        let fingerprint = if may_move { polynomial::ratio(hash, previous) } else { hash };
        let phase = if rule.alternates() { self.age % 2 } else { 0 };
        self.compare_and_keep(fingerprint ^ phase);
    }

    fn compare_and_keep(&mut self, fingerprint: u64) {
        let old_spacing = spacing(self.age - 1);
        let earlier = self.table.positions(fingerprint).map(|position| (position + 1) * old_spacing);
        self.candidates.extend(earlier.map(|earlier| RepeatCandidate { earlier, later: self.age }));
        if self.age.is_multiple_of(old_spacing) {
            self.table.push(fingerprint);
        }
        if spacing(self.age) > old_spacing {
            self.table = FingerprintTable::new(self.table.fingerprints.iter().copied().skip(1).step_by(2).collect());
        }
    }
}

/// Generations between kept fingerprints for a detector of this age.
pub(super) fn spacing(age: u64) -> u64 {
    (age / MAX_FINGERPRINTS + 1).next_power_of_two()
}

impl Board {
    /// The engine that holds the board at `age`, which is made or computed again if need be.
    fn counter(&mut self, history: &History, age: u64) -> Result<&mut Counter, EngineError> {
        let origin = history.origin;
        loop {
            *self = match self {
                Self::Stepping(counter) => return Ok(counter),
                Self::Dropped => Self::Stored(history.board_at(age)?.cells),
                Self::Stored(cells) => {
                    let board = origin.later(age.into(), cells.clone());
                    Self::Stepping(Counter::new(&board, Method::suiting(origin), history.resources)?)
                }
            };
        }
    }
}

/// The fingerprints at each multiple of the spacing, from the first.
pub(super) struct FingerprintTable {
    pub fingerprints: Vec<u64>,
    /// A bit set of the fingerprints' lowest 16 bits, which spares nearly every search of the list.
    filter: Vec<u64>,
}

impl FingerprintTable {
    pub fn new(fingerprints: Vec<u64>) -> Self {
        let mut table = Self { fingerprints: Vec::new(), filter: vec![0; 1 << 10] };
        for fingerprint in fingerprints {
            table.push(fingerprint);
        }
        table
    }

    fn push(&mut self, fingerprint: u64) {
        self.filter[usize::from(fingerprint as u16 / 64)] |= 1 << (fingerprint % 64);
        self.fingerprints.push(fingerprint);
    }

    fn positions(&self, fingerprint: u64) -> impl Iterator<Item = u64> {
        let possible = self.filter[usize::from(fingerprint as u16 / 64)] >> (fingerprint % 64) & 1 == 1;
        let searched = if possible { &self.fingerprints[..] } else { &[] };
        (0..).zip(searched).filter(move |&(_, &kept)| kept == fingerprint).map(|(position, _)| position)
    }
}
