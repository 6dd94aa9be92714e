//! Runs one generation of any rule on a buffer with a byte for each cell.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::step::Area;
use super::{counting, lookup};
use crate::engine::resources::Resources;
use crate::engine::simd::{Isa, Kernel, Lanes};
use crate::rules::{ByteRule, Family, Tree};
use crate::universe::Universe;

#[derive(Clone)]
pub(in crate::engine) struct ByteMachine {
    /// For the coming generation, and for the one after.
    rules: [Arc<ByteRule>; 2],
    isa: Isa,
    cancel: Arc<AtomicBool>,
}

impl ByteMachine {
    pub fn new(start: &Universe, resources: &Resources) -> Self {
        let rules = match start.rule.family() {
            Family::Bytes(rule) => [rule.clone(), rule.clone()],
            Family::Square(rule) => {
                [0, 1].map(|later| ByteRule::Tree(Tree::of_square(rule.table(start.generation ^ later), 2)).into())
            }
        };
        Self { rules, isa: resources.isa, cancel: resources.options.cancel.clone() }
    }

    /// Computes one generation of `area`, with the rule that holds `later` generations from now.
    ///
    /// Once the work is cancelled, the result may be wrong. `scratch` is kept only to spare allocating it again.
    pub fn step(&self, later: usize, area: Area, scratch: &mut Vec<u32>) {
        self.isa.run(Step { rule: &self.rules[later % 2], area, scratch, cancel: &self.cancel });
    }

    pub fn run<K: Kernel>(&self, kernel: K) -> K::Output {
        self.isa.run(kernel)
    }

    pub fn pass_generations(&mut self, generations: usize) {
        self.rules.rotate_left(generations % 2);
    }
}

struct Step<'a> {
    rule: &'a ByteRule,
    area: Area<'a>,
    scratch: &'a mut Vec<u32>,
    cancel: &'a AtomicBool,
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        match self.rule {
            ByteRule::Counting(rule) => counting::step(rule, self.area, self.scratch, self.cancel),
            ByteRule::Tree(tree) => lookup::step(tree, self.area, self.scratch),
        }
    }
}
