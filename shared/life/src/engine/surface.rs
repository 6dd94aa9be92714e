//! What lies beyond the edges of a grid. Coordinates here count from the grid's top left cell.

use crate::grid::Grid;
use crate::universe::Universe;

#[derive(Clone, Copy)]
pub(crate) struct Surface {
    /// 0 for an infinite side.
    pub width: i128,
    pub height: i128,
    pub wraps: bool,
    shift_x: i128,
    shift_y: i128,
}

/// Neighbouring cells of one row of the grid, seen `offset` cells into a span that may cross an edge.
pub(super) struct Piece {
    pub x: i128,
    pub y: i128,
    pub len: u32,
    pub offset: u32,
}

impl Surface {
    pub fn of(grid: Grid) -> Self {
        let (width, height) = grid.size();
        let (wraps, shift_x, shift_y) = match grid {
            Grid::Torus { shift_x, shift_y, .. } => (true, shift_x.into(), shift_y.into()),
            _ => (false, 0, 0),
        };
        Self { width: width.into(), height: height.into(), wraps, shift_x, shift_y }
    }

    /// Whether the square of `side` cells whose top left cell is (x, y) lies wholly on the grid.
    pub fn holds(&self, x: i128, y: i128, side: i128) -> bool {
        let within = |start: i128, length: i128| length == 0 || (start >= 0 && start + side <= length);
        within(x, self.width) && within(y, self.height)
    }

    /// Which of the 64 cells from (x, y) eastwards are on the grid, without wrapping.
    pub fn mask(&self, x: i128, y: i128) -> u64 {
        let before = |column: i128| low_bits((column - x).clamp(0, 64) as u32);
        match (self.width, self.height == 0 || (0..self.height).contains(&y)) {
            (_, false) => 0,
            (0, true) => !0,
            (width, true) => before(width) & !before(0),
        }
    }

    /// Where the 64 cells from (x, y) eastwards really are on a torus. They must be near the grid.
    pub(super) fn pieces(&self, mut x: i128, mut y: i128) -> impl Iterator<Item = Piece> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            if offset >= 64 {
                return None;
            }
            (x, y) = self.wrap(x, y);
            let room = if self.width == 0 { 64 } else { self.width - x };
            let piece = Piece { x, y, len: room.min((64 - offset).into()) as u32, offset };
            x += i128::from(piece.len);
            offset += piece.len;
            Some(piece)
        })
    }

    /// Steps rather than divides, since a cell is seldom more than one lap away.
    pub fn wrap(&self, mut x: i128, mut y: i128) -> (i128, i128) {
        let lap = |at: i128, length: i128| if length == 0 { 0 } else { i128::from(at >= length) - i128::from(at < 0) };
        loop {
            let (dx, dy) = match (lap(x, self.width), lap(y, self.height)) {
                (0, 0) => return (x, y),
                (1, _) => (-self.width, self.shift_y),
                (-1, _) => (self.width, -self.shift_y),
                (_, 1) => (self.shift_x, -self.height),
                _ => (-self.shift_x, self.height),
            };
            x += dx;
            y += dy;
        }
    }
}

/// For how many generations HashLife can run a board: until a live cell could reach beyond an edge, and never if its
/// rule looks further than one cell or fills empty space.
pub(super) fn clearance(board: &Universe) -> u128 {
    if board.rule.range() > 1 || board.rule.fills_empty_space() {
        return 0;
    }
    let grid = board.rule.grid();
    if grid == Grid::Unbounded {
        return u128::MAX;
    }
    let Some(bounds) = board.cells.bounds() else { return u128::MAX };
    let area = grid.area();
    let left = bounds.x.abs_diff(area.x);
    let top = bounds.y.abs_diff(area.y);
    left.min(top).min(area.width - left - bounds.width).min(area.height - top - bounds.height)
}

/// A word whose lowest `count` bits are set, for a count up to 64.
pub(super) fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// `word` moved `bits` towards its high end, or towards its low end if `bits` is negative.
pub(super) fn shifted(word: u64, bits: i64) -> u64 {
    if bits >= 0 { word.unbounded_shl(bits as u32) } else { word.unbounded_shr(-bits as u32) }
}
