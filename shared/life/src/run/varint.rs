//! Counts of any size in a saved run: seven bits a byte, lowest first. That is how postcard writes `u64` and `u128`,
//! so a run that was saved with counts of those types reads the same.

use std::fmt;

use num_bigint::BigUint;
use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserializer, Serializer};

/// Enough for every cell of space in every generation of a run.
const MAX_BYTES: usize = 48;

/// Set in each byte but the last.
const MORE: u8 = 0x80;

pub(super) fn serialize<S: Serializer>(count: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    let digits = count.to_radix_le(MORE.into());
    let mut bytes = serializer.serialize_tuple(digits.len())?;
    for (number, digit) in (1..).zip(&digits) {
        bytes.serialize_element(&if number < digits.len() { digit | MORE } else { *digit })?;
    }
    bytes.end()
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
    deserializer.deserialize_tuple(MAX_BYTES, CountVisitor)
}

struct CountVisitor;

impl<'de> Visitor<'de> for CountVisitor {
    type Value = BigUint;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a count")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<BigUint, A::Error> {
        let mut count = BigUint::ZERO;
        let mut shift = 0;
        while let Some(byte) = bytes.next_element::<u8>()? {
            count += BigUint::from(byte & !MORE) << shift;
            if byte & MORE == 0 {
                return Ok(count);
            }
            shift += 7;
        }
        Err(A::Error::custom("a count is too long"))
    }
}
