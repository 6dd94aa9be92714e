//! How much of a board is distinct. HashLife's costs follow this, where those of tiles follow the board's size.

use foldhash::HashSet;

use crate::cells::Cells;
use crate::node::Node;

pub(super) struct Variety {
    /// The nodes in memory. Equal ones count twice unless they are shared.
    pub nodes: u64,
    /// The tiles that differ in their cells.
    pub tiles: u64,
    /// The live cells of those tiles.
    pub population: u64,
}

impl Variety {
    pub fn of(cells: &Cells) -> Self {
        let mut nodes = HashSet::default();
        let mut tiles = HashSet::default();
        let mut population = 0;
        let mut stack = Vec::from_iter(cells.root());
        while let Some(node) = stack.pop() {
            if !nodes.insert(node.id()) {
                continue;
            }
            stack.extend(node.children().iter().flatten());
            if let Node::Leaf(leaf) = node
                && tiles.insert(&leaf.rows)
            {
                population += u64::from(leaf.population);
            }
        }
        Self { nodes: nodes.len() as u64, tiles: tiles.len() as u64, population }
    }
}
