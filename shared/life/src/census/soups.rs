//! The soups of a seed. They are apgsearch's, so that any of them can be looked up in Catagolue.

use sha2::{Digest, Sha256};

use super::symmetry::Symmetry;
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
        let is_alive = |&bit: &i32| hash[bit as usize / 8] << (bit % 8) >= 0x80;
        let square: Vec<Point> = (0..256).filter(is_alive).map(|bit| Point { x: bit % 16, y: bit / 16 }).collect();
        self.symmetry.arrange(&square, &self.seed)
    }
}
