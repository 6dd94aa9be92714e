//! A pattern on its way to settling, with the spaceships that have left it set aside.
//!
//! Escaping gliders would be most of the work in a long-lived soup. So a small spaceship that is beyond all else, and
//! leaving, is taken off the tiles and only its course is kept. That is no guess: if the rest ever spreads towards it,
//! it is put back before they can touch.

use crate::engine::{PASS, Patch, SmallTiles};
use crate::objects::{Catalog, Course, Guard, INTERACTION_DISTANCE, Stop};
use crate::point::{Area, Point};
use crate::rules::SquareRule;

/// Generations between two looks for ships to set aside.
pub(super) const STAGE: u64 = 64;
/// Generations between two sweeps for empty tiles.
const SWEEP_INTERVAL: u64 = 1_024;
/// The population is watched during the last few passes of every so many generations.
pub(super) const WATCH_INTERVAL: u64 = 256;
const WATCHED_PASSES: u64 = 4;
/// Each new ship is compared with all those that are set aside, so there must not be too many.
const MAX_ESCAPED: usize = 512;
/// Within a pass, a ship and the rest can each reach `PASS` cells beyond where they began it.
const SAFE_DISTANCE: i32 = 2 * PASS as i32 + INTERACTION_DISTANCE;

#[derive(Clone)]
pub(super) struct World {
    pub tiles: SmallTiles,
    /// Always a whole number of passes.
    pub generation: u64,
    /// Whether the population stayed the same when it was last watched, as it does once only small ships still move.
    pub is_steady: bool,
    /// The ships that are set aside. None can meet another, or the tiles at their present extent.
    escaped: Vec<Ship>,
}

/// A spaceship that has its shape again after each pass.
#[derive(Clone, Copy)]
struct Ship {
    /// Where it would have been at generation 0.
    start: Patch,
    /// How far it moves in a pass.
    step: Point,
}

impl Ship {
    fn at(self, generation: u64) -> Patch {
        Patch { corner: self.start.corner + self.step * (generation / PASS) as i32, ..self.start }
    }

    fn area_at(self, generation: u64) -> Area {
        let corner = self.at(generation).corner;
        Area { low: corner, high: corner + Point { x: 7, y: 7 } }
    }

    fn course_from(self, generation: u64) -> Course {
        Course::new(Area::around(self.at(generation).cells()).widened(PASS as i32 - 1), self.step, PASS)
    }

    /// Whether it is beyond one side of `rest`, and is not coming back.
    fn is_clear_of(self, rest: Area, generation: u64) -> bool {
        let Area { low, high } = self.area_at(generation).widened(SAFE_DISTANCE);
        (low.x > rest.high.x && self.step.x >= 0)
            || (high.x < rest.low.x && self.step.x <= 0)
            || (low.y > rest.high.y && self.step.y >= 0)
            || (high.y < rest.low.y && self.step.y <= 0)
    }
}

impl World {
    pub fn new(rule: SquareRule) -> Self {
        Self { tiles: SmallTiles::new(rule), generation: 0, is_steady: false, escaped: Vec::new() }
    }

    pub fn load(&mut self, cells: &[Point]) {
        self.tiles.load(cells);
        self.generation = 0;
        self.escaped.clear();
    }

    /// As a clone, in the memory that this world has.
    pub fn copy_from(&mut self, source: &Self) {
        self.tiles.clone_from(&source.tiles);
        self.generation = source.generation;
        self.is_steady = source.is_steady;
        self.escaped.clone_from(&source.escaped);
    }

    /// Advances to `goal`, which is a whole number of passes.
    pub fn advance_to(&mut self, goal: u64, catalog: &mut Catalog, guard: Guard) -> Result<(), Stop> {
        while self.generation < goal {
            guard.check_tiles(&self.tiles)?;
            let extent = self.tiles.extent();
            self.pass();
            if !self.escaped.is_empty() && self.tiles.extent() != extent {
                self.put_back_ships_in_reach();
            }
            if self.tiles.is_at_rest() {
                self.generation = goal;
            } else if self.generation.is_multiple_of(STAGE) {
                self.set_ships_aside(catalog, guard)?;
            }
            if self.generation.is_multiple_of(SWEEP_INTERVAL) {
                self.tiles.remove_empty_tiles();
            }
        }
        Ok(())
    }

    /// The sorted cells of each ship that is set aside.
    pub fn escaped_ships(&self) -> impl Iterator<Item = Vec<Point>> {
        self.escaped.iter().map(|ship| ship.at(self.generation).cells().collect())
    }

    /// A copy of the tiles, with every ship on them.
    pub fn whole_board(&self) -> SmallTiles {
        let mut tiles = self.tiles.clone();
        tiles.toggle(self.escaped_ships().flatten());
        tiles
    }

    pub fn population(&self) -> u64 {
        self.tiles.population() + self.escaped.iter().map(|ship| u64::from(ship.start.bits.count_ones())).sum::<u64>()
    }

    /// The sorted cells at this generation or a later one, which need not be a whole number of passes.
    pub fn cells_at(&self, generation: u64, catalog: &mut Catalog, guard: Guard) -> Result<Vec<Point>, Stop> {
        let mut world = self.clone();
        world.advance_to(generation - generation % PASS, catalog, guard)?;
        let mut cells = world.cells(guard)?;
        for age in 0..generation % PASS {
            cells = catalog.next_generation(&cells, age);
        }
        Ok(cells)
    }

    /// All live cells, sorted.
    pub fn cells(&self, guard: Guard) -> Result<Vec<Point>, Stop> {
        guard.check_listing(&self.tiles, || self.population())?;
        let mut cells = self.tiles.cells();
        cells.extend(self.escaped_ships().flatten());
        cells.sort();
        Ok(cells)
    }

    fn pass(&mut self) {
        let passes_left = (WATCH_INTERVAL - self.generation % WATCH_INTERVAL) / PASS;
        if passes_left == WATCHED_PASSES || (passes_left < WATCHED_PASSES && self.is_steady) {
            self.is_steady = self.tiles.counted_pass() == 0;
        } else {
            self.tiles.pass();
        }
        self.generation += PASS;
    }

    /// Takes off all that looks like a leaving ship, and then puts back those that are not clear of what is left.
    fn set_ships_aside(&mut self, catalog: &mut Catalog, guard: Guard) -> Result<(), Stop> {
        let generation = self.generation;
        let count_before = self.escaped.len();
        for patch in self.tiles.lone_patches(MAX_ESCAPED - count_before) {
            let Some(step) = catalog.step_of_ship(patch, guard)? else { continue };
            let start = Patch { corner: patch.corner - step * (generation / PASS) as i32, ..patch };
            let ship = Ship { start, step };
            // This also refuses a ship that two tiles have seen.
            let course = ship.course_from(generation);
            if !self.escaped.iter().any(|other| course.may_meet(other.course_from(generation))) {
                self.escaped.push(ship);
            }
        }
        if self.escaped.len() > count_before {
            self.tiles.toggle(self.escaped[count_before..].iter().flat_map(|ship| ship.at(generation).cells()));
            self.put_back_ships_in_reach();
        }
        Ok(())
    }

    fn put_back_ships_in_reach(&mut self) {
        let generation = self.generation;
        while let Some(rest) = self.tiles.extent() {
            let in_reach: Vec<Ship> = self.escaped.extract_if(.., |ship| !ship.is_clear_of(rest, generation)).collect();
            if in_reach.is_empty() {
                return;
            }
            self.tiles.toggle(in_reach.iter().flat_map(|ship| ship.at(generation).cells()));
        }
    }
}
