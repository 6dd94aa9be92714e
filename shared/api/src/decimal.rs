//! Whole numbers that can pass 2^53.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use warren_events::excerpt;

/// Written as a decimal string, and read from a string or a number.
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
        if let Ok(number) = text.trim().parse() {
            return Ok(Decimal(number));
        }
        let digits = whole_number(text).map_err(E::custom)?;
        digits.parse().map(Decimal).map_err(|_| {
            let is_unsigned = "-1".parse::<T>().is_err();
            let fault = if digits.starts_with('-') && is_unsigned { "is negative" } else { "is too large" };
            E::custom(format!("`{}` {fault}", excerpt(text.trim(), 50)))
        })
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

/// The plain digits, with any sign, of a number that is written as `5000`, `5,000`, `5000.0`, `5e3` or `2^40`.
fn whole_number(text: &str) -> Result<String, String> {
    let text = text.trim();
    let refusal = |fault: &str| format!("`{}` {fault}", excerpt(text, 50));
    let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let power = |base: &str, exponent: &str| base.parse::<u128>().ok()?.checked_pow(exponent.parse().ok()?);

    if let Some((base, exponent)) = unsigned.split_once('^').filter(|&(a, b)| is_digits(a) && is_digits(b)) {
        return Ok(format!("{sign}{}", power(base, exponent).ok_or_else(|| refusal("is too large"))?));
    }
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_grouped = whole.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let whole = whole.replace([',', '_'], "");
    let exponent = exponent.strip_prefix('+').unwrap_or(exponent);
    if !is_grouped || ![&whole, fraction, exponent].into_iter().all(is_digits) {
        return Err(refusal("is not a whole number"));
    }
    // No integer type has more than 39 digits.
    let exponent =
        exponent.parse().ok().filter(|&places: &usize| places < 40).ok_or_else(|| refusal("is too large"))?;
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > exponent {
        return Err(refusal("is not a whole number"));
    }
    Ok(format!("{sign}{whole}{fraction:0<exponent$}"))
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
