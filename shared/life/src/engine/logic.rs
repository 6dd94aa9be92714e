//! A rule as boolean logic, applied to every bit of a vector at once.

use std::sync::Arc;

use super::program::Program;
use super::simd::{Isa, Kernel, Lanes};
use crate::rule::Rule;
use crate::rules::SquareRule;

/// For each cell, how many of it and its left and right neighbours are alive. Three rows use each of these.
#[derive(Clone, Copy)]
pub(super) struct RowSum<V> {
    pub ones: V,
    pub twos: V,
}

impl<V: Lanes> RowSum<V> {
    #[inline(always)]
    pub fn of(west: V, cells: V, east: V) -> Self {
        let (ones, twos) = V::add_bits(west, east, cells);
        Self { ones, twos }
    }
}

/// The live cells of a 3x3 square, its centre included: `ones + 2 twos[0] + 2 twos[1] + 4 fours`.
pub(super) struct Total<V> {
    ones: V,
    twos: [V; 2],
    fours: V,
}

/// A rule as a kernel gets it. Its form is known when the kernel is compiled, so matching on that costs nothing.
pub(super) trait Logic: Copy {
    type Totalistic: Totalistic;

    fn form(&self) -> Form<'_, Self::Totalistic>;

    /// The logic of the generation after this one.
    #[inline(always)]
    fn following(self) -> Self {
        self
    }
}

pub(super) enum Form<'a, T> {
    Totalistic(T),
    Positional(&'a Program),
}

impl<T: Totalistic> Logic for T {
    type Totalistic = T;

    #[inline(always)]
    fn form(&self) -> Form<'_, T> {
        Form::Totalistic(*self)
    }
}

/// For this generation, and for the next.
#[derive(Clone, Copy)]
struct Programs<'a>(&'a Program, &'a Program);

impl Logic for Programs<'_> {
    /// Any type will do, since the form is never totalistic.
    type Totalistic = Conway;

    #[inline(always)]
    fn form(&self) -> Form<'_, Conway> {
        Form::Positional(self.0)
    }

    #[inline(always)]
    fn following(self) -> Self {
        Self(self.1, self.0)
    }
}

/// A rule to which only the count of neighbours matters.
pub(super) trait Totalistic: Copy {
    fn decide<V: Lanes>(self, cells: V, total: Total<V>) -> V;

    /// The next generation of `cells`, from the sums of their row and the two beside it, in any order.
    #[inline(always)]
    fn next<V: Lanes>(self, cells: V, [a, b, c]: [RowSum<V>; 3]) -> V {
        let (ones, carry) = V::add_bits(a.ones, b.ones, c.ones);
        let (twos, fours) = V::add_bits(a.twos, b.twos, c.twos);
        self.decide(cells, Total { ones, twos: [carry, twos], fours })
    }
}

/// B3/S23: alive if the total is 3, or if it is 4 and the cell is alive.
#[derive(Clone, Copy)]
struct Conway;

impl Totalistic for Conway {
    #[inline(always)]
    fn decide<V: Lanes>(self, cells: V, Total { ones, twos: [a, b], fours }: Total<V>) -> V {
        let two_to_five = (a | b) ^ fours;
        let (two_or_five, _) = V::add_bits(a, b, ones);
        two_to_five & (ones | cells).without(two_or_five)
    }
}

/// Any totalistic rule. For each total, whether a live and a dead cell are alive next, as all ones or all zeros.
#[derive(Clone, Copy)]
struct Table<'a>(&'a [[u64; 2]; 10]);

impl Table<'_> {
    /// The outcome if the total is `even` or one more.
    #[inline(always)]
    fn outcome<V: Lanes>(self, even: usize, cells: V, ones: V) -> V {
        let [live, dead] = self.0[even];
        let [odd_live, odd_dead] = self.0[even + 1];
        ones.select(cells.select(V::splat(odd_live), V::splat(odd_dead)), cells.select(V::splat(live), V::splat(dead)))
    }
}

impl Totalistic for Table<'_> {
    #[inline(always)]
    fn decide<V: Lanes>(self, cells: V, Total { ones, twos: [a, b], fours }: Total<V>) -> V {
        let twos = a ^ b;
        let more_fours = a & b;
        let below_four = twos.select(self.outcome(2, cells, ones), self.outcome(0, cells, ones));
        let below_eight = twos.select(self.outcome(6, cells, ones), self.outcome(4, cells, ones));
        (fours ^ more_fours).select(below_eight, fours.select(self.outcome(8, cells, ones), below_four))
    }
}

/// Work to compile once for each instruction set and kind of rule. It must be inlined, as a [`Kernel`] is.
pub(super) trait RuleKernel {
    type Output;

    fn run<V: Lanes>(self, logic: impl Logic) -> Self::Output;
}

/// Runs kernels for one rule on this processor.
#[derive(Clone)]
pub(super) struct Machine {
    isa: Isa,
    compiled: CompiledRule,
}

#[derive(Clone)]
enum CompiledRule {
    /// B3/S23, which needs fewer instructions than a table does.
    Conway,
    Table([[u64; 2]; 10]),
    /// For the coming generation, and for the one after.
    Programs([Arc<Program>; 2]),
}

impl Machine {
    /// For a board at `generation`.
    pub fn new(rule: SquareRule, generation: u128, isa: Isa) -> Self {
        let compiled = match rule.counts() {
            Some(counts) if counts == (Rule::LIFE.birth, Rule::LIFE.survival) => CompiledRule::Conway,
            Some((birth, survival)) => {
                // A live cell counts itself in its total.
                let outcomes = |total| [survival << 1, birth].map(|mask| u64::from(mask >> total & 1).wrapping_neg());
                CompiledRule::Table(std::array::from_fn(outcomes))
            }
            None => {
                let first = Arc::new(Program::new(rule.table(generation)));
                let second =
                    if rule.alternates() { Program::new(rule.table(generation ^ 1)).into() } else { first.clone() };
                CompiledRule::Programs([first, second])
            }
        };
        Self { isa, compiled }
    }

    /// Must be called whenever the board has moved on, since a rule with B0 differs from one generation to the next.
    pub fn pass_generations(&mut self, generations: u64) {
        if let CompiledRule::Programs(programs) = &mut self.compiled {
            programs.rotate_left(generations as usize % 2);
        }
    }

    pub fn alternates(&self) -> bool {
        matches!(&self.compiled, CompiledRule::Programs([first, second]) if !Arc::ptr_eq(first, second))
    }

    #[inline]
    pub fn run<K: RuleKernel>(&self, kernel: K) -> K::Output {
        match &self.compiled {
            CompiledRule::Conway => self.isa.run(WithLogic(kernel, Conway)),
            CompiledRule::Table(table) => self.isa.run(WithLogic(kernel, Table(table))),
            CompiledRule::Programs([first, second]) => self.isa.run(WithLogic(kernel, Programs(first, second))),
        }
    }
}

struct WithLogic<K, L>(K, L);

impl<K: RuleKernel, L: Logic> Kernel for WithLogic<K, L> {
    type Output = K::Output;

    #[inline(always)]
    fn run<V: Lanes>(self) -> K::Output {
        self.0.run::<V>(self.1)
    }
}
