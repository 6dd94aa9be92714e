//! The soups of a seed. They are apgsearch's, so that any of them can be looked up in Catagolue.

use sha2::{Digest, Sha256};

use super::symmetry::Symmetry;
use crate::bits::set_bits;
use crate::cells::Cells;
use crate::error::Error;
use crate::point::Point;
use crate::rules::{Automaton, SquareRule, Topology};
use crate::universe::Universe;

const MAX_SEED_BYTES: usize = 256;

/// An endless, numbered series of random patterns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Soups {
    seed: String,
    rule: Automaton,
    pub(super) square: SquareRule,
    pub(super) symmetry: Symmetry,
}

impl Soups {
    pub fn new(seed: &str, rule: Automaton, symmetry: Symmetry) -> Result<Self, Error> {
        if seed.len() > MAX_SEED_BYTES {
            return Err(Error::Invalid(format!("a seed is at most {MAX_SEED_BYTES} bytes, not {}", seed.len())));
        }
        if rule.topology() != Topology::default() {
            let grid = rule.topology();
            return Err(Error::Invalid(format!("soups run on the unbounded plane, so leave `{grid}` out of the rule")));
        }
        let Some(square) = rule.square() else {
            return Err(Error::Invalid(format!(
                "a census takes a two-state rule on the 3x3 square, which {rule} is not"
            )));
        };
        Ok(Self { seed: seed.into(), rule, square, symmetry })
    }

    pub fn soup(&self, index: u64) -> Universe {
        let cells: Cells = self.cells(index).into_iter().map(|cell| (cell.x.into(), cell.y.into())).collect();
        Universe { rule: self.rule.clone(), generation: 0, cells: cells.into() }
    }

    /// The 256 bits of a hash fill a 16x16 square in reading order.
    pub(super) fn cells(&self, index: u64) -> Vec<Point> {
        let hash = Sha256::digest(format!("{}{index}", self.seed));
        let mut square = Vec::with_capacity(256);
        for (y, bytes) in (0..).zip(hash.chunks(2)) {
            let row = u16::from_be_bytes([bytes[0], bytes[1]]).reverse_bits();
            square.extend(set_bits(row.into()).map(|x| Point { x: x as i32, y }));
        }
        self.symmetry.arrange(&square, &self.seed)
    }
}
