//! What the stepping engines report of each generation.

/// One generation, as counted while computing it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tick {
    pub births: u64,
    pub population: u64,
    /// Equal for equal boards that one engine has computed.
    pub hash: u64,
}

/// The values of the `COUNT` parameter of an engine's pass: whether it fills in its ticks, which takes time.
pub(super) const COUNTED: bool = true;
pub(super) const UNCOUNTED: bool = false;
