//! The eight ways to turn and flip a pattern.

use std::array;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::bits::set_bits;
use crate::cells::Cells;
use crate::node::{Node, Tile};
use crate::states::CellStates;

/// Rotations are clockwise. `flipX` swaps left and right, and `flipY` top and bottom. `swapXY` mirrors in the diagonal
/// from the top left, and `swapXYFlip` in the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Orientation {
    #[default]
    Identity,
    Rotate90,
    Rotate180,
    Rotate270,
    FlipX,
    FlipY,
    #[serde(rename = "swapXY")]
    SwapXy,
    #[serde(rename = "swapXYFlip")]
    SwapXyFlip,
}

impl Orientation {
    /// Where (x, y) goes in a square whose coordinates run from 0 to `last`.
    fn place(self, x: usize, y: usize, last: usize) -> (usize, usize) {
        match self {
            Self::Identity => (x, y),
            Self::Rotate90 => (last - y, x),
            Self::Rotate180 => (last - x, last - y),
            Self::Rotate270 => (y, last - x),
            Self::FlipX => (last - x, y),
            Self::FlipY => (x, last - y),
            Self::SwapXy => (y, x),
            Self::SwapXyFlip => (last - y, last - x),
        }
    }
}

impl CellStates {
    /// The cells turned about the top left corner of the cell (0, 0). Keeps sharing.
    pub fn oriented(&self, orientation: Orientation) -> Self {
        Self::from_planes(self.planes().map(|plane| plane.oriented(orientation)))
    }
}

impl Cells {
    fn oriented(&self, orientation: Orientation) -> Self {
        if orientation == Orientation::Identity {
            return self.clone();
        }
        let root = self.root().and_then(|root| turn_node(root, orientation, &mut HashMap::default()));
        Self::from_root(root, self.level())
    }
}

fn turn_node(node: &Node, orientation: Orientation, done: &mut HashMap<usize, Option<Node>>) -> Option<Node> {
    if let Some(known) = done.get(&node.id()) {
        return known.clone();
    }
    let turned = if let Some(rows) = node.rows() {
        Node::leaf(&turn_tile(rows, orientation))
    } else {
        let mut children = array::from_fn(|_| None);
        for (index, child) in node.children().iter().enumerate() {
            let (x, y) = orientation.place(index % 2, index / 2, 1);
            children[2 * y + x] = child.as_ref().and_then(|child| turn_node(child, orientation, done));
        }
        Node::branch(children)
    };
    done.insert(node.id(), turned.clone());
    turned
}

fn turn_tile(rows: &Tile, orientation: Orientation) -> Tile {
    let mut turned = [0; 64];
    for (y, &row) in rows.iter().enumerate() {
        for x in set_bits(row) {
            let (x, y) = orientation.place(x as usize, y, 63);
            turned[y] |= 1 << x;
        }
    }
    turned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_orientation_moves_a_cell_where_its_name_says() {
        for (orientation, expected) in [
            (Orientation::Identity, (200, 3)),
            (Orientation::Rotate90, (-4, 200)),
            (Orientation::Rotate180, (-201, -4)),
            (Orientation::Rotate270, (3, -201)),
            (Orientation::FlipX, (-201, 3)),
            (Orientation::FlipY, (200, -4)),
            (Orientation::SwapXy, (3, 200)),
            (Orientation::SwapXyFlip, (-4, -201)),
        ] {
            let turned = Cells::from_iter([(200, 3)]).oriented(orientation);
            assert_eq!(turned, Cells::from_iter([expected]), "{orientation:?}");
        }
    }
}
