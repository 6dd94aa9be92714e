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
    // A stretch is cells of one row with no wider gap than the distance. It is all in one group.
    let stretches: Vec<&[Point]> = trail.chunk_by(|a, b| a.y == b.y && b.x - a.x <= INTERACTION_DISTANCE).collect();
    let mut sets = DisjointSets::new(stretches.len());
    for rows_up in 1..=INTERACTION_DISTANCE {
        // The first stretch that does not end before the cells which the present one can reach.
        let mut first = 0;
        for (index, stretch) in stretches.iter().enumerate() {
            let left = stretch[0] + Point { x: -INTERACTION_DISTANCE, y: -rows_up };
            let right = stretch[stretch.len() - 1] + Point { x: INTERACTION_DISTANCE, y: -rows_up };
            while stretches[first][stretches[first].len() - 1] < left {
                first += 1;
            }
            for near in (first..).take_while(|&near| stretches[near][0] <= right) {
                sets.merge(near, index);
            }
        }
    }

    let (numbers, count) = sets.into_numbers();
    let mut groups: Vec<_> = (0..count).map(|_| Vec::with_capacity(8)).collect();
    let mut alive = alive.iter().peekable();
    for (stretch, number) in stretches.into_iter().zip(numbers) {
        while let Some(&cell) = alive.next_if(|&&cell| cell <= stretch[stretch.len() - 1]) {
            groups[number as usize].push(cell);
        }
    }
    groups
}
