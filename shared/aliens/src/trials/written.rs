//! A number in JSON or in a query, where it may also be text.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or text")]
pub enum Written {
    Whole(u64),
    Fraction(f64),
    Text(String),
}

impl Written {
    pub fn into_text(self) -> String {
        match self {
            Self::Whole(number) => number.to_string(),
            Self::Fraction(number) => number.to_string(),
            Self::Text(text) => text,
        }
    }
}
