//! Finds a run's first repeat in bounded memory, by running ahead of it.
//!
//! The scout keeps the fingerprint of every k-th generation, and doubles k when its table is full. A cycle is then
//! noticed at most k generations late, so the run may go as far as k generations behind the scout.
//!
//! An age is a number of generations since detection began.

use super::Ending;
use super::repeat::{History, Suspect};
use super::tally::Tally;
use crate::engine::{Method, Resources, Stepper, Tick, polynomial};
use crate::{Cells, EngineError, Grid, Pattern};

/// Fingerprints kept. More would shorten the lead, but they are saved with the run: these take 4 KiB.
const MAX_MARKS: u64 = 512;

pub(super) struct Scout {
    /// The board at age 0, from which any other can be computed again.
    pub origin: Pattern,
    pub age: u64,
    pub board: Board,
    pub tally: Tally,
    /// The board's hash, or 0 at age 0.
    pub hash: u64,
    pub marks: Marks,
    /// Equal fingerprints that have yet to be checked against the boards, earliest first.
    pub suspects: Vec<Suspect>,
    /// The first ending and its age. The scout's work is then done.
    pub found: Option<(u64, Ending)>,
}

pub(super) enum Board {
    Resting(Cells),
    Moving(Stepper),
    /// Given up to save memory, and computed again if it is needed.
    Dropped,
}

impl Scout {
    pub fn new(origin: &Pattern, tally: Tally) -> Self {
        Self {
            origin: origin.clone(),
            age: 0,
            board: Board::Resting(origin.cells.clone()),
            tally,
            hash: 0,
            marks: Marks::new(Vec::new()),
            suspects: Vec::new(),
            found: origin.cells.is_empty().then_some((0, Ending::Extinction)),
        }
    }

    pub fn age_of(&self, pattern: &Pattern) -> u64 {
        (pattern.generation - self.origin.generation) as u64
    }

    /// How far the scout must be ahead of the run. The first fingerprint of a moving pattern takes 2 generations.
    pub fn lead(&self) -> u64 {
        spacing(self.age).max(2)
    }

    /// Runs until any ending up to the age `target` is certain to have been found. `current` is the run's board.
    /// Returns the board and the tally at `target` if they were to be had on the way.
    pub fn clear(
        &mut self,
        current: &Pattern,
        target: u64,
        resources: &Resources,
    ) -> Result<Option<(Cells, Tally)>, EngineError> {
        let mut reached = None;
        while self.found.is_none() {
            let history = History { origin: &self.origin, current, resources };
            if let Some(&suspect) = self.suspects.first() {
                (self.board, reached) = (Board::Dropped, None);
                self.found = history.first_repeat(suspect, self.lead())?;
                self.suspects.remove(0);
                continue;
            }
            let lead = self.lead();
            if self.age >= target + lead {
                return Ok(reached);
            }
            let stepper = self.board.moving(&history, self.age)?;
            if self.age == target {
                reached = Some((stepper.cells()?, self.tally));
            }
            let stop = if self.age < target { target } else { target + lead };
            for tick in stepper.counted_pass(stop - self.age)?.to_vec() {
                self.observe(&tick);
            }
        }
        (self.board, self.suspects) = (Board::Dropped, Vec::new());
        Ok(None)
    }

    fn observe(&mut self, tick: &Tick) {
        if self.found.is_some() {
            return;
        }
        self.age += 1;
        self.tally.add(tick);
        // These two need no fingerprint, and no other cycle can have come before them.
        if tick.population == 0 {
            self.found = Some((self.age, Ending::Extinction));
        } else if self.tally.last_tick == (0, 0) {
            self.found = Some((self.age, Ending::StillLife));
        }
        let previous = std::mem::replace(&mut self.hash, tick.hash);
        let may_move = self.origin.rule.grid == Grid::Unbounded;
        let fingerprint = if may_move { polynomial::ratio(tick.hash, previous) } else { tick.hash };
        self.compare_and_mark(fingerprint);
    }

    fn compare_and_mark(&mut self, fingerprint: u64) {
        let old_spacing = spacing(self.age - 1);
        let earlier = self.marks.positions(fingerprint).map(|position| (position + 1) * old_spacing);
        self.suspects.extend(earlier.map(|earlier| Suspect { earlier, later: self.age }));
        if self.age.is_multiple_of(old_spacing) {
            self.marks.push(fingerprint);
        }
        if spacing(self.age) > old_spacing {
            self.marks = Marks::new(self.marks.fingerprints.iter().copied().skip(1).step_by(2).collect());
        }
    }
}

/// Generations between marks for a scout of this age.
pub(super) fn spacing(age: u64) -> u64 {
    (age / MAX_MARKS + 1).next_power_of_two()
}

impl Board {
    fn moving(&mut self, history: &History, age: u64) -> Result<&mut Stepper, EngineError> {
        let Pattern { rule, cells: first, .. } = history.origin;
        loop {
            *self = match self {
                Self::Moving(stepper) => return Ok(stepper),
                Self::Dropped => Self::Resting(history.board_at(age)?),
                Self::Resting(cells) => {
                    Self::Moving(Stepper::new(cells, *rule, Method::suiting(first, rule.grid), history.resources)?)
                }
            };
        }
    }
}

/// The fingerprints at each multiple of the spacing, from the first.
pub(super) struct Marks {
    pub fingerprints: Vec<u64>,
    /// A bit for each fingerprint's lowest 16, which spares nearly every search.
    filter: Vec<u64>,
}

impl Marks {
    pub fn new(fingerprints: Vec<u64>) -> Self {
        let mut marks = Self { fingerprints: Vec::new(), filter: vec![0; 1 << 10] };
        fingerprints.into_iter().for_each(|fingerprint| marks.push(fingerprint));
        marks
    }

    fn push(&mut self, fingerprint: u64) {
        self.filter[usize::from(fingerprint as u16 / 64)] |= 1 << (fingerprint % 64);
        self.fingerprints.push(fingerprint);
    }

    fn positions(&self, fingerprint: u64) -> impl Iterator<Item = u64> {
        let possible = self.filter[usize::from(fingerprint as u16 / 64)] >> (fingerprint % 64) & 1 == 1;
        let searched = if possible { &self.fingerprints[..] } else { &[] };
        (0..).zip(searched).filter_map(move |(position, &mark)| (mark == fingerprint).then_some(position))
    }
}
