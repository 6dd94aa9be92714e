//! The vector operations that kernels are written against, and their portable form.

use std::ops::{BitAnd, BitOr, BitXor};

use super::macros::methods;

/// The lanes of a vector in memory, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(in crate::engine) struct LaneArray(pub [u64; 8]);

/// 64-bit lanes, each operated on alone unless a method says otherwise.
pub(in crate::engine) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// For a vector of eight lanes, one of four. Nothing uses the half of a narrower vector, which may be `Self`.
    type Half: Lanes;

    const COUNT: usize;

    /// As many lanes as one of the processor's registers holds. Work that needs many values at once is faster a
    /// register at a time, since whole vectors of them would not fit. In memory, a vector is its registers in a row.
    type Register: Lanes;

    fn splat(word: u64) -> Self;
    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn shl(self, bits: i32) -> Self;
    fn shr(self, bits: i32) -> Self;
    /// Wraps.
    fn add(self, other: Self) -> Self;
    /// The low half of each lane times its high half.
    fn multiply_halves(self) -> Self;
    fn count_ones(self) -> Self;
    /// Each lane takes the value of the one before it, and the first takes the last of `before`.
    fn previous_lanes(self, before: Self) -> Self;
    /// Each lane takes the value of the one after it, and the last takes the first of `after`.
    fn next_lanes(self, after: Self) -> Self;

    /// Does `work` on one register's lanes after another.
    #[inline(always)]
    fn by_register(work: impl LaneWise, a: [Self; 8], b: [Self; 8]) -> [Self; 8] {
        work.apply(a, b)
    }

    /// A full adder for each bit: the sum and the carry.
    #[inline(always)]
    fn add_bits(a: Self, b: Self, c: Self) -> (Self, Self) {
        let either = a ^ b;
        (either ^ c, (a & b) | (either & c))
    }

    /// The bits of `set` where `self` is 1, and of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        (self & set) | clear.without(self)
    }

    #[inline(always)]
    fn to_array(self) -> LaneArray {
        let mut line = LaneArray::default();
        self.store(&mut line.0);
        line
    }
}

/// Work in which no lane depends on another.
pub(in crate::engine) trait LaneWise: Copy {
    fn apply<R: Lanes>(self, a: [R; 8], b: [R; 8]) -> [R; 8];
}

/// Work to compile once for each instruction set. `run`, and all that it does with vectors, must be `#[inline(always)]`
/// and outside closures, or it is compiled without the wider instructions.
pub(in crate::engine) trait Kernel {
    type Output;

    /// `V` has eight lanes.
    fn run<V: Lanes>(self) -> Self::Output;
}

impl Lanes for u64 {
    type Half = Self;
    const COUNT: usize = 1;
    type Register = Self;

    methods! {
        fn splat(word: u64) -> Self { word }
        fn load(words: &[u64]) -> Self { words[0] }
        fn store(self, words: &mut [u64]) -> () { words[0] = self }
        fn without(self, other: Self) -> Self { self & !other }
        fn shl(self, bits: i32) -> Self { self << bits }
        fn shr(self, bits: i32) -> Self { self >> bits }
        fn add(self, other: Self) -> Self { self.wrapping_add(other) }
        fn multiply_halves(self) -> Self { (self & 0xffff_ffff) * (self >> 32) }
        fn count_ones(self) -> Self { u64::count_ones(self).into() }
        fn previous_lanes(self, before: Self) -> Self { before }
        fn next_lanes(self, after: Self) -> Self { after }
    }
}

/// Two vectors as one of twice the width.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Pair<V>(V, V);

impl<V: Lanes> Pair<V> {
    #[inline(always)]
    fn halves(pairs: [Self; 8]) -> [[V; 8]; 2] {
        let mut low = [V::splat(0); 8];
        let mut high = low;
        for i in 0..8 {
            Self(low[i], high[i]) = pairs[i];
        }
        [low, high]
    }
}

impl<V: Lanes> Lanes for Pair<V> {
    type Half = V;
    const COUNT: usize = 2 * V::COUNT;
    type Register = V::Register;

    #[inline(always)]
    fn by_register(work: impl LaneWise, a: [Self; 8], b: [Self; 8]) -> [Self; 8] {
        let [low_a, high_a] = Self::halves(a);
        let [low_b, high_b] = Self::halves(b);
        let low = V::by_register(work, low_a, low_b);
        let high = V::by_register(work, high_a, high_b);
        let mut pairs = a;
        for i in 0..8 {
            pairs[i] = Self(low[i], high[i]);
        }
        pairs
    }

    methods! {
        fn splat(word: u64) -> Self { Self(V::splat(word), V::splat(word)) }
        fn load(words: &[u64]) -> Self { Self(V::load(words), V::load(&words[V::COUNT..])) }
        fn store(self, words: &mut [u64]) -> () {
            self.0.store(words);
            self.1.store(&mut words[V::COUNT..]);
        }
        fn without(self, other: Self) -> Self { Self(self.0.without(other.0), self.1.without(other.1)) }
        fn shl(self, bits: i32) -> Self { Self(self.0.shl(bits), self.1.shl(bits)) }
        fn shr(self, bits: i32) -> Self { Self(self.0.shr(bits), self.1.shr(bits)) }
        fn add(self, other: Self) -> Self { Self(self.0.add(other.0), self.1.add(other.1)) }
        fn multiply_halves(self) -> Self { Self(self.0.multiply_halves(), self.1.multiply_halves()) }
        fn count_ones(self) -> Self { Self(self.0.count_ones(), self.1.count_ones()) }
        fn previous_lanes(self, before: Self) -> Self {
            Self(self.0.previous_lanes(before.1), self.1.previous_lanes(self.0))
        }
        fn next_lanes(self, after: Self) -> Self { Self(self.0.next_lanes(self.1), self.1.next_lanes(after.0)) }
    }
}

impl<V: Lanes> BitAnd for Pair<V> {
    type Output = Self;
    methods! { fn bitand(self, other: Self) -> Self { Self(self.0 & other.0, self.1 & other.1) } }
}

impl<V: Lanes> BitOr for Pair<V> {
    type Output = Self;
    methods! { fn bitor(self, other: Self) -> Self { Self(self.0 | other.0, self.1 | other.1) } }
}

impl<V: Lanes> BitXor for Pair<V> {
    type Output = Self;
    methods! { fn bitxor(self, other: Self) -> Self { Self(self.0 ^ other.0, self.1 ^ other.1) } }
}
