//! Shorthand for implementing `Lanes`, whose methods must all be inlined.

/// Marks each method `#[inline(always)]`.
macro_rules! methods {
    ($(fn $name:ident $arguments:tt -> $output:ty $body:block)*) => {
        $(#[inline(always)] fn $name $arguments -> $output $body)*
    };
}
pub(super) use methods;

/// As `methods`, for bodies made of a processor's own instructions.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! instructions {
    ($(fn $name:ident $arguments:tt -> $output:ty $body:block)*) => {
        // SAFETY: a register type is private to its module, which hands it to kernels only from a function that
        // requires its instructions. (`run_avx512` hands out AVX2 too, as its `Half`, and AVX-512 implies AVX2.) Loads
        // and stores go through slices that were cut to the register's length.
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
pub(super) use {instructions, register};
