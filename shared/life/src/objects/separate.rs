//! Parts a group into as many objects as evolve alone exactly as they do together.
//!
//! An island is cells that are neighbours under the rule, in one generation or from one to the next. So a cell that
//! lives has all its neighbours and parents in its own island, and islands affect each other in one way only: together
//! they crowd a dead cell in which one of them alone would give birth. The table under a block needs the block for that.
//! The two blocks of a bi-block do not need each other.

use std::collections::{BTreeMap, BTreeSet};

use super::cycle::Cycle;
use super::disjoint_sets::DisjointSets;
use crate::point::Point;
use crate::rules::{SquareRule, bit_at};

/// The search for the most parts looks at this many islands and shared cells, and then keeps the best that it has.
const MAX_SEARCH_STEPS: usize = 1 << 20;

/// A dead cell that has live neighbours in several islands.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SharedCell {
    /// Each island, and its cells in the square around this one.
    islands: Vec<(usize, usize)>,
    /// 1 in the odd generations of a rule that alternates, and otherwise 0.
    phase: usize,
}

/// `neighbours` are the steps from a cell to those that its next state depends on, itself included.
pub(super) fn separate(group: &Cycle, rule: &SquareRule, neighbours: &[Point]) -> Vec<Cycle> {
    let rule_period = 1 + usize::from(rule.alternates());
    let (islands, island_count) = find_islands(group, neighbours);
    let shared_cells = shared_cells(group, &islands, neighbours, rule_period);
    let choices_left = MAX_SEARCH_STEPS / (island_count + shared_cells.len());
    let mut search = Search { shared_cells, rule, choices_left, best: None };
    search.merge_until_stable(DisjointSets::new(island_count), island_count);
    let (part_of_island, part_count) =
        search.best.unwrap_or_else(|| first_stable_parts(&search.shared_cells, island_count, rule));

    let mut parts = vec![vec![Vec::new(); group.phases.len()]; part_count];
    for (phase, (cells, islands)) in group.phases.iter().zip(&islands).enumerate() {
        for (&cell, &island) in cells.iter().zip(islands) {
            parts[part_of_island[island as usize] as usize][phase].push(cell);
        }
    }
    parts.into_iter().map(|phases| Cycle::shortest(phases, group.step, rule_period)).collect()
}

/// The island of each cell of each phase, and how many islands there are.
fn find_islands(group: &Cycle, neighbours: &[Point]) -> (Vec<Vec<u32>>, usize) {
    let phases = &group.phases;
    // The cells of all phases are numbered in one sequence.
    let mut starts = vec![0];
    for cells in phases {
        starts.push(starts[starts.len() - 1] + cells.len());
    }
    let mut sets = DisjointSets::new(starts[phases.len()]);
    for (phase, cells) in phases.iter().enumerate() {
        let next_phase = (phase + 1) % phases.len();
        let next_offset = if next_phase == 0 { group.step } else { Point::ZERO };
        for (index, cell) in cells.iter().enumerate() {
            for near in neighbours.iter().map(|&step| *cell - step) {
                if let Ok(neighbour) = cells.binary_search(&near) {
                    sets.merge(starts[phase] + index, starts[phase] + neighbour);
                }
                if let Ok(child) = phases[next_phase].binary_search(&(near - next_offset)) {
                    sets.merge(starts[phase] + index, starts[next_phase] + child);
                }
            }
        }
    }
    let (islands, count) = sets.into_numbers();
    (starts.windows(2).map(|range| islands[range[0]..range[1]].to_vec()).collect(), count)
}

fn shared_cells(group: &Cycle, islands: &[Vec<u32>], neighbours: &[Point], rule_period: usize) -> Vec<SharedCell> {
    let mut shared = BTreeSet::new();
    for (phase, (cells, islands)) in group.phases.iter().zip(islands).enumerate() {
        let mut seen: Vec<(Point, u32, usize)> = Vec::new();
        for (&cell, &island) in cells.iter().zip(islands) {
            seen.extend(neighbours.iter().map(|&step| (cell - step, island, bit_at(step.x, step.y))));
        }
        seen.sort_unstable();
        for around_cell in seen.chunk_by(|a, b| a.0 == b.0) {
            let by_island = around_cell.chunk_by(|a, b| a.1 == b.1);
            if by_island.clone().count() > 1 {
                let islands =
                    by_island.map(|same| (same[0].1 as usize, same.iter().map(|cell| cell.2).sum())).collect();
                shared.insert(SharedCell { islands, phase: phase % rule_period });
            }
        }
    }
    shared.into_iter().collect()
}

struct Search<'a> {
    shared_cells: Vec<SharedCell>,
    rule: &'a SquareRule,
    choices_left: usize,
    /// The part of each island, and how many parts there are.
    best: Option<(Vec<u32>, usize)>,
}

impl Search<'_> {
    /// A part that would give birth alone must join another of those around that cell. Tries each.
    fn merge_until_stable(&mut self, mut parts: DisjointSets, mut part_count: usize) {
        let choice = loop {
            let count_before = part_count;
            let mut choice = None;
            for shared_cell in &self.shared_cells {
                match unstable_part(shared_cell, &mut parts, self.rule) {
                    Some((part, others)) if others.len() == 1 => {
                        parts.merge(part, others[0]);
                        part_count -= 1;
                    }
                    unstable => choice = choice.or(unstable),
                }
            }
            if part_count == count_before {
                break choice;
            }
        };
        if self.best.as_ref().is_some_and(|(_, best_count)| *best_count >= part_count) {
            return;
        }
        let Some((part, others)) = choice else {
            self.best = Some(parts.into_numbers());
            return;
        };
        for other in others {
            if self.choices_left == 0 {
                return;
            }
            self.choices_left -= 1;
            let mut merged = parts.clone();
            merged.merge(part, other);
            self.merge_until_stable(merged, part_count - 1);
        }
    }
}

/// For a group that is too large to search: always takes the first choice.
fn first_stable_parts(shared_cells: &[SharedCell], island_count: usize, rule: &SquareRule) -> (Vec<u32>, usize) {
    let mut parts = DisjointSets::new(island_count);
    loop {
        let mut is_stable = true;
        for shared_cell in shared_cells {
            if let Some((part, others)) = unstable_part(shared_cell, &mut parts, rule) {
                parts.merge(part, others[0]);
                is_stable = false;
            }
        }
        if is_stable {
            return parts.into_numbers();
        }
    }
}

/// A part that would give birth in the cell if it were alone, and the other parts around that cell.
fn unstable_part(shared_cell: &SharedCell, parts: &mut DisjointSets, rule: &SquareRule) -> Option<(usize, Vec<usize>)> {
    let mut neighbours = BTreeMap::<usize, usize>::new();
    for &(island, cells) in &shared_cell.islands {
        *neighbours.entry(parts.find(island)).or_default() |= cells;
    }
    let (&part, _) = neighbours.iter().find(|&(_, &cells)| rule.table(shared_cell.phase as u128).get(cells))?;
    Some((part, neighbours.into_keys().filter(|&other| other != part).collect()))
}
