//! The tiles that exist, where they are and which are their neighbours.
//!
//! A tile is the middle 48x48 cells of a window. The 8 cells around it belong to its neighbours, and are 0 between
//! passes.

use foldhash::HashMap;

use crate::cells::Cells;
use crate::engine::error::EngineError;
use crate::engine::surface::{Surface, low_bits, shifted};
use crate::engine::window::Window;
use crate::rect::UNIVERSE;

pub(super) const SIDE: i128 = 48;
pub(super) const MARGIN: usize = 8;

/// The bits of a window's row that are the tile's own.
pub(super) const OWN_COLUMNS: u64 = (!0 >> (2 * MARGIN)) << MARGIN;

/// Steps to a tile's neighbours, in reading order. Direction 7 - d is opposite to d.
pub(super) const DIRECTIONS: [(i128, i128); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A tile's column and row, counted in tiles from the grid's top left cell.
pub(super) type TilePosition = (i128, i128);

/// An index into the map's lists.
pub(super) type TileId = u32;

/// Stands for every tile that does not exist. It is always empty.
pub(super) const ABSENT: TileId = 0;

pub(super) struct TileLocation {
    pub place: TilePosition,
    pub neighbours: [TileId; 8],
    /// Whether the tile's window reaches past an edge of the grid.
    pub at_edge: bool,
}

pub(super) struct TileMap {
    #[allow(clippy::vec_box, reason = "a pass swaps in a tile's new cells without copying them")]
    pub windows: Vec<Box<Window>>,
    pub locations: Vec<TileLocation>,
    pub surface: Surface,
    ids: HashMap<TilePosition, TileId>,
    vacant: Vec<TileId>,
}

/// The top left cell of the window around a tile.
pub(super) fn window_corner((column, row): TilePosition) -> (i128, i128) {
    (column * SIDE - MARGIN as i128, row * SIDE - MARGIN as i128)
}

/// The tile that holds a coordinate, and how far into it that is.
fn split(at: i128) -> (i128, i64) {
    // Dividing 128-bit numbers is slow, and hardly any pattern needs it.
    match i64::try_from(at) {
        Ok(at) => (at.div_euclid(SIDE as i64).into(), at.rem_euclid(SIDE as i64)),
        Err(_) => (at.div_euclid(SIDE), at.rem_euclid(SIDE) as i64),
    }
}

/// The tiles along one axis that meet `len` cells from `start`, and where each begins among those cells.
pub(super) fn covering(start: i128, len: u32) -> impl Iterator<Item = (i128, i64)> + Clone {
    let (first, into) = split(start);
    (first..).zip((-into..len.into()).step_by(SIDE as usize))
}

impl TileMap {
    pub fn new(surface: Surface) -> Self {
        let absent = TileLocation { place: (0, 0), neighbours: [ABSENT; 8], at_edge: false };
        Self {
            windows: vec![Box::default()],
            locations: vec![absent],
            surface,
            ids: HashMap::default(),
            vacant: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn ids(&self) -> Vec<TileId> {
        // By id rather than in the hash map's order: tiles made together are neighbours, in space and in memory.
        let mut ids = Vec::from_iter(self.ids.values().copied());
        ids.sort_unstable();
        ids
    }

    pub fn find(&self, place: TilePosition) -> TileId {
        self.ids.get(&place).copied().unwrap_or(ABSENT)
    }

    /// Adds an empty tile where there is none.
    pub fn insert(&mut self, place: TilePosition) -> TileId {
        let (x, y) = window_corner(place);
        let neighbours = DIRECTIONS.map(|(dx, dy)| self.find((place.0 + dx, place.1 + dy)));
        let location = TileLocation { place, neighbours, at_edge: !self.surface.holds(x, y, 64) };
        let id = self.vacant.pop().unwrap_or(self.locations.len() as TileId);
        if let Some(vacated) = self.locations.get_mut(id as usize) {
            *vacated = location;
        } else {
            self.locations.push(location);
            self.windows.push(Box::default());
        }
        self.ids.insert(place, id);
        self.link_neighbours(id, id);
        id
    }

    /// The tile must be empty.
    pub fn remove(&mut self, id: TileId) {
        self.ids.remove(&self.locations[id as usize].place);
        self.link_neighbours(id, ABSENT);
        self.vacant.push(id);
    }

    fn link_neighbours(&mut self, id: TileId, known_as: TileId) {
        for (direction, neighbour) in self.locations[id as usize].neighbours.into_iter().enumerate() {
            if neighbour != ABSENT {
                self.locations[neighbour as usize].neighbours[7 - direction] = known_as;
            }
        }
    }

    /// The window around a tile at the edge of a torus, cell by cell from wherever those really are.
    pub fn wrapped_window(&self, place: TilePosition) -> Window {
        let (left, top) = window_corner(place);
        let mut window = Window::EMPTY;
        for y in 0..64 {
            for piece in self.surface.pieces(left, top + y as i128) {
                let (row, into) = split(piece.y);
                for (column, begins) in covering(piece.x, piece.len) {
                    let cells = self.windows[self.find((column, row)) as usize].row(MARGIN + into as usize);
                    *window.row_mut(y) |= (shifted(cells >> MARGIN, begins) & low_bits(piece.len)) << piece.offset;
                }
            }
        }
        window
    }

    /// The places that [`Self::wrapped_window`] reads, which are also those whose windows read this tile.
    pub fn wrapped_neighbours(&self, place: TilePosition) -> Vec<TilePosition> {
        let (left, top) = window_corner(place);
        let mut places = Vec::new();
        for piece in (top..top + 64).flat_map(|y| self.surface.pieces(left, y)) {
            for place in covering(piece.x, piece.len).map(|(column, _)| (column, split(piece.y).0)) {
                if !places.contains(&place) {
                    places.push(place);
                }
            }
        }
        places
    }
}

/// The cells of 48x48 tiles as [`Cells`]. `corner` is the grid's top left cell.
pub(super) fn to_cells<'a>(
    tiles: impl Iterator<Item = (TilePosition, &'a Window)>,
    corner: (i128, i128),
) -> Result<Cells, EngineError> {
    // Listed in the order of their making, so that the memory of those that are done with can be used again.
    let mut leaves = Vec::new();
    let mut leaf_numbers = HashMap::default();
    for (place, window) in tiles.filter(|(_, window)| !window.is_empty()) {
        let (left, top) = window_corner(place);
        let (left, top) = (left + corner.0, top + corner.1);
        let mut quarters = [[[0; 64]; 2]; 2];
        for y in MARGIN..64 - MARGIN {
            let halves = u128::from(window.row(y)) << (left & 63);
            let down = y + (top & 63) as usize;
            quarters[down / 64][0][down % 64] = halves as u64;
            quarters[down / 64][1][down % 64] = (halves >> 64) as u64;
        }
        for (index, rows) in (0..).zip(quarters.as_flattened()).filter(|(_, rows)| **rows != [0; 64]) {
            let x = (left >> 6) + index % 2;
            let y = (top >> 6) + index / 2;
            if !UNIVERSE.contains(x * 64, y * 64) {
                return Err(EngineError::OutOfRange);
            }
            let number = *leaf_numbers.entry((x, y)).or_insert(leaves.len());
            match leaves.get_mut(number) {
                None => leaves.push((x, y, Box::new(*rows))),
                Some((_, _, leaf)) => leaf.iter_mut().zip(rows).for_each(|(row, more)| *row |= more),
            }
        }
    }
    drop(leaf_numbers);
    Ok(Cells::from_tiles(leaves))
}
