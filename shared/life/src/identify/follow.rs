//! Follows a pattern until it is proved to have settled, is seen to grow steadily, or has used up its budget.

use super::ash::{Ash, ash_at_rest, find_ash};
use super::growth::{Source, find_source, steady_growth_period};
use super::lifespan::lifespan;
use super::world::{STAGE, WATCH_INTERVAL, World};
use crate::engine::PASS;
use crate::objects::{Catalog, Guard, Stop};
use crate::point::Point;
use crate::rules::SquareRule;

/// A pattern that has not come to rest is tested at this age, and then each time that its age has doubled.
const FIRST_TEST: u64 = 4_096;
/// A test looks ahead by the age divided by this. It finds what comes back after whole passes within that time.
const LOOK_AHEAD_DIVISOR: u64 = 32;
const MIN_LOOK_AHEAD: u64 = 64;
/// A gun's stream may yet run into something, so growth is not believed until it has cost the budget's work divided by
/// this, or the budget is used up.
const GROWTH_WORK_DIVISOR: u64 = 32;
const MIN_GROWTH_WORK: u64 = 1 << 20;

// The latest few boards are kept, so that the search for a lifespan need not start from the first.
const SNAPSHOT_INTERVAL: u64 = 512;
const SNAPSHOTS: usize = 4;
const MAX_SNAPSHOT_TILES: u64 = 1_024;

/// How far to follow a pattern. It is never counted in time, so that every machine gives the same answer.
#[derive(Clone, Copy)]
pub(crate) struct FollowBudget {
    pub generations: u64,
    /// How many small tiles may be computed, in all passes together.
    pub work: u64,
}

pub(crate) enum Fate {
    Settled(Ash),
    /// Its population grows by the same amount in each `period`.
    Growing {
        period: u64,
    },
    /// The budget was used up at this generation.
    Undecided {
        generation: u64,
    },
}

/// Keeps its memory and its catalog from one pattern to the next.
pub(crate) struct Follower {
    catalog: Catalog,
    first_cells: Vec<Point>,
    world: World,
    empty_world: World,
    /// The latest comes first. Their memory is used again, since freeing it each time leaves the heap in pieces.
    snapshots: Vec<World>,
    snapshots_taken: usize,
}

impl Follower {
    pub fn new(rule: SquareRule) -> Self {
        let empty_world = World::new(rule);
        Self {
            catalog: Catalog::new(rule),
            first_cells: Vec::new(),
            world: empty_world.clone(),
            snapshots: vec![empty_world.clone(); SNAPSHOTS],
            snapshots_taken: 0,
            empty_world,
        }
    }

    /// The cells are of an even generation.
    pub fn follow(&mut self, cells: Vec<Point>, budget: FollowBudget, guard: Guard) -> Result<Fate, Stop> {
        self.world.load(&cells);
        self.first_cells = cells;
        self.snapshots_taken = 0;
        let Self { world, catalog, snapshots, snapshots_taken, .. } = self;
        let last = budget.generations.next_multiple_of(PASS);
        let growth_work = (budget.work / GROWTH_WORK_DIVISOR).max(MIN_GROWTH_WORK);
        let mut next_quick_test = 0;
        loop {
            world.advance_to((world.generation + STAGE).min(last), catalog, guard)?;
            if world.tiles.is_at_rest() {
                return Ok(Fate::Settled(ash_at_rest(world, catalog, guard)?));
            }
            let age = world.generation;
            if age.is_multiple_of(SNAPSHOT_INTERVAL) && world.tiles.tile_count() <= MAX_SNAPSHOT_TILES {
                snapshots.rotate_right(1);
                snapshots[0].copy_from(world);
                *snapshots_taken += 1;
            }

            // Ships that fly close together are never set aside, and so keep the tiles awake.
            if age.is_multiple_of(WATCH_INTERVAL) && age >= next_quick_test && world.is_steady {
                if let Some(ash) = find_ash(world, PASS, catalog, guard)? {
                    return Ok(Fate::Settled(ash));
                }
                next_quick_test = age + age / 8;
            }

            let is_last = age == last || world.tiles.work() > budget.work;
            let is_test_due = is_last || (age >= FIRST_TEST && age.is_power_of_two());
            if !is_test_due {
                continue;
            }
            // Growth comes first, since the trail of a growing pattern can be too large to mark.
            if (is_last || world.tiles.work() > growth_work)
                && let Some(period) = steady_growth_period(world, guard)?
            {
                return Ok(Fate::Growing { period });
            }
            let look_ahead = (age / LOOK_AHEAD_DIVISOR).max(MIN_LOOK_AHEAD).next_multiple_of(PASS);
            if let Some(ash) = find_ash(world, look_ahead, catalog, guard)? {
                return Ok(Fate::Settled(ash));
            }
            if is_last {
                return Ok(Fate::Undecided { generation: age });
            }
        }
    }

    /// Of the pattern that has just settled into `ash`.
    pub fn lifespan(&mut self, ash: &Ash, guard: Guard) -> Result<u64, Stop> {
        let first = std::iter::once_with(|| {
            let mut world = self.empty_world.clone();
            world.load(&self.first_cells);
            world
        });
        let snapshots = self.snapshots.iter().take(self.snapshots_taken).cloned();
        lifespan(ash, snapshots.chain(first), &mut self.catalog, guard)
    }

    /// The gun or puffer in the pattern that has just been found to grow with `period`.
    pub(super) fn source(&mut self, period: u64, guard: Guard) -> Result<Option<Source>, Stop> {
        find_source(&self.world, period, &mut self.catalog, guard)
    }
}
