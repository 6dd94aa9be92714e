//! Which small tiles exist, which are neighbours, and which must be computed in the next pass.

use foldhash::HashMap;

use super::square::{DIRECTIONS, MARGIN, SIDE, Square, TileMask};
use crate::bits::set_bits;
use crate::point::Point;

pub(super) type TileId = u32;

/// Stands for every tile that does not exist. Its square stays empty.
pub(super) const NO_TILE: TileId = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// Counted in tiles. The first of the tile's own cells is `place * SIDE`.
    pub place: Point,
    /// By [`DIRECTIONS`], and then the tile itself.
    pub around: [TileId; 9],
    pub is_awake: bool,
}

/// A tile sleeps while nothing in its square has changed over a pass, since the next pass would give it the same cells
/// again. That covers all that has a period of 1, 2 or 4.
#[derive(Clone)]
pub(super) struct TileMap {
    /// Each tile's own cells, with empty margins.
    pub squares: Vec<Square>,
    pub tiles: Vec<Tile>,
    pub awake: Vec<TileId>,
    ids: HashMap<Point, TileId>,
    unused: Vec<TileId>,
}

impl TileMap {
    pub fn new() -> Self {
        let squares = vec![Square::default()];
        Self { squares, tiles: vec![Tile::default()], awake: Vec::new(), ids: HashMap::default(), unused: Vec::new() }
    }

    /// Keeps the memory.
    pub fn clear(&mut self) {
        self.squares.truncate(1);
        self.tiles.truncate(1);
        self.awake.clear();
        self.ids.clear();
        self.unused.clear();
    }

    pub fn tile_count(&self) -> usize {
        self.ids.len()
    }

    /// Flips cells, and wakes the tiles that can see them.
    pub fn toggle(&mut self, cells: impl IntoIterator<Item = Point>) {
        let place_of = |cell: Point| Point { x: cell.x.div_euclid(SIDE), y: cell.y.div_euclid(SIDE) };
        let mut cells = cells.into_iter().peekable();
        while let Some(&first) = cells.peek() {
            let place = place_of(first);
            let id = self.ids.get(&place).copied().unwrap_or_else(|| self.create(place));
            let mut flipped = Square::default();
            while let Some(cell) = cells.next_if(|&cell| place_of(cell) == place) {
                flipped.toggle(cell - square_corner(place));
                self.squares[id as usize].toggle(cell - square_corner(place));
            }
            self.wake(id, flipped.seen_by());
        }
    }

    /// Wakes some of the tiles around a tile, and creates those that do not exist.
    #[inline(always)]
    pub fn wake(&mut self, centre: TileId, which: TileMask) {
        for direction in set_bits(which.into()) {
            let mut id = self.tiles[centre as usize].around[direction as usize];
            if id == NO_TILE {
                id = self.create(self.tiles[centre as usize].place + DIRECTIONS[direction as usize]);
            }
            // Without a branch, which the processor could not predict.
            let was_awake = std::mem::replace(&mut self.tiles[id as usize].is_awake, true);
            self.awake.push(id);
            self.awake.truncate(self.awake.len() - usize::from(was_awake));
        }
    }

    /// Forgets the tiles that are empty and asleep, such as those that a spaceship has left behind.
    pub fn remove_empty_tiles(&mut self) {
        for id in 1..self.tiles.len() {
            let Tile { place, around, is_awake } = self.tiles[id];
            let is_in_use = around[8] != NO_TILE;
            if is_in_use && !is_awake && self.squares[id].is_empty() {
                for (direction, &neighbour) in around[..8].iter().enumerate() {
                    self.tiles[neighbour as usize].around[7 - direction] = NO_TILE;
                }
                self.tiles[id] = Tile::default();
                self.ids.remove(&place);
                self.unused.push(id as TileId);
            }
        }
    }

    #[inline(never)]
    fn create(&mut self, place: Point) -> TileId {
        let id = self.unused.pop().unwrap_or_else(|| {
            self.squares.push(Square::default());
            self.tiles.push(Tile::default());
            self.tiles.len() as TileId - 1
        });
        let mut around = [id; 9];
        for (direction, &step) in DIRECTIONS.iter().enumerate() {
            around[direction] = self.ids.get(&(place + step)).copied().unwrap_or(NO_TILE);
            // What this writes to `NO_TILE` is never read.
            self.tiles[around[direction] as usize].around[7 - direction] = id;
        }
        self.tiles[id as usize] = Tile { place, around, is_awake: false };
        self.ids.insert(place, id);
        id
    }
}

/// The top left cell of a tile's square, margin included.
pub(super) fn square_corner(place: Point) -> Point {
    place * SIDE - Point { x: MARGIN, y: MARGIN }
}
