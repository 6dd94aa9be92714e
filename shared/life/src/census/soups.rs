//! The soups of a seed. They are apgsearch's, so that any of them can be looked up in Catagolue.

use sha2::{Digest, Sha256};

use super::symmetry::Symmetry;
use crate::bits::set_bits;
use crate::error::Error;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::point::Point;
use crate::rule::Rule;

const MAX_SEED_BYTES: usize = 256;

/// An endless, numbered series of random patterns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Soups {
    seed: String,
    pub(super) rule: Rule,
    pub(super) symmetry: Symmetry,
}

impl Soups {
    pub fn new(seed: &str, rule: Rule, symmetry: Symmetry) -> Result<Self, Error> {
        if seed.len() > MAX_SEED_BYTES {
            return Err(Error::Invalid(format!("a seed is at most {MAX_SEED_BYTES} bytes, not {}", seed.len())));
        }
        if rule.grid != Grid::Unbounded {
            let grid = rule.grid;
            return Err(Error::Invalid(format!("soups run on the unbounded plane, so leave `{grid}` out of the rule")));
        }
        Ok(Self { seed: seed.into(), rule, symmetry })
    }

    pub fn soup(&self, index: u64) -> Pattern {
        let cells = self.cells(index).into_iter().map(|cell| (cell.x.into(), cell.y.into())).collect();
        Pattern { rule: self.rule, generation: 0, cells }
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
