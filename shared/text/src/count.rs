//! The one reader of counts, for flags, prompts, queries and JSON alike. It never rounds.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

const GROUP_SEPARATORS: [char; 2] = [',', '_'];
/// The decimal digits of `u128::MAX`, the widest integer.
const MOST_DIGITS: usize = 39;
/// How much of a bad count the error quotes.
const QUOTED_CHARS: usize = 50;

/// Why a text is not a count. The message quotes the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CountError {
    quoted: String,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    NotWhole,
    Negative,
    TooLarge,
    Outside { least: String, most: String },
}

/// Reads `5000`, `5,000`, `5e3`, `5000.0` or `2^40` as `T`, which is an integer type.
pub fn parse_count<T: FromStr>(text: &str) -> Result<T, CountError> {
    read(text.trim()).map_err(|fault| CountError::new(text, fault))
}

/// As [`parse_count`], for a count that must be within a range.
pub fn parse_count_in<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, CountError> {
    let fault = match read(text.trim()) {
        Ok(count) if range.contains(&count) => return Ok(count),
        Err(Fault::NotWhole) => Fault::NotWhole,
        _ => Fault::Outside { least: range.start().to_string(), most: range.end().to_string() },
    };
    Err(CountError::new(text, fault))
}

fn read<T: FromStr>(text: &str) -> Result<T, Fault> {
    if let Ok(plain) = text.parse() {
        return Ok(plain);
    }
    let (is_negative, unsigned) = split_sign(text);
    let magnitude = match unsigned.split_once('^') {
        Some((base, exponent)) => read_power(base, exponent)?,
        None => read_decimal(unsigned)?,
    };
    if !is_negative || magnitude == 0 {
        return magnitude.to_string().parse().map_err(|_| Fault::TooLarge);
    }
    let is_signed_type = "-1".parse::<T>().is_ok();
    format!("-{magnitude}").parse().map_err(|_| if is_signed_type { Fault::TooLarge } else { Fault::Negative })
}

fn read_power(base: &str, exponent: &str) -> Result<u128, Fault> {
    if !is_digits(base) {
        return Err(Fault::NotWhole);
    }
    let exponent = read_exponent(exponent)?;
    if exponent < 0 {
        return Err(Fault::NotWhole);
    }
    let base: u128 = base.parse().map_err(|_| Fault::TooLarge)?;
    base.checked_pow(exponent.try_into().unwrap_or(u32::MAX)).ok_or(Fault::TooLarge)
}

/// Digits, with any of thousands separators, a fraction and a power of ten.
fn read_decimal(text: &str) -> Result<u128, Fault> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (grouped, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    // `1,5` is more likely a decimal fraction than 15.
    let is_in_threes = grouped.split(GROUP_SEPARATORS).skip(1).all(|group| group.len() == 3);
    let whole = grouped.replace(GROUP_SEPARATORS, "");
    if !is_in_threes || !is_digits(&whole) || !is_digits(fraction) {
        return Err(Fault::NotWhole);
    }
    let exponent = read_exponent(exponent)?;

    let digits = whole + fraction;
    let without_end_zeros = digits.trim_end_matches('0');
    if without_end_zeros.is_empty() {
        return Ok(0);
    }
    let end_zeros = digits.len() - without_end_zeros.len();
    let power_of_ten = exponent.saturating_add(end_zeros as i64 - fraction.len() as i64);
    if power_of_ten < 0 {
        return Err(Fault::NotWhole);
    }
    if power_of_ten >= MOST_DIGITS as i64 {
        return Err(Fault::TooLarge);
    }
    let factor: u128 = without_end_zeros.parse().map_err(|_| Fault::TooLarge)?;
    factor.checked_mul(10u128.pow(power_of_ten as u32)).ok_or(Fault::TooLarge)
}

/// An exponent too long for the type is cut down to its largest value, which is refused just the same.
fn read_exponent(text: &str) -> Result<i64, Fault> {
    let (is_negative, digits) = split_sign(text);
    if !is_digits(digits) {
        return Err(Fault::NotWhole);
    }
    let magnitude = digits.parse().unwrap_or(i64::MAX);
    Ok(if is_negative { -magnitude } else { magnitude })
}

/// Whether the text starts with a minus, and the text after any sign.
fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl CountError {
    fn new(text: &str, fault: Fault) -> Self {
        let mut chars = text.trim().chars().map(|char| if char.is_control() { '\u{fffd}' } else { char });
        let mut quoted: String = chars.by_ref().take(QUOTED_CHARS).collect();
        if chars.next().is_some() {
            quoted.push('…');
        }
        Self { quoted, fault }
    }
}

impl Display for CountError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` ", self.quoted)?;
        match &self.fault {
            Fault::NotWhole => formatter.write_str("is not a whole number, such as 5000, 5e3 or 2^40"),
            Fault::Negative => formatter.write_str("is negative"),
            Fault::TooLarge => formatter.write_str("is too large"),
            Fault::Outside { least, most } => write!(formatter, "is not from {least} to {most}"),
        }
    }
}

impl std::error::Error for CountError {}
