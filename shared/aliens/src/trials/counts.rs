//! The numbers of aliens to try, as people write them.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};
use warren_text::parse_count;

use super::written::Written;
use crate::error::Error;
use crate::excerpt::excerpt;
use crate::limits::check_limit;

const MAX_POINTS: usize = 100;

const HOW_TO_WRITE: &str = "write a list as `500,4000` or `1000..9000/1000`, or with spaces: `1,500 4,000`";

/// A list of numbers of aliens, such as `500,4000` or `1000..9000/1000`. It is kept rising, without repeats.
///
/// Commas separate the numbers, so `100,400` is two. They mark thousands instead if spaces or semicolons separate the
/// numbers (`1,500 4,000`), or if a zero follows any comma (`5,000`).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "WrittenList")]
pub struct AlienCounts(Vec<u64>);

impl AlienCounts {
    pub fn as_slice(&self) -> &[u64] {
        &self.0
    }

    fn from_entries(entries: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut counts = BTreeSet::new();
        for entry in entries {
            for count in parse_entry(entry.as_ref())? {
                counts.insert(count);
                check_limit("numbers of aliens", counts.len() as u64, MAX_POINTS as u32)?;
            }
        }
        match counts.first() {
            None => Err(Error::Setting(format!("the list of numbers of aliens is empty; {HOW_TO_WRITE}"))),
            Some(0) => Err(Error::Setting("an invasion needs at least 1 alien".into())),
            Some(_) => Ok(Self(counts.into_iter().collect())),
        }
    }
}

impl FromStr for AlienCounts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = text.split(|char: char| char.is_whitespace() || char == ';');
        let words: Vec<&str> = parts.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty()).collect();
        let starts_with_zero = |piece: &str| piece.starts_with('0') && piece != "0";
        match words[..] {
            [word] if !word.split(',').skip(1).any(starts_with_zero) => Self::from_entries(word.split(',')),
            _ => Self::from_entries(words),
        }
    }
}

/// The numbers of `N`, `FIRST..LAST` or `FIRST..LAST/STEP`.
fn parse_entry(entry: &str) -> Result<impl Iterator<Item = u64> + use<>, Error> {
    let count = |text| parse_count::<u64>(text).map_err(|error| Error::Setting(format!("{error}; {HOW_TO_WRITE}")));
    let (first, last, step) = match entry.split_once("..") {
        None => (count(entry)?, count(entry)?, 1),
        Some((first, rest)) => {
            let (last, step) = rest.split_once('/').unwrap_or((rest, "1"));
            (count(first)?, count(last)?, count(step)?)
        }
    };
    if first > last || step == 0 {
        let range = excerpt(entry, 0);
        return Err(Error::Setting(format!("the range `{range}` must rise, by a step of 1 or more; {HOW_TO_WRITE}")));
    }
    Ok((first..=last).step_by(usize::try_from(step).unwrap_or(usize::MAX)))
}

impl fmt::Display for AlienCounts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counts: Vec<String> = self.0.iter().map(u64::to_string).collect();
        formatter.write_str(&counts.join(","))
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected numbers of aliens, such as [500, 4000] or \"1000..9000/1000\"")]
enum WrittenList {
    One(Written),
    Many(Vec<Written>),
}

impl TryFrom<WrittenList> for AlienCounts {
    type Error = Error;

    fn try_from(list: WrittenList) -> Result<Self, Error> {
        match list {
            WrittenList::One(text) => text.into_text().parse(),
            WrittenList::Many(entries) => Self::from_entries(entries.into_iter().map(Written::into_text)),
        }
    }
}

impl PartialSchema for AlienCounts {
    fn schema() -> RefOr<Schema> {
        let count = || ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(1));
        OneOfBuilder::new()
            .item(ArrayBuilder::new().items(count()).min_items(Some(1)).max_items(Some(MAX_POINTS)))
            .item(count())
            .item(ObjectBuilder::new().schema_type(Type::String).examples(["500,4000", "1000..9000/1000"]))
            .description(Some("Numbers of aliens: an array, one number, or a list as text. An answer has an array."))
            .into()
    }
}

impl ToSchema for AlienCounts {}
