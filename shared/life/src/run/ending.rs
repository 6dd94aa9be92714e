//! The ways in which a run can end.

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Nothing is alive.
    Extinction,
    /// The board equals the one before.
    StillLife,
    /// The board equals the one `period` generations earlier.
    Oscillator { period: u64 },
    /// The board equals the one `period` generations earlier, moved. Only on the unbounded plane.
    Spaceship { period: u64, dx: i64, dy: i64 },
    /// The generations asked for have been run.
    Limit,
    /// Only still lifes, oscillators and spaceships that can never meet again are left. The population is periodic
    /// from the generation `since`. Only on the unbounded plane, with no limit.
    Settled { since: u128 },
}
