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
use crate::states::{CellStates, Planes};

impl CellStates {
    /// Every cell of a rectangle, however large, as far as coordinates reach.
    pub fn filled(area: Rect, state: u8) -> Self {
        let Some(number) = state.checked_sub(1) else { return Self::default() };
        let live = Cells::filled(area);
        let digit = |place| if number >> place & 1 == 1 { live.clone() } else { Cells::default() };
        Self::from_planes(Planes { digits: (0..u8::BITS).map(digit).collect(), live })
    }

    /// The live cells of `top`, and these wherever it has none.
    pub fn covered_by(&self, top: &Self) -> Self {
        let under = if self.has_many_states() { &self.without(top) } else { self };
        let (under, top) = (under.planes(), top.planes());
        let digit = |place| match (under.digits.get(place), top.digits.get(place)) {
            (Some(under), Some(top)) => Some(Cells::union(under, top)),
            (under, top) => under.or(top).cloned(),
        };
        Self::from_planes(Planes { live: under.live.union(&top.live), digits: (0..).map_while(digit).collect() })
    }

    /// The cells that are dead in `other`.
    pub fn without(&self, other: &Self) -> Self {
        Self::from_planes(self.planes().map(|plane| plane.without(other.live())))
    }

    /// The cells moved by any distance. This expands shared nodes, within `limits`.
    pub fn moved_by(&self, dx: i128, dy: i128, limits: &Limits, cancel: &AtomicBool) -> Result<Self, Error> {
        self.try_map(|plane| plane.moved(dx, dy, Budget { limits: *limits, cancel }))
    }
}

impl Cells {
    fn filled(area: Rect) -> Self {
        let mut full = Node::leaf(&[u64::MAX; 64]);
        for _ in TILE_LEVEL..MAX_LEVEL {
            full = Node::branch(array::from_fn(|_| full.clone()));
        }
        Self::from_root(full, MAX_LEVEL).cropped(area)
    }

    fn union(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours | theirs)
    }

    fn without(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours & !theirs)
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
    use super::*;

    #[test]
    fn a_covered_cell_takes_the_state_of_the_one_on_top() {
        let under = CellStates::from_iter([(0, 0, 4), (-70, 5, 2), (1, 0, 1)]);
        let top = CellStates::from_iter([(0, 0, 1), (1, 0, 200), (900, -900, 3)]);
        let covered = CellStates::from_iter([(0, 0, 1), (-70, 5, 2), (1, 0, 200), (900, -900, 3)]);
        assert_eq!(under.covered_by(&top), covered);
        assert_eq!(under.without(&top), CellStates::from_iter([(-70, 5, 2)]));
        assert_eq!(under.without(&under), CellStates::default());
    }

    #[test]
    fn a_vast_rectangle_is_filled_and_cut_without_being_expanded() {
        let side = 1 << 60;
        let whole = CellStates::filled(Rect { x: -3, y: 7, width: side, height: side }, 6);
        let rest = whole.without(&CellStates::filled(Rect { x: -2, y: 7, width: side, height: side }, 1));
        assert_eq!(whole.population(), (side * side).into());
        assert_eq!(rest.population(), side.into());
        assert_eq!([rest.get(-3, 7), rest.get(-2, 7)], [6, 0]);
    }
}
