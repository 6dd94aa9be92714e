//! Cropping and moving cell sets.

use std::array;

use foldhash::HashMap;

use crate::budget::Budget;
use crate::canvas::{Canvas, too_far_from_origin};
use crate::cells::{Cells, doubled};
use crate::error::Error;
use crate::node::{BRANCH_COST_BYTES, MAX_LEVEL, Node, TILE_COST_BYTES, TILE_LEVEL, quarter_corner};
use crate::rect::Rect;

/// Left, top, right and bottom, the last two exclusive, counted from the top left of a node.
type Window = [i128; 4];

impl Cells {
    /// Only the cells inside a rectangle. Keeps sharing.
    pub(crate) fn cropped(&self, area: Rect) -> Self {
        let right = area.x.saturating_add_unsigned(area.width);
        let bottom = area.y.saturating_add_unsigned(area.height);
        let window = [area.x, area.y, right, bottom].map(|edge| edge.saturating_sub(self.corner()));
        let root = self.root().and_then(|root| crop(root, self.level(), window, &mut HashMap::default()));
        Self::from_root(root, self.level())
    }

    /// The cells moved by any distance. Expands shared nodes.
    pub(crate) fn moved(&self, dx: i128, dy: i128, budget: Budget) -> Result<Self, Error> {
        if (dx, dy) == (0, 0) {
            return Ok(self.clone());
        }
        let mut canvas = Canvas::new(budget);
        for (tile_x, tile_y, rows) in self.tiles() {
            for (y, &row) in (tile_y * 64..).zip(rows) {
                canvas.draw((tile_x * 64).saturating_add(dx), y.saturating_add(dy), row)?;
            }
        }
        canvas.finish()
    }

    /// The cells moved by one row. Keeps sharing.
    pub(crate) fn shifted_one_row(&self, direction: RowShift, budget: Budget) -> Result<Self, Error> {
        if self.level() == MAX_LEVEL {
            return Err(too_far_from_origin());
        }
        let root = self.root().and_then(doubled);
        let level = self.level() + 1;
        let mut shifter =
            RowShifter { direction, budget, done: HashMap::default(), edges: HashMap::default(), bytes: 0 };
        let moved = match direction {
            RowShift::Up => shifter.between(&root, &None, level)?,
            RowShift::Down => shifter.between(&None, &root, level)?,
        };
        Ok(Self::from_root(moved, level))
    }
}

fn crop(node: &Node, level: u32, window: Window, done: &mut HashMap<(usize, Window), Option<Node>>) -> Option<Node> {
    let side = 1 << level;
    let window @ [left, top, right, bottom] = window.map(|edge| edge.clamp(0, side));
    if left >= right || top >= bottom {
        return None;
    }
    if window == [0, 0, side, side] {
        return Some(node.clone());
    }
    if let Some(known) = done.get(&(node.id(), window)) {
        return known.clone();
    }
    let cropped = if let Some(rows) = node.rows() {
        let columns = u64::MAX >> (64 - (right - left)) << left;
        Node::leaf(&array::from_fn(|y| if (top..bottom).contains(&(y as i128)) { rows[y] & columns } else { 0 }))
    } else {
        Node::branch(array::from_fn(|index| {
            let (x, y) = quarter_corner(0, 0, level, index);
            crop(node.children()[index].as_ref()?, level - 1, [left - x, top - y, right - x, bottom - y], done)
        }))
    };
    done.insert((node.id(), window), cropped.clone());
    cropped
}

#[derive(Clone, Copy)]
pub(crate) enum RowShift {
    Up,
    Down,
}

struct RowShifter<'a> {
    direction: RowShift,
    budget: Budget<'a>,
    done: HashMap<[Option<usize>; 2], Option<Node>>,
    /// What [`Self::loses_cells`] found for each branch.
    edges: HashMap<usize, bool>,
    bytes: u128,
}

impl RowShifter<'_> {
    /// Of two squares, one above the other: what is in the upper after moving up, or in the lower after moving down.
    fn between(&mut self, upper: &Option<Node>, lower: &Option<Node>, level: u32) -> Result<Option<Node>, Error> {
        // A neighbour that brings no cell is left out. Otherwise a square would be copied for each neighbour it has.
        let direction = self.direction;
        let (upper, lower) = match direction {
            RowShift::Up if !self.loses_cells(lower) => (upper, &None),
            RowShift::Down if !self.loses_cells(upper) => (&None, lower),
            _ => (upper, lower),
        };
        let key = [upper, lower].map(|node| node.as_ref().map(Node::id));
        if key == [None, None] {
            return Ok(None);
        }
        if let Some(known) = self.done.get(&key) {
            return Ok(known.clone());
        }
        self.bytes += u128::from(if level == TILE_LEVEL { TILE_COST_BYTES } else { BRANCH_COST_BYTES });
        self.budget.check_cancel()?;
        self.budget.limits.check_memory(self.bytes)?;
        let moved = if level == TILE_LEVEL {
            let rows = [upper, lower].map(|node| node.as_ref().and_then(Node::rows).copied().unwrap_or([0; 64]));
            let first = match self.direction {
                RowShift::Up => 1,
                RowShift::Down => 63,
            };
            Node::leaf(&array::from_fn(|y| rows.as_flattened()[first + y]))
        } else {
            // The eight quarters, numbered in reading order. Each new quarter comes from one and the one below it.
            let quarter = |i: usize| [upper, lower][i / 4].as_ref().map_or(&None, |node| &node.children()[i % 4]);
            let first = match self.direction {
                RowShift::Up => 0,
                RowShift::Down => 2,
            };
            let mut children = [None, None, None, None];
            for (index, child) in (first..).zip(&mut children) {
                *child = self.between(quarter(index), quarter(index + 2), level - 1)?;
            }
            Node::branch(children)
        };
        self.done.insert(key, moved.clone());
        Ok(moved)
    }

    /// Whether the row that moves out of a square has a live cell.
    fn loses_cells(&mut self, node: &Option<Node>) -> bool {
        let Some(node) = node else { return false };
        let (row, quarters) = match self.direction {
            RowShift::Up => (0, &node.children()[..2]),
            RowShift::Down => (63, &node.children()[2..]),
        };
        if let Some(rows) = node.rows() {
            return rows[row] != 0;
        }
        if let Some(&known) = self.edges.get(&node.id()) {
            return known;
        }
        let loses_cells = quarters.iter().any(|quarter| self.loses_cells(quarter));
        self.edges.insert(node.id(), loses_cells);
        loses_cells
    }
}
