//! Whole numbers that can pass 2^53.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use warren_text::parse_count;

/// Written as a decimal string, and read from a number, or from a string in any form that [`parse_count`] takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal<T>(pub T);

impl<T: Display> Serialize for Decimal<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr> Deserialize<'de> for Decimal<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DecimalVisitor(PhantomData))
    }
}

struct DecimalVisitor<T>(PhantomData<T>);

impl<T: FromStr> Visitor<'_> for DecimalVisitor<T> {
    type Value = Decimal<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a whole number, or one in a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        parse_count(text).map(Decimal).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        if number.abs() > (1u64 << 53) as f64 {
            return Err(E::custom("a number this large would be rounded: write it as a string"));
        }
        self.visit_str(&number.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_numbers_are_read_and_faults_are_named() {
        let read = |json| {
            serde_json::from_str::<Decimal<u64>>(json).map(|decimal| decimal.0).map_err(|error| error.to_string())
        };
        for json in
            ["1000", "\"1000\"", "1e3", "1000.0", r#""1,000""#, r#""1e3""#, r#""1000.0""#, r#""10^3""#, r#""0.1e4""#]
        {
            assert_eq!(read(json), Ok(1000));
        }
        assert_eq!(read("18446744073709551615"), Ok(u64::MAX));
        for (json, fault) in [
            ("-1", "negative"),
            ("1.5", "not a whole"),
            (r#""1,00""#, "not a whole"),
            (r#""1.25e1""#, "not a whole"),
            (r#""2^64""#, "too large"),
            ("\"18446744073709551616\"", "too large"),
            ("1e19", "as a string"),
        ] {
            assert!(read(json).unwrap_err().contains(fault), "{json}");
        }
    }
}
