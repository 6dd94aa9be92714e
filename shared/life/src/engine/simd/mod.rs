//! Vectors of 64-bit lanes, and the run-time choice of the instructions behind them.
//!
//! A kernel is written once, against [`Lanes`], and always sees eight lanes. [`Isa::run`] compiles it for each
//! instruction set. For that to work, all that a kernel does with vectors must be `#[inline(always)]` and outside
//! closures: a function that is left standing is compiled without the wider instructions.
#![allow(unsafe_code, reason = "vector instructions may be used only once the processor is known to have them")]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

/// A vector at rest, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Line(pub [u64; 8]);

/// 64-bit lanes, each operated on alone unless a method says otherwise.
pub(super) trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    const COUNT: usize;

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
    fn to_line(self) -> Line {
        let mut line = Line::default();
        self.store(&mut line.0);
        line
    }
}

/// Work to compile once for each instruction set.
pub(super) trait Kernel {
    type Output;

    /// `V` has eight lanes.
    fn run<V: Lanes>(self) -> Self::Output;
}

/// An instruction set that this processor has. The field is private so that no other can be named.
#[derive(Debug, Clone, Copy)]
pub(super) struct Isa(Instructions);

#[derive(Debug, Clone, Copy)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

impl Isa {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (Instructions::Portable, true),
        ];
        candidates.into_iter().filter_map(|(instructions, present)| present.then_some(Self(instructions)))
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Instructions::Portable))
    }

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: `available` found these instructions.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::run_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => unsafe { neon::run(kernel) },
            Instructions::Portable => run_portable(kernel),
        }
    }
}

#[inline(never)]
fn run_portable<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Pair<Pair<Pair<u64>>>>()
}

impl Lanes for u64 {
    const COUNT: usize = 1;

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
struct Pair<V>(V, V);

impl<V: Lanes> Lanes for Pair<V> {
    const COUNT: usize = 2 * V::COUNT;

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

/// Marks each method `#[inline(always)]`.
macro_rules! methods {
    ($(fn $name:ident $arguments:tt -> $output:ty $body:block)*) => {
        $(#[inline(always)] fn $name $arguments -> $output $body)*
    };
}
use methods;

/// As `methods`, for bodies made of a processor's own instructions.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! instructions {
    ($(fn $name:ident $arguments:tt -> $output:ty $body:block)*) => {
        // SAFETY: a register type is private to its module, which hands it to kernels only from a function that
        // requires its instructions. Loads and stores go through slices that were cut to the register's length.
        $(#[inline(always)] fn $name $arguments -> $output { unsafe { $body } })*
    };
}

/// Declares a register type with `&`, `|` and `^`.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register {
    ($name:ident($inner:ty), $and:ident, $or:ident, $xor:ident) => {
        #[derive(Clone, Copy)]
        struct $name($inner);

        register!($name, BitAnd, bitand, $and);
        register!($name, BitOr, bitor, $or);
        register!($name, BitXor, bitxor, $xor);
    };
    ($name:ident, $operator:ident, $method:ident, $instruction:ident) => {
        impl std::ops::$operator for $name {
            type Output = Self;
            instructions! { fn $method(self, other: Self) -> Self { Self($instruction(self.0, other.0)) } }
        }
    };
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use {instructions, register};
