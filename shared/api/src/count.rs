//! For `#[serde(deserialize_with)]`: a count that is read as a [`Decimal`] is, but is written as a plain number.

use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::decimal::Decimal;

pub fn required<'de, T: FromStr, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    Decimal::deserialize(deserializer).map(|count| count.0)
}

/// The field needs `#[serde(default)]` too.
pub fn optional<'de, T: FromStr, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    let count = Option::<Decimal<T>>::deserialize(deserializer)?;
    Ok(count.map(|count| count.0))
}
