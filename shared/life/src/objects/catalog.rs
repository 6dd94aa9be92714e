//! Works out what a group of cells is, and remembers it, since the same few shapes make up nearly all ash.
//!
//! An answer is the same whether or not it was remembered.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::course::{Course, least_common_multiple};
use super::cycle::Cycle;
use super::guard::{Guard, Stop};
use super::naming::Naming;
use crate::engine::{PASS, Patch, SmallTiles};
use crate::point::{Area, Point, move_to_origin};
use crate::rules::SquareRule;

// When it holds more than either of these, the catalog starts again.
const MAX_REMEMBERED_CELLS: u64 = 1 << 16;
const MAX_REMEMBERED_PATCHES: usize = 1 << 11;

/// Cells that repeat, and are too close together to be told apart by distance. Most groups are one object.
pub(crate) struct Group {
    pub cycle: Cycle,
    area: Area,
    naming: Arc<Naming>,
    /// Worked out on first use, since many groups belong to a board that turns out not to have settled.
    apgcodes: OnceLock<Vec<String>>,
}

impl Group {
    /// One for each of its objects.
    pub fn apgcodes(&self) -> &[String] {
        self.apgcodes.get_or_init(|| self.naming.apgcodes(&self.cycle))
    }
}

/// A group on a board, in its first phase.
pub(crate) struct Placed {
    pub group: Arc<Group>,
    /// Where its first cell is.
    pub anchor: Point,
}

impl Placed {
    pub fn course(&self) -> Course {
        let Group { cycle, area, .. } = &*self.group;
        Course::new(area.moved(self.anchor), cycle.step, cycle.period())
    }
}

pub(crate) struct Catalog {
    naming: Arc<Naming>,
    engine: SmallTiles,
    /// By their cells, with the first at the origin.
    groups: HashMap<Vec<Point>, Arc<Group>>,
    remembered_cells: u64,
    /// The answers of [`Self::step_of_ship`].
    patches: HashMap<u64, Option<Point>>,
}

impl Catalog {
    pub fn new(rule: SquareRule) -> Self {
        let engine = SmallTiles::new(rule);
        let naming = Naming::new(rule).into();
        Self { naming, engine, groups: HashMap::default(), remembered_cells: 0, patches: HashMap::default() }
    }

    /// What sorted cells are, if alone they come back after a number of whole passes within `generations`.
    pub fn place(&mut self, mut cells: Vec<Point>, generations: u64, guard: Guard) -> Result<Option<Placed>, Stop> {
        let anchor = move_to_origin(&mut cells);
        if let Some(group) = self.groups.get(&cells) {
            let is_in_time = least_common_multiple(group.cycle.period(), PASS) <= generations;
            return Ok(is_in_time.then(|| Placed { group: group.clone(), anchor }));
        }

        let Some(cycle) = Cycle::find(&cells, generations, &mut self.engine, guard)? else { return Ok(None) };
        if self.remembered_cells > MAX_REMEMBERED_CELLS {
            self.groups.clear();
            self.remembered_cells = 0;
        }
        self.remembered_cells += cycle.total_cells();
        let group =
            Arc::new(Group { area: cycle.area(), cycle, naming: self.naming.clone(), apgcodes: OnceLock::new() });
        self.groups.insert(cells, group.clone());
        Ok(Some(Placed { group, anchor }))
    }

    /// If a patch is a spaceship that has its shape again after each pass: how far it moves in one.
    pub fn step_of_ship(&mut self, patch: Patch, guard: Guard) -> Result<Option<Point>, Stop> {
        if let Some(&known) = self.patches.get(&patch.bits) {
            return Ok(known);
        }
        if self.patches.len() >= MAX_REMEMBERED_PATCHES {
            self.patches.clear();
        }
        let step = self.place(patch.cells().collect(), PASS, guard)?.map(|placed| {
            let cycle = &placed.group.cycle;
            cycle.step * (PASS / cycle.period()) as i32
        });
        let step = step.filter(|&step| step != Point::ZERO);
        self.patches.insert(patch.bits, step);
        Ok(step)
    }

    /// What follows the sorted cells of `generation`.
    pub fn next_generation(&mut self, cells: &[Point], generation: u64) -> Vec<Point> {
        self.engine.next_generation(cells, generation)
    }
}
