//! A set of live cells of any extent. Nothing here costs more than the distinct nodes that it touches.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{array, fmt};

use num_bigint::BigUint;

use crate::bits::set_bits;
use crate::budget::NEVER_CANCELLED;
use crate::node::{MAX_LEVEL, Node, TILE_LEVEL, Tile, quarter_corner};
use crate::rect::{Rect, UNIVERSE};

/// A set of live cells, cheap to clone. Coordinates run from -2^125 to 2^125 - 1.
#[derive(Clone)]
pub struct Cells {
    /// Centred on the origin, and as small as it can be, so that equal sets have trees of one shape.
    root: Option<Node>,
    level: u32,
}

/// The smallest root is a branch, since the origin is a corner of four tiles.
const MIN_LEVEL: u32 = TILE_LEVEL + 1;

impl Default for Cells {
    fn default() -> Self {
        Self { root: None, level: MIN_LEVEL }
    }
}

impl Cells {
    /// The cells of a branch of `level` (7 to [`MAX_LEVEL`]) whose centre is the origin.
    pub(crate) fn from_root(mut root: Option<Node>, mut level: u32) -> Self {
        assert!((MIN_LEVEL..=MAX_LEVEL).contains(&level), "a root of level {level}");
        // The root shrinks to its centre for as long as all its grandchildren are there.
        while let Some(node) = &root
            && level > MIN_LEVEL
        {
            let centre = array::from_fn(|i| node.children()[i].as_ref().and_then(|it| it.children()[3 - i].clone()));
            if centre.iter().flatten().count()
                < node.children().iter().flatten().flat_map(Node::children).flatten().count()
            {
                break;
            }
            root = Node::branch(centre);
            level -= 1;
        }
        if root.is_some() { Self { root, level } } else { Self::default() }
    }

    /// The root, a branch centred on the origin, unless no cell is alive.
    pub(crate) fn root(&self) -> Option<&Node> {
        self.root.as_ref()
    }

    /// The root, with empty space around it to make it up to `level`.
    pub(crate) fn root_at(&self, level: u32) -> Option<Node> {
        (self.level..level).try_fold(self.root.clone()?, |root, _| doubled(&root))
    }

    /// The level of the root: at least 7.
    pub(crate) fn level(&self) -> u32 {
        self.level
    }

    /// Either coordinate of the root's top left cell.
    pub(crate) fn corner(&self) -> i128 {
        -1 << (self.level - 1)
    }

    /// Takes `(tile_x, tile_y, rows)` in any order, where a tile's top left cell is (64 tile_x, 64 tile_y). Tiles may
    /// be empty, and those at one place are merged.
    pub(crate) fn from_tiles<T: Borrow<Tile>>(tiles: impl IntoIterator<Item = (i128, i128, T)>) -> Self {
        let leaves = tiles.into_iter().filter_map(|(x, y, rows)| Some((x, y, Node::leaf(rows.borrow())?)));
        Self::from_leaves(leaves.collect(), &NEVER_CANCELLED)
    }

    /// As [`Self::from_tiles`], for tiles that are leaves already. Once `cancel` is set, the remaining leaves are left
    /// out, so the caller must check the flag before using the result.
    pub(crate) fn from_leaves(mut leaves: Vec<(i128, i128, Node)>, cancel: &AtomicBool) -> Self {
        let reach = leaves.iter().fold(0, |reach, &(x, y, _)| reach | x.max(!x) | y.max(!y));
        let level = MIN_LEVEL + (i128::BITS - reach.leading_zeros());
        let corner = -1 << (level - MIN_LEVEL);
        Self::from_root(build_tree(&mut leaves, corner, corner, level - TILE_LEVEL, cancel), level)
    }

    /// Every tile with a live cell, as `(tile_x, tile_y, rows)`, in Z order. Shared nodes are expanded, so look at
    /// [`Self::tile_count`] first.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = (i128, i128, &Tile)> {
        let mut stack = Vec::from_iter(self.root().map(|root| (root, self.corner(), self.corner(), self.level)));
        std::iter::from_fn(move || {
            loop {
                let (node, x, y, level) = stack.pop()?;
                if let Node::Leaf(leaf) = node {
                    return Some((x >> TILE_LEVEL, y >> TILE_LEVEL, &leaf.rows));
                }
                for (index, child) in node.children().iter().enumerate().rev() {
                    let (x, y) = quarter_corner(x, y, level, index);
                    stack.extend(child.as_ref().map(|child| (child, x, y, level - 1)));
                }
            }
        })
    }

    /// Every live cell as `(x, y)`, tile by tile. There may be too many to visit: look at the population first.
    pub fn iter(&self) -> impl Iterator<Item = (i128, i128)> {
        self.tiles().flat_map(|(tile_x, tile_y, rows)| {
            let in_row = move |(y, &row)| set_bits(row).map(move |x| (tile_x * 64 + i128::from(x), tile_y * 64 + y));
            (0..).zip(rows).flat_map(in_row)
        })
    }

    /// How many 64x64 tiles hold a live cell. Saturates.
    pub fn tile_count(&self) -> u64 {
        self.root().map_or(0, Node::tile_count)
    }

    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    pub fn population(&self) -> BigUint {
        self.root().map(Node::population).unwrap_or_default()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        let root = self.root()?;
        let columns = |rows: &Tile| rows.iter().fold(0, |all, row| all | row);
        let lines = |rows: &Tile| rows.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
        let left = margin(root, self.level, [0, 2], |rows| columns(rows).trailing_zeros());
        let right = margin(root, self.level, [1, 3], |rows| columns(rows).leading_zeros());
        let top = margin(root, self.level, [0, 1], |rows| lines(rows).trailing_zeros());
        let bottom = margin(root, self.level, [2, 3], |rows| lines(rows).leading_zeros());
        let side = 1 << self.level;
        let x = self.corner() + left as i128;
        let y = self.corner() + top as i128;
        Some(Rect { x, y, width: side - left - right, height: side - top - bottom })
    }

    pub fn get(&self, x: i128, y: i128) -> bool {
        if !Rect::centred(self.level).contains(x, y) {
            return false;
        }
        let x = x - self.corner();
        let y = y - self.corner();
        let mut level = self.level;
        let mut node = self.root();
        loop {
            match node {
                None => return false,
                Some(Node::Leaf(leaf)) => return leaf.rows[(y & 63) as usize] >> (x & 63) & 1 == 1,
                Some(Node::Branch(branch)) => node = branch.children[quarter_of(x, y, level)].as_ref(),
            }
            level -= 1;
        }
    }

    /// Sets one cell, leaving clones as they were.
    ///
    /// # Panics
    /// If a coordinate is out of range.
    pub fn set(&mut self, x: i128, y: i128, alive: bool) {
        assert!(UNIVERSE.contains(x, y), "the cell ({x}, {y}) is out of range");
        let mut root = self.root.take();
        let mut level = self.level;
        while !Rect::centred(level).contains(x, y) {
            root = root.and_then(|root| doubled(&root));
            level += 1;
        }
        let half = 1 << (level - 1);
        *self = Self::from_root(with_cell(root.as_ref(), level, x + half, y + half, alive), level);
    }
}

/// A branch twice as wide, with `branch` in its centre.
pub(crate) fn doubled(branch: &Node) -> Option<Node> {
    let quarter = |i: usize| Node::branch(array::from_fn(|j| branch.children()[i].clone().filter(|_| j == 3 - i)));
    Node::branch(array::from_fn(quarter))
}

/// The quarter of a square of `level` that holds a cell, counted from the top left of the root.
fn quarter_of(x: i128, y: i128, level: u32) -> usize {
    (x >> (level - 1) & 1 | (y >> (level - 1) & 1) << 1) as usize
}

fn with_cell(node: Option<&Node>, level: u32, x: i128, y: i128, alive: bool) -> Option<Node> {
    if level == TILE_LEVEL {
        let mut rows = node.and_then(Node::rows).copied().unwrap_or([0; 64]);
        let row = &mut rows[(y & 63) as usize];
        *row = *row & !(1 << (x & 63)) | u64::from(alive) << (x & 63);
        return Node::leaf(&rows);
    }
    let mut children = node.map(Node::children).cloned().unwrap_or_default();
    let child = &mut children[quarter_of(x, y, level)];
    *child = with_cell(child.as_ref(), level - 1, x, y, alive);
    Node::branch(children)
}

/// The node over the 2^`depth` tiles square whose top left tile is (x, y).
fn build_tree(leaves: &mut [(i128, i128, Node)], x: i128, y: i128, depth: u32, cancel: &AtomicBool) -> Option<Node> {
    match (&*leaves, depth) {
        ([], _) => None,
        ([(_, _, only)], 0) => Some(only.clone()),
        (_, 0) => {
            let mut merged = [0; 64];
            for (_, _, node) in &*leaves {
                let Node::Leaf(leaf) = node else { unreachable!("only leaves are gathered") };
                merged.iter_mut().zip(leaf.rows).for_each(|(row, more)| *row |= more);
            }
            Node::leaf(&merged)
        }
        _ if cancel.load(Ordering::Relaxed) => None,
        _ => {
            let (middle_x, middle_y) = quarter_corner(x, y, depth, 3);
            let (north, south) = partition(leaves, |leaf| leaf.1 < middle_y);
            let (north_west, north_east) = partition(north, |leaf| leaf.0 < middle_x);
            let (south_west, south_east) = partition(south, |leaf| leaf.0 < middle_x);
            Node::branch([
                build_tree(north_west, x, y, depth - 1, cancel),
                build_tree(north_east, middle_x, y, depth - 1, cancel),
                build_tree(south_west, x, middle_y, depth - 1, cancel),
                build_tree(south_east, middle_x, middle_y, depth - 1, cancel),
            ])
        }
    }
}

fn partition<T>(items: &mut [T], goes_first: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut split = 0;
    for index in 0..items.len() {
        if goes_first(&items[index]) {
            items.swap(split, index);
            split += 1;
        }
    }
    items.split_at_mut(split)
}

/// The empty space between one edge of `root` and the first live cell. `near` names the quarters along that edge.
fn margin(root: &Node, level: u32, near: [usize; 2], of_tile: impl Fn(&Tile) -> u32) -> u128 {
    let mut nearest = vec![root];
    let mut margin = 0;
    for level in (TILE_LEVEL..level).rev() {
        let along = |quarters: [usize; 2]| -> Vec<&Node> {
            nearest.iter().flat_map(|node| quarters.map(|index| node.children()[index].as_ref())).flatten().collect()
        };
        let mut next = along(near);
        if next.is_empty() {
            next = along(near.map(|index| 3 - index));
            margin += 1 << level;
        }
        next.sort_unstable_by_key(|node| node.id());
        next.dedup_by_key(|node| node.id());
        nearest = next;
    }
    let tiles = nearest.iter().filter_map(|node| node.rows());
    margin + u128::from(tiles.map(of_tile).min().expect("a node has a live cell"))
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.level == other.level && nodes_equal(&self.root, &other.root, &mut HashSet::new())
    }
}

impl Eq for Cells {}

/// `seen` holds the pairs of branches met before. They were equal, or the comparison would have ended.
fn nodes_equal(a: &Option<Node>, b: &Option<Node>, seen: &mut HashSet<(usize, usize)>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) if a.id() == b.id() => true,
        (Some(Node::Leaf(a)), Some(Node::Leaf(b))) => a.rows == b.rows,
        (Some(a), Some(b)) => {
            !seen.insert((a.id(), b.id()))
                || a.children().iter().zip(b.children()).all(|(a, b)| nodes_equal(a, b, seen))
        }
        _ => a.is_none() && b.is_none(),
    }
}

/// Collects live cells as `(x, y)`. Panics if a coordinate is out of range.
impl FromIterator<(i128, i128)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i128, i128)>>(cells: I) -> Self {
        let mut tiles = BTreeMap::new();
        for (x, y) in cells {
            tiles.entry((x >> TILE_LEVEL, y >> TILE_LEVEL)).or_insert([0; 64])[(y & 63) as usize] |= 1u64 << (x & 63);
        }
        Self::from_tiles(tiles.iter().map(|(&(x, y), rows)| (x, y, rows)))
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells in {:?}, starting ", self.population(), self.bounds())?;
        f.debug_list().entries(self.iter().take(40)).finish()
    }
}
