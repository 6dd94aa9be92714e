//! How large a host lets a map or an invasion be.

use crate::error::Error;

/// How much a map or an invasion may hold. Values above [`Limits::MAX`] count as those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Cities on a map. Each takes about 60 bytes beside the map's text.
    pub cities: u32,
    /// Aliens in an invasion. Each takes about 20 bytes.
    pub aliens: u32,
}

impl Limits {
    /// The most that the engine can hold: a city's number has 27 bits, and its count of aliens has 28.
    pub const MAX: Self = Self { cities: 100_000_000, aliens: 100_000_000 };

    pub(crate) fn max_cities(&self) -> u32 {
        self.cities.min(Self::MAX.cities)
    }

    pub(crate) fn check_cities(&self, count: u64) -> Result<(), Error> {
        check_limit("cities", count, self.max_cities())
    }
}

pub(crate) fn check_limit(what: &'static str, count: u64, limit: u32) -> Result<(), Error> {
    let limit = limit.into();
    if count > limit { Err(Error::Limit { what, limit }) } else { Ok(()) }
}
