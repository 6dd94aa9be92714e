//! Comparing a set of cells with one that has moved, at the cost of their distinct nodes.

use std::array;

use foldhash::HashSet;

use crate::cells::Cells;
use crate::node::{Node, quarter_corner};

/// Four squares of one level that make a larger one: north-west, north-east, south-west, south-east.
type Quad<'a> = [Option<&'a Node>; 4];

impl Cells {
    /// Whether moving these cells by (dx, dy) gives `other`.
    pub(crate) fn equals_when_moved(&self, dx: i128, dy: i128, other: &Self) -> bool {
        if self.population() != other.population() {
            return false;
        }
        let Some(root) = self.root() else { return true };
        let other_level = self.level().max(other.level());
        let other_root = other.root_at(other_level);
        let level = self.level() - 1;
        let mut search = Search { dx, dy, seen: HashSet::default() };
        root.children().iter().enumerate().all(|(index, child)| {
            let (x, y) = quarter_corner(self.corner(), self.corner(), self.level(), index);
            let around = array::from_fn(|index| {
                let (x, y) = quarter_corner(x + dx, y + dy, level + 1, index);
                square_holding(other_root.as_ref(), other_level, x, y, level)
            });
            child.as_ref().is_none_or(|child| search.is_within(child, around, level))
        })
    }
}

/// The square of `level` that holds the cell (x, y), under a root that is centred on the origin.
fn square_holding(root: Option<&Node>, root_level: u32, x: i128, y: i128, level: u32) -> Option<&Node> {
    let half = 1 << (root_level - 1);
    if !(-half..half).contains(&x) || !(-half..half).contains(&y) {
        return None;
    }
    let quarter = |level: u32| ((x + half) >> level & 1 | ((y + half) >> level & 1) << 1) as usize;
    (level..root_level).rev().try_fold(root?, |node, level| node.children()[quarter(level)].as_ref())
}

struct Search {
    dx: i128,
    dy: i128,
    /// What has been compared before. It matched, or the search would have ended.
    seen: HashSet<(usize, [Option<usize>; 4])>,
}

impl Search {
    /// Whether every live cell of `node`, once moved, is alive in `around`, the squares that it then lies across.
    fn is_within(&mut self, node: &Node, around: Quad, level: u32) -> bool {
        if !self.seen.insert((node.id(), around.map(|square| square.map(Node::id)))) {
            return true;
        }
        if let Some(rows) = node.rows() {
            let word = |index: usize, y: usize| around[index].and_then(Node::rows).map_or(0, |rows| rows[y % 64]);
            let both = |y: usize| u128::from(word(y / 64 * 2, y)) | u128::from(word(y / 64 * 2 + 1, y)) << 64;
            let moved_back = |y: usize| (both(y + (self.dy & 63) as usize) >> (self.dx & 63)) as u64;
            return rows.iter().enumerate().all(|(y, row)| row & !moved_back(y) == 0);
        }
        // The quarters of `around` make a grid of 4x4, and the move's next bit says where in it the node begins.
        let in_grid = |x: usize, y: usize| around[y / 2 * 2 + x / 2]?.children()[y % 2 * 2 + x % 2].as_ref();
        let left = (self.dx >> (level - 1) & 1) as usize;
        let top = (self.dy >> (level - 1) & 1) as usize;
        node.children().iter().enumerate().all(|(index, child)| {
            let around = array::from_fn(|i| in_grid(left + index % 2 + i % 2, top + index / 2 + i / 2));
            child.as_ref().is_none_or(|child| self.is_within(child, around, level - 1))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::tests::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn only_the_moved_cells_are_equal(
            live in prop::collection::vec((-300..300i128, -300..300i128), 1..40),
            (dx, dy) in prop_oneof![(-3..3i128, -3..3i128), (-5000..5000i128, -5000..5000i128)],
        ) {
            let cells = Cells::from_iter(live.iter().copied());
            let mut moved = Cells::from_iter(live.iter().map(|&(x, y)| (x + dx, y + dy)));
            prop_assert!(cells.equals_when_moved(dx, dy, &moved));
            prop_assert!(!cells.equals_when_moved(dx, dy + 1, &moved));
            moved.set(live[0].0 + dx, live[0].1 + dy, false);
            moved.set(dx + 300, dy, true);
            prop_assert!(!cells.equals_when_moved(dx, dy, &moved));
        }
    }
}
