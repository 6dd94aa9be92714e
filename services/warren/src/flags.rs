//! Readers of the values of flags that several commands have.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use warren_text::{CountError, parse_count_in};

/// A reader of counts that refuses those outside `range`.
pub fn count_in<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, CountError> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| parse_count_in(text, range.clone())
}
