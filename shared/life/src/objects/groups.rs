//! Parts a board into groups of cells that are too far apart to affect each other.

use super::disjoint_sets::DisjointSets;
use crate::point::Point;

/// Cells this close along both axes share a neighbour.
pub(crate) const INTERACTION_DISTANCE: i32 = 2;

/// Groups the cells of a trail by how close they are, and gives the cells of `alive` in each group. A trail is all
/// that lives at any time in some generations, so for that long each group behaves as it would alone.
///
/// All lists are sorted, and `alive` is part of `trail`.
pub(crate) fn cells_by_group(alive: &[Point], trail: &[Point]) -> Vec<Vec<Point>> {
    let mut sets = DisjointSets::new(trail.len());
    // For this row and each of the two above: the first cell that is not too far left of the present one.
    let mut firsts = [0; INTERACTION_DISTANCE as usize + 1];
    for (index, &cell) in trail.iter().enumerate() {
        for (rows_up, first) in (0..).zip(&mut firsts) {
            let left = cell - Point { x: INTERACTION_DISTANCE, y: rows_up };
            let right = left + Point { x: 2 * INTERACTION_DISTANCE, y: 0 };
            while trail[*first] < left {
                *first += 1;
            }
            for near in (*first..index).take_while(|&near| trail[near] <= right) {
                sets.merge(near, index);
            }
        }
    }

    let (numbers, count) = sets.into_numbers();
    let mut groups = vec![Vec::with_capacity(8); count];
    let mut alive = alive.iter().peekable();
    for (cell, number) in trail.iter().zip(numbers) {
        if alive.next_if_eq(&cell).is_some() {
            groups[number as usize].push(*cell);
        }
    }
    groups
}
