//! Which small tiles exist, which are neighbours, and which must be computed in the next pass.

use foldhash::HashMap;

use super::square::{DIRECTIONS, MARGIN, SIDE, Square, TileMask};
use crate::bits::set_bits;
use crate::point::Point;

pub(super) type TileId = u32;

/// Stands for every tile that does not exist. Its square stays empty.
pub(super) const NO_TILE: TileId = 0;

/// A cleared map shrinks to this. Copying a hash table takes time for its capacity, which one large soup would otherwise
/// raise for all the soups after it.
const USUAL_TILES: usize = 224;

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// Counted in tiles. The first of the tile's own cells is `place * SIDE`.
    pub place: Point,
    /// By [`DIRECTIONS`], and then the tile itself.
    pub around: [TileId; 9],
    /// Those of `around` that exist.
    existing: TileMask,
    pub is_awake: bool,
}

impl Tile {
    fn set_neighbour(&mut self, direction: usize, id: TileId) {
        self.around[direction] = id;
        self.existing &= !(1 << direction);
        self.existing |= TileMask::from(id != NO_TILE) << direction;
    }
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
        self.ids.shrink_to(USUAL_TILES);
        self.unused.clear();
    }

    /// As a clone, in the memory that this map has.
    pub fn copy_from(&mut self, source: &Self) {
        self.squares.clone_from(&source.squares);
        self.tiles.clone_from(&source.tiles);
        self.awake.clone_from(&source.awake);
        self.ids.clone_from(&source.ids);
        self.unused.clone_from(&source.unused);
    }

    pub fn tile_count(&self) -> usize {
        self.ids.len()
    }

    /// Flips cells, and wakes the tiles that can see them.
    pub fn toggle(&mut self, cells: impl IntoIterator<Item = Point>) {
        let mut cells = cells.into_iter().peekable();
        while let Some(&first) = cells.peek() {
            let place = Point { x: first.x.div_euclid(SIDE), y: first.y.div_euclid(SIDE) };
            let id = self.ids.get(&place).copied().unwrap_or_else(|| self.create(place));
            let corner = square_corner(place);
            let mut flipped = Square::default();
            while let Some(cell) = cells.next_if(|&cell| is_own_cell(cell - corner)) {
                flipped.toggle(cell - corner);
                self.squares[id as usize].toggle(cell - corner);
            }
            self.wake(id, flipped.seen_by());
        }
    }

    /// Wakes some of the tiles around a tile, and creates those that do not exist.
    #[inline(always)]
    pub fn wake(&mut self, centre: TileId, which: TileMask) {
        let missing = which & !self.tiles[centre as usize].existing;
        if missing != 0 {
            self.create_around(centre, missing);
        }
        let tiles = &mut self.tiles[..];
        let around = tiles[centre as usize].around;
        // Every tile is written down, and kept only if it was asleep. That spares a branch that cannot be predicted.
        let mut count = self.awake.len();
        self.awake.extend_from_slice(&around);
        let awake = &mut self.awake[..];
        for direction in set_bits(which.into()) {
            let id = around[direction as usize];
            awake[count] = id;
            count += usize::from(!tiles[id as usize].is_awake);
            tiles[id as usize].is_awake = true;
        }
        self.awake.truncate(count);
    }

    /// Forgets the tiles that are empty and asleep, such as those that a spaceship has left behind.
    pub fn remove_empty_tiles(&mut self) {
        for id in 1..self.tiles.len() {
            let Tile { place, around, existing, is_awake } = self.tiles[id];
            let is_in_use = existing != 0;
            if is_in_use && !is_awake && self.squares[id].is_empty() {
                for (direction, &neighbour) in around[..8].iter().enumerate() {
                    self.tiles[neighbour as usize].set_neighbour(7 - direction, NO_TILE);
                }
                self.tiles[id] = Tile::default();
                self.ids.remove(&place);
                self.unused.push(id as TileId);
            }
        }
    }

    #[inline(never)]
    fn create_around(&mut self, centre: TileId, which: TileMask) {
        for direction in set_bits(which.into()) {
            self.create(self.tiles[centre as usize].place + DIRECTIONS[direction as usize]);
        }
    }

    fn create(&mut self, place: Point) -> TileId {
        let id = self.unused.pop().unwrap_or_else(|| {
            self.squares.push(Square::default());
            self.tiles.push(Tile::default());
            self.tiles.len() as TileId - 1
        });
        let mut tile = Tile { place, ..Tile::default() };
        tile.set_neighbour(8, id);
        for (direction, &step) in DIRECTIONS.iter().enumerate() {
            if let Some(&neighbour) = self.ids.get(&(place + step)) {
                tile.set_neighbour(direction, neighbour);
                self.tiles[neighbour as usize].set_neighbour(7 - direction, id);
            }
        }
        self.tiles[id as usize] = tile;
        self.ids.insert(place, id);
        id
    }
}

/// The top left cell of a tile's square, margin included.
pub(super) fn square_corner(place: Point) -> Point {
    place * SIDE - Point { x: MARGIN, y: MARGIN }
}

/// For a cell that is counted from the corner of a square.
fn is_own_cell(Point { x, y }: Point) -> bool {
    let own = MARGIN..MARGIN + SIDE;
    own.contains(&x) && own.contains(&y)
}
