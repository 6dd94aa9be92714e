//! What the stepping engines report of each generation.

use num_bigint::BigUint;

/// One generation, as counted while computing it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tick<Count = u64> {
    pub births: Count,
    pub population: Count,
    /// Equal for equal boards that one engine has computed.
    pub hash: u64,
}

impl Tick {
    pub(super) fn widened(&self) -> Tick<BigUint> {
        Tick { births: self.births.into(), population: self.population.into(), hash: self.hash }
    }
}

/// The values of the `COUNT` parameter of an engine's pass: whether it fills in its ticks, which takes time.
pub(super) const COUNTED: bool = true;
pub(super) const UNCOUNTED: bool = false;
