//! Turns a [`Circuit`] into instructions for a machine with one accumulator, which `positional.rs` runs on vectors.
//!
//! Most gates read the gate just before them. The accumulator stays in registers, so such a signal is never stored.

use super::circuit::{Circuit, Gate, INPUTS, Signal};
use super::feature::Feature;
use crate::rules::TruthTable;

/// Each but `Store` replaces the accumulator. A signal that it names is an input, or has been stored.
#[derive(Debug, Clone, Copy)]
pub(super) enum Instruction {
    Load(Signal),
    Store(Signal),
    Feature(Feature),
    Not,
    And(Signal),
    Or(Signal),
    /// The accumulator and not the signal.
    Without(Signal),
    /// The signal and not the accumulator.
    RemoveFrom(Signal),
    /// `set` where the accumulator is 1, and `clear` elsewhere.
    Choose {
        set: Signal,
        clear: Signal,
    },
    /// The accumulator where `choice` is 1, and `other` elsewhere.
    KeepIf {
        choice: Signal,
        other: Signal,
    },
    /// The accumulator where `choice` is 0, and `other` elsewhere.
    KeepUnless {
        choice: Signal,
        other: Signal,
    },
}

impl Instruction {
    fn reads(self, wanted: Signal) -> bool {
        match self {
            Self::Store(_) | Self::Feature(_) | Self::Not => false,
            Self::Load(a) | Self::And(a) | Self::Or(a) | Self::Without(a) | Self::RemoveFrom(a) => a == wanted,
            Self::Choose { set, clear } => set == wanted || clear == wanted,
            Self::KeepIf { choice, other } | Self::KeepUnless { choice, other } => choice == wanted || other == wanted,
        }
    }
}

/// It leaves the next state of the cells in the accumulator.
#[derive(Debug)]
pub(super) struct Program(Vec<Instruction>);

impl Program {
    pub fn new(table: TruthTable) -> Self {
        let circuit = Circuit::new(table);
        let mut instructions = Vec::new();
        let mut accumulator = None;
        for (signal, &gate) in (INPUTS..).zip(circuit.gates()) {
            let (operand, instruction) = instruction_for(gate, accumulator);
            if let Some(operand) = operand.filter(|_| operand != accumulator) {
                instructions.push(Instruction::Load(operand));
            }
            instructions.push(instruction);
            instructions.push(Instruction::Store(signal as Signal));
            accumulator = Some(signal as Signal);
        }
        if accumulator != Some(circuit.output()) {
            instructions.push(Instruction::Load(circuit.output()));
        }

        let is_needed = |instruction: &&Instruction| match **instruction {
            Instruction::Store(signal) => instructions.iter().any(|other| other.reads(signal)),
            _ => true,
        };
        Self(instructions.iter().filter(is_needed).copied().collect())
    }

    pub fn instructions(&self) -> &[Instruction] {
        &self.0
    }
}

/// The operand that must be in the accumulator, and the instruction. It prefers the signal that is there already.
fn instruction_for(gate: Gate, accumulator: Option<Signal>) -> (Option<Signal>, Instruction) {
    let is_there = |signal| accumulator == Some(signal);
    match gate {
        Gate::Feature(feature) => (None, Instruction::Feature(feature)),
        Gate::Not(a) => (Some(a), Instruction::Not),
        Gate::And(a, b) if is_there(b) => (Some(b), Instruction::And(a)),
        Gate::And(a, b) => (Some(a), Instruction::And(b)),
        Gate::Or(a, b) if is_there(b) => (Some(b), Instruction::Or(a)),
        Gate::Or(a, b) => (Some(a), Instruction::Or(b)),
        Gate::Without(a, b) if is_there(b) => (Some(b), Instruction::RemoveFrom(a)),
        Gate::Without(a, b) => (Some(a), Instruction::Without(b)),
        Gate::Select(choice, set, other) if is_there(set) => (Some(set), Instruction::KeepIf { choice, other }),
        Gate::Select(choice, other, clear) if is_there(clear) => {
            (Some(clear), Instruction::KeepUnless { choice, other })
        }
        Gate::Select(choice, set, clear) => (Some(choice), Instruction::Choose { set, clear }),
    }
}
