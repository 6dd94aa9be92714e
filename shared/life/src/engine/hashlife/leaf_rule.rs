//! What HashLife's leaves hold, and the rule that advances them. Above the leaves, all rules are alike.

use super::byte_leaf;
use super::leaf::{Centre, Leaf};
use crate::engine::bytes::ByteMachine;
use crate::engine::logic::Machine;
use crate::engine::resources::Resources;
use crate::universe::Universe;

#[derive(Clone, Copy)]
pub(super) enum Leaves {
    Bits,
    Bytes,
}

impl Leaves {
    /// The level in HashLife of a square of 2^`level` cells, or the step of a stride of 2^`level` generations. A leaf
    /// of bytes has a quarter of the side of one of bits, so each of its cells and generations counts as four.
    pub fn level(self, level: u32) -> u32 {
        match self {
            Self::Bits => level,
            Self::Bytes => level + 2,
        }
    }
}

pub(super) enum LeafRule {
    /// `phase` is 1 if the rule alternates and an odd number of generations has passed, and otherwise 0.
    Bits {
        machine: Machine,
        phase: u32,
    },
    Bytes(ByteMachine),
}

impl LeafRule {
    pub fn new(start: &Universe, resources: &Resources) -> Self {
        match start.rule.square() {
            Some(rule) => Self::Bits { machine: Machine::new(rule, start.generation, resources.isa), phase: 0 },
            None => Self::Bytes(ByteMachine::new(start, resources)),
        }
    }

    pub fn leaves(&self) -> Leaves {
        if let Self::Bits { .. } = self { Leaves::Bits } else { Leaves::Bytes }
    }

    /// Results of one phase do not hold in the other.
    pub fn phase(&self) -> u32 {
        if let Self::Bits { phase, .. } = self { *phase } else { 0 }
    }

    pub fn pass_generation(&mut self) {
        if let Self::Bits { machine, phase } = self {
            machine.pass_generations(1);
            *phase ^= u32::from(machine.alternates());
        }
    }

    /// The centre of four leaves after some generations, as HashLife counts them.
    #[inline]
    pub fn centre(&self, quarters: &[Leaf; 4], generations: u32, scratch: &mut Vec<u32>) -> Leaf {
        match self {
            Self::Bits { machine, .. } => machine.run(Centre { quarters, generations }),
            Self::Bytes(machine) => byte_leaf::centre(quarters, generations as usize / 4, machine, scratch),
        }
    }
}
