//! Combining cell sets, for pasting and filling. Shared nodes stay shared, unless a function says otherwise.

use std::array;
use std::sync::atomic::AtomicBool;

use foldhash::HashMap;

use crate::budget::Budget;
use crate::cells::Cells;
use crate::error::Error;
use crate::limits::Limits;
use crate::node::{MAX_LEVEL, Node, TILE_LEVEL};
use crate::rect::Rect;

impl Cells {
    /// Every cell of a rectangle, however large, as far as coordinates reach.
    pub fn filled(area: Rect) -> Self {
        let mut full = Node::leaf(&[u64::MAX; 64]);
        for _ in TILE_LEVEL..MAX_LEVEL {
            full = Node::branch(array::from_fn(|_| full.clone()));
        }
        Self::from_root(full, MAX_LEVEL).cropped(area)
    }

    /// The cells that are in either set.
    pub fn union(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours | theirs)
    }

    /// The cells that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours & !theirs)
    }

    /// The cells that are in just one of the sets.
    pub fn xor(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours ^ theirs)
    }

    /// The cells moved by any distance. This expands shared nodes, within `limits`.
    pub fn moved_by(&self, dx: i128, dy: i128, limits: &Limits, cancel: &AtomicBool) -> Result<Self, Error> {
        self.moved(dx, dy, Budget { limits: *limits, cancel })
    }

    /// `operation` takes a row of each set, and must give no cell where neither has one.
    fn combined(&self, other: &Self, operation: fn(u64, u64) -> u64) -> Self {
        let level = self.level().max(other.level());
        // The roots are kept until the end, since a node's id holds only while it lives.
        let ours = self.root_at(level);
        let theirs = other.root_at(level);
        let mut combiner = Combiner { operation, done: HashMap::default() };
        Self::from_root(combiner.combine(&ours, &theirs), level)
    }
}

struct Combiner {
    operation: fn(u64, u64) -> u64,
    done: HashMap<(usize, usize), Option<Node>>,
}

impl Combiner {
    fn combine(&mut self, ours: &Option<Node>, theirs: &Option<Node>) -> Option<Node> {
        let operation = self.operation;
        let (ours, theirs) = match (ours, theirs) {
            (Some(ours), Some(theirs)) => (ours, theirs),
            (Some(_), None) if operation(1, 0) == 1 => return ours.clone(),
            (None, Some(_)) if operation(0, 1) == 1 => return theirs.clone(),
            _ => return None,
        };
        let key = (ours.id(), theirs.id());
        if let Some(known) = self.done.get(&key) {
            return known.clone();
        }
        let combined = match (ours.rows(), theirs.rows()) {
            (Some(ours), Some(theirs)) => Node::leaf(&array::from_fn(|y| operation(ours[y], theirs[y]))),
            _ => Node::branch(array::from_fn(|index| self.combine(&ours.children()[index], &theirs.children()[index]))),
        };
        self.done.insert(key, combined.clone());
        combined
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn sets_combine_as_sets_of_coordinates_do() {
        let near: BTreeSet<(i128, i128)> = (-90..90).map(|i| (i, i * 7 % 80)).collect();
        let far: BTreeSet<(i128, i128)> = (-30..900).step_by(3).map(|i| (i, i * 7 % 80)).collect();
        let cells = |set: &BTreeSet<(i128, i128)>| Cells::from_iter(set.iter().copied());
        for (ours, theirs) in [(&near, &far), (&far, &near), (&near, &near), (&BTreeSet::new(), &far)] {
            assert_eq!(cells(ours).union(&cells(theirs)), cells(&(ours | theirs)));
            assert_eq!(cells(ours).without(&cells(theirs)), cells(&(ours - theirs)));
            assert_eq!(cells(ours).xor(&cells(theirs)), cells(&(ours ^ theirs)));
        }
    }

    #[test]
    fn a_rectangle_of_any_size_is_filled() {
        for (width, height) in [(1, 1), (70, 3), (1 << 60, (1 << 50) + 1)] {
            let area = Rect { x: -5, y: 61, width, height };
            let filled = Cells::filled(area);
            assert_eq!(filled.bounds(), Some(area));
            assert_eq!(filled.population(), (width * height).into());
        }
    }
}
