//! Collects cells in any order, within a memory limit, and turns them into [`Cells`].

use std::collections::HashMap;

use crate::budget::Budget;
use crate::cells::Cells;
use crate::error::Error;
use crate::node::{BRANCH_COST_BYTES, Node, TILE_COST_BYTES, TILE_LEVEL, Tile};
use crate::rect::UNIVERSE;

/// A tile's column and row.
type Place = (i128, i128);

/// How many columns of tiles are remembered: enough that a row 65,536 cells wide needs no hashing.
const RECENT_COLUMNS: usize = 1024;

pub(crate) struct Canvas<'a> {
    budget: Budget<'a>,
    /// Boxed, so that each is freed as it becomes a leaf and the board is never held twice.
    tiles: Vec<(Place, Box<Tile>)>,
    index: HashMap<Place, usize>,
    /// For a column, the tile that was last drawn on. Only a guess.
    recent: Vec<usize>,
}

impl<'a> Canvas<'a> {
    pub fn new(budget: Budget<'a>) -> Self {
        Self { budget, tiles: Vec::new(), index: HashMap::new(), recent: vec![0; RECENT_COLUMNS] }
    }

    pub fn tile_count(&self) -> u128 {
        self.tiles.len() as u128
    }

    /// Brings to life the cell (x + i, y) for each set bit i.
    pub fn draw(&mut self, x: i128, y: i128, bits: u64) -> Result<(), Error> {
        let spread = u128::from(bits) << (x & 63);
        self.draw_word(x >> TILE_LEVEL, y, spread as u64)?;
        self.draw_word((x >> TILE_LEVEL) + 1, y, (spread >> 64) as u64)
    }

    /// Brings to life `length` cells from (x, y) rightwards.
    pub fn draw_run(&mut self, x: i128, y: i128, length: u128) -> Result<(), Error> {
        self.budget.limits.check_tiles(length / 64)?;
        for done in (0..length).step_by(64) {
            self.draw(x.saturating_add_unsigned(done), y, u64::MAX >> (64 - (length - done).min(64)))?;
        }
        Ok(())
    }

    fn draw_word(&mut self, column: i128, y: i128, bits: u64) -> Result<(), Error> {
        if bits == 0 {
            return Ok(());
        }
        let place = (column, y >> TILE_LEVEL);
        let slot = column as usize % RECENT_COLUMNS;
        if self.tiles.get(self.recent[slot]).is_none_or(|(recent, _)| *recent != place) {
            self.recent[slot] = self.find_or_add(place)?;
        }
        self.tiles[self.recent[slot]].1[(y & 63) as usize] |= bits;
        Ok(())
    }

    fn find_or_add(&mut self, place: Place) -> Result<usize, Error> {
        // Any long stretch of drawing keeps moving on to other tiles, so it is enough to poll here.
        self.budget.check_cancel()?;
        if let Some(&found) = self.index.get(&place) {
            return Ok(found);
        }
        if !UNIVERSE.contains(place.0.saturating_mul(64), place.1.saturating_mul(64)) {
            return Err(too_far_from_origin());
        }
        self.budget.limits.check_tiles(self.tiles.len() as u128 + 1)?;
        self.index.insert(place, self.tiles.len());
        self.tiles.push((place, Box::new([0; 64])));
        Ok(self.tiles.len() - 1)
    }

    pub fn finish(self) -> Result<Cells, Error> {
        drop(self.index);
        check_tree_memory(&self.tiles, self.budget)?;
        let mut leaves = Vec::with_capacity(self.tiles.len());
        for ((x, y), rows) in self.tiles {
            self.budget.check_cancel()?;
            if let Some(leaf) = Node::leaf(&rows) {
                leaves.push((x, y, leaf));
            }
        }
        let cells = Cells::from_leaves(leaves, self.budget.cancel);
        self.budget.check_cancel()?;
        Ok(cells)
    }
}

/// Scattered tiles need far more branches than leaves, so the branches are counted before any is made.
fn check_tree_memory(tiles: &[(Place, Box<Tile>)], budget: Budget) -> Result<(), Error> {
    let mut bytes = tiles.len() as u128 * u128::from(TILE_COST_BYTES);
    let mut places: Vec<Place> = tiles.iter().map(|&(place, _)| place).collect();
    while places.len() > 4 {
        budget.check_cancel()?;
        for place in &mut places {
            *place = (place.0 >> 1, place.1 >> 1);
        }
        // Tiles are mostly drawn in reading order, which leaves a stable sort by rows little to do.
        places.dedup();
        places.sort_by_key(|&(column, row)| (row, column));
        places.dedup();
        bytes += places.len() as u128 * u128::from(BRANCH_COST_BYTES);
        budget.limits.check_memory(bytes)?;
    }
    Ok(())
}

pub(crate) fn too_far_from_origin() -> Error {
    Error::Limit("the pattern reaches past the limit of 2^125 cells from the origin".into())
}
