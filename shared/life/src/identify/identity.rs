//! The answer to "what is this pattern?", as programs get it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::objects::{greatest_common_divisor, name_of};
use crate::point::Point;
use crate::rules::Automaton;

/// What a pattern is, or becomes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Identity {
    pub kind: PatternKind,
    pub rule: String,
    /// Of the whole board. For linear growth, of the gun or puffer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<u64>,
    /// How far a spaceship or a puffer moves to the right in a period.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dx: Option<i64>,
    /// How far it moves down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dy: Option<i64>,
    /// Such as `c/4 diagonal`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<String>,
    /// After how many generations the board is just its final objects, on their final courses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lifespan: Option<u64>,
    /// If just one object is left: Catagolue's code for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub apgcode: Option<String>,
    /// If just one object is left, and it is well known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What is left, commonest first.
    pub objects: Vec<ObjectCount>,
    /// Why the kind is unknown, or the objects are not listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// `settled` is several objects that move apart. `linear-growth` is a gun or a puffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PatternKind {
    Extinction,
    StillLife,
    Oscillator,
    Spaceship,
    Settled,
    LinearGrowth,
    Unknown,
}

/// How many there are of one object, in any phase and orientation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ObjectCount {
    pub apgcode: String,
    #[schema(required = true)]
    pub name: Option<String>,
    pub count: u64,
}

impl Identity {
    /// How many generations a pattern is followed for, unless the caller says otherwise.
    pub const DEFAULT_GENERATIONS: u64 = 1 << 17;
    /// A larger budget counts as this.
    pub const MAX_GENERATIONS: u64 = 1 << 24;

    pub(super) fn new(kind: PatternKind, rule: &Automaton) -> Self {
        Self {
            kind,
            rule: rule.to_string(),
            period: None,
            dx: None,
            dy: None,
            speed: None,
            lifespan: None,
            apgcode: None,
            name: None,
            objects: Vec::new(),
            reason: None,
        }
    }

    pub(super) fn unknown(rule: &Automaton, reason: String) -> Self {
        Self { reason: Some(reason), ..Self::new(PatternKind::Unknown, rule) }
    }

    /// Sets the period and the speed. In each period it moves by `step` times `steps`.
    pub(super) fn repeating(self, period: u64, step: Point, steps: u64) -> Self {
        if step == Point::ZERO {
            return Self { period: Some(period), ..self };
        }
        let dx = i64::from(step.x) * steps as i64;
        let dy = i64::from(step.y) * steps as i64;
        Self { period: Some(period), dx: Some(dx), dy: Some(dy), speed: Some(speed(dx, dy, period)), ..self }
    }

    /// Takes one apgcode for each object.
    pub(super) fn with_objects<'a>(mut self, apgcodes: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = BTreeMap::<&str, u64>::new();
        for apgcode in apgcodes {
            *counts.entry(apgcode).or_default() += 1;
        }
        let object =
            |(apgcode, count): (&str, u64)| ObjectCount { apgcode: apgcode.into(), name: name_of(apgcode), count };
        self.objects = counts.into_iter().map(object).collect();
        self.objects.sort_by_key(|object| Reverse(object.count));
        if let [ObjectCount { apgcode, name, count: 1 }] = &self.objects[..] {
            self.apgcode = Some(apgcode.clone());
            self.name = name.clone();
        }
        self
    }
}

/// As Life's players write it, where c is one cell a generation.
fn speed(dx: i64, dy: i64, period: u64) -> String {
    let long = dx.unsigned_abs().max(dy.unsigned_abs());
    let short = dx.unsigned_abs().min(dy.unsigned_abs());
    let divisor = [long, short].into_iter().fold(period, greatest_common_divisor);
    let [long, short, period] = [long, short, period].map(|number| number / divisor);
    let (cells, direction) = match short {
        0 => (long.to_string(), "orthogonal"),
        _ if short == long => (long.to_string(), "diagonal"),
        _ => (format!("({long},{short})"), "oblique"),
    };
    let cells = if cells == "1" { "" } else { &cells };
    if period == 1 { format!("{cells}c {direction}") } else { format!("{cells}c/{period} {direction}") }
}

impl fmt::Display for PatternKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Extinction => "extinction",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Settled => "settled",
            Self::LinearGrowth => "linear-growth",
            Self::Unknown => "unknown",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::speed;

    #[test]
    fn speeds_are_in_lowest_terms() {
        assert_eq!(speed(1, -1, 4), "c/4 diagonal");
        assert_eq!(speed(-2, 0, 4), "c/2 orthogonal");
        assert_eq!(speed(0, 2, 5), "2c/5 orthogonal");
        assert_eq!(speed(-1, 2, 6), "(2,1)c/6 oblique");
        assert_eq!(speed(1, 0, 1), "c orthogonal");
    }
}
