//! A generation's counts and hash, taken from the quadtrees of two boards. Each distinct node is visited once.

use foldhash::HashMap;
use num_bigint::BigUint;

use super::error::EngineError;
use super::polynomial::{self, ROW_WEIGHTS};
use super::resources::Resources;
use super::tick::Tick;
use crate::cells::Cells;
use crate::grid::Grid;
use crate::node::Node;
use crate::states::CellStates;

/// The tick that the tile engine would report for the generation from `old` to `new`.
pub(super) fn between(
    old: &CellStates,
    new: &CellStates,
    grid: Grid,
    resources: &Resources,
) -> Result<Tick<BigUint>, EngineError> {
    let level = old.live().level().max(new.live().level());
    let (old_root, new_root) = (old.live().root_at(level), new.live().root_at(level));
    let births = births(old_root.as_ref(), new_root.as_ref(), &mut HashMap::default(), resources)?;
    let hash = polynomial::of_planes(new.planes().iter().map(|plane| hash_of(plane, grid)));
    Ok(Tick { births, population: new.population(), hash })
}

fn hash_of(cells: &Cells, grid: Grid) -> u64 {
    let (left, top) = grid.corner();
    let hash_at_origin = cells.root().map_or(0, |root| TreeHasher::new(cells.level()).hash(root, cells.level()));
    polynomial::multiply(hash_at_origin, polynomial::weight(cells.corner() - left, cells.corner() - top))
}

/// The cells that are alive in `new` and not in `old`.
fn births(
    old: Option<&Node>,
    new: Option<&Node>,
    known: &mut HashMap<(usize, usize), BigUint>,
    resources: &Resources,
) -> Result<BigUint, EngineError> {
    let Some(new) = new else { return Ok(BigUint::ZERO) };
    let Some(old) = old else { return Ok(new.population()) };
    if let (Some(old), Some(new)) = (old.rows(), new.rows()) {
        return Ok(old.iter().zip(new).map(|(old, new)| (new & !old).count_ones()).sum::<u32>().into());
    }
    if let Some(count) = known.get(&(old.id(), new.id())) {
        return Ok(count.clone());
    }
    resources.check_cancel()?;
    let mut count = BigUint::ZERO;
    for (old, new) in old.children().iter().zip(new.children()) {
        count += births(old.as_ref(), new.as_ref(), known, resources)?;
    }
    known.insert((old.id(), new.id()), count.clone());
    Ok(count)
}

struct TreeHasher {
    /// For each level, the weights of the four quarters of a square twice as wide.
    quarter_weights: Vec<[u64; 4]>,
    known: HashMap<usize, u64>,
}

impl TreeHasher {
    fn new(root_level: u32) -> Self {
        let of_cells = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| polynomial::weight(x, y));
        let squared = |weights: &[u64; 4]| Some(weights.map(|weight| polynomial::multiply(weight, weight)));
        let quarter_weights = std::iter::successors(Some(of_cells), squared).take(root_level as usize).collect();
        Self { quarter_weights, known: HashMap::default() }
    }

    /// As if the node's top left cell were at the origin.
    fn hash(&mut self, node: &Node, level: u32) -> u64 {
        if let Some(&hash) = self.known.get(&node.id()) {
            return hash;
        }
        let mut sum = 0;
        for (&row, weight) in node.rows().into_iter().flatten().zip(ROW_WEIGHTS) {
            sum += u128::from(polynomial::multiply(row, weight));
        }
        for (child, weight) in node.children().iter().zip(self.quarter_weights[level as usize - 1]) {
            if let Some(child) = child {
                sum += u128::from(polynomial::multiply(self.hash(child, level - 1), weight));
            }
        }
        let hash = polynomial::reduce(sum);
        self.known.insert(node.id(), hash);
        hash
    }
}
