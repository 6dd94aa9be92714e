//! The immutable quadtree under [`Cells`](crate::Cells). Equal parts may be shared, and empty parts are absent.

use std::sync::Arc;

use num_bigint::BigUint;

/// 64x64 cells. Bit i of row y is the cell in column i.
pub(crate) type Tile = [u64; 64];

/// A node of level k is 2^k cells square, and this is the level of a leaf.
pub(crate) const TILE_LEVEL: u32 = 6;

/// The level of the largest root. It leaves room in an `i128` for the sum or difference of two coordinates.
pub(crate) const MAX_LEVEL: u32 = 126;

/// What a leaf costs in memory, with an entry in a table of them.
pub(crate) const TILE_COST_BYTES: u64 = 640;

/// What a branch costs in memory, with an entry in a table of them.
pub(crate) const BRANCH_COST_BYTES: u64 = 160;

/// The quarters of a square: north-west, north-east, south-west, south-east.
pub(crate) type Children = [Option<Node>; 4];

/// A square with at least one live cell. Cloning shares it.
#[derive(Clone)]
pub(crate) enum Node {
    Leaf(Arc<Leaf>),
    Branch(Arc<Branch>),
}

pub(crate) struct Leaf {
    pub rows: Tile,
    pub population: u32,
}

pub(crate) struct Branch {
    pub children: Children,
    population: BigUint,
    tile_count: u64,
}

impl Node {
    /// A leaf, or nothing if no cell is alive.
    pub fn leaf(rows: &Tile) -> Option<Self> {
        let population = rows.iter().map(|row| row.count_ones()).sum();
        (population > 0).then(|| Self::Leaf(Arc::new(Leaf { rows: *rows, population })))
    }

    /// A branch over children of one level, or nothing if all are absent.
    pub fn branch(children: Children) -> Option<Self> {
        let mut population = BigUint::ZERO;
        let mut tile_count = 0u64;
        for child in children.iter().flatten() {
            match child {
                Self::Leaf(leaf) => population += leaf.population,
                Self::Branch(branch) => population += &branch.population,
            }
            tile_count = tile_count.saturating_add(child.tile_count());
        }
        (tile_count > 0).then(|| Self::Branch(Arc::new(Branch { children, population, tile_count })))
    }

    /// The same for clones of a node and for no other living node: a key for memoising.
    pub fn id(&self) -> usize {
        match self {
            Self::Leaf(leaf) => Arc::as_ptr(leaf).addr(),
            Self::Branch(branch) => Arc::as_ptr(branch).addr(),
        }
    }

    pub fn population(&self) -> BigUint {
        match self {
            Self::Leaf(leaf) => leaf.population.into(),
            Self::Branch(branch) => branch.population.clone(),
        }
    }

    /// How many leaves the node would have without sharing. Saturates.
    pub fn tile_count(&self) -> u64 {
        match self {
            Self::Leaf(_) => 1,
            Self::Branch(branch) => branch.tile_count,
        }
    }

    /// The cells of a leaf.
    pub fn rows(&self) -> Option<&Tile> {
        match self {
            Self::Leaf(leaf) => Some(&leaf.rows),
            Self::Branch(_) => None,
        }
    }

    /// The quarters of a branch. A leaf has none.
    pub fn children(&self) -> &Children {
        match self {
            Self::Leaf(_) => &[None, None, None, None],
            Self::Branch(branch) => &branch.children,
        }
    }
}

/// The top left cell of quarter `index` of the square of `level` whose top left cell is (x, y).
pub(crate) fn quarter_corner(x: i128, y: i128, level: u32, index: usize) -> (i128, i128) {
    let half = 1 << (level - 1);
    (x + half * (index & 1) as i128, y + half * (index >> 1) as i128)
}
