//! A share of a map's cities.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, SchemaType, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::written::Written;
use crate::error::Error;
use crate::excerpt::excerpt;

const MILLION: u32 = 1_000_000;

/// A share above nothing and up to all, written as `50%` or `0.5`. It is kept to the nearest millionth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "String")]
pub struct Share {
    millionths: u32,
}

impl Share {
    /// This share of `whole`, not rounded.
    pub(crate) fn of(self, whole: u32) -> f64 {
        f64::from(self.millionths) * f64::from(whole) / f64::from(MILLION)
    }

    /// The smallest whole number that is at least this share of `whole`.
    pub(crate) fn at_least_of(self, whole: u128) -> u128 {
        whole.saturating_mul(self.millionths.into()).div_ceil(MILLION.into())
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (number, whole) = match text.trim().strip_suffix('%') {
            Some(percentage) => (percentage, 100.0),
            None => (text, 1.0),
        };
        match number.trim().parse::<f64>().map(|number| (number / whole * f64::from(MILLION)).round()) {
            Ok(millionths) if (1.0..=f64::from(MILLION)).contains(&millionths) => {
                Ok(Self { millionths: millionths as u32 })
            }
            _ => Err(Error::Setting(format!(
                "`{}` is not a share from 0.0001% to 100%; write it as 50% or 0.5",
                excerpt(text, 0)
            ))),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}%", f64::from(self.millionths) / f64::from(MILLION / 100))
    }
}

impl TryFrom<Written> for Share {
    type Error = Error;

    fn try_from(written: Written) -> Result<Self, Error> {
        written.into_text().parse()
    }
}

impl From<Share> for String {
    fn from(share: Share) -> Self {
        share.to_string()
    }
}

impl PartialSchema for Share {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(SchemaType::from_iter([Type::String, Type::Number]))
            .description(Some("A share of the cities, such as `50%` or 0.5. An answer has the percentage."))
            .examples(["50%"])
            .into()
    }
}

impl ToSchema for Share {}
