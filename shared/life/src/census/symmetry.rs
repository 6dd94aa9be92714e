//! The symmetries of apgsearch's soups.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::error::Error;
use crate::point::Point;
use crate::quote::quoted;

/// How a soup is put together from copies of a random 16x16 square. The names are Catagolue's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub struct Symmetry {
    // Without `skip`, serde would take the name to be borrowed from the input, and accept only `'static` input.
    #[serde(skip)]
    name: &'static str,
    #[serde(skip)]
    copies: &'static [(Part, Mirror)],
}

/// What is copied from the random square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    Transposed,
    /// The half with x >= y, and its transpose.
    Upper,
    /// The half with x <= y, and its transpose.
    Lower,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mirror {
    None,
    LeftRight,
    TopBottom,
    Both,
}

const C1: &[(Part, Mirror)] = &[(Part::Whole, Mirror::None)];
const C2: &[(Part, Mirror)] = &[(Part::Whole, Mirror::None), (Part::Whole, Mirror::Both)];
const C2_TRANSPOSED: &[(Part, Mirror)] = &[(Part::Transposed, Mirror::None), (Part::Transposed, Mirror::Both)];
const C4: &[(Part, Mirror)] = &[
    (Part::Whole, Mirror::None),
    (Part::Whole, Mirror::Both),
    (Part::Transposed, Mirror::LeftRight),
    (Part::Transposed, Mirror::TopBottom),
];
const D2_PLUS: &[(Part, Mirror)] = &[(Part::Whole, Mirror::None), (Part::Whole, Mirror::TopBottom)];
const D2_CROSS: &[(Part, Mirror)] = &[(Part::Upper, Mirror::None)];
const D4_PLUS: &[(Part, Mirror)] = &[
    (Part::Whole, Mirror::None),
    (Part::Whole, Mirror::Both),
    (Part::Whole, Mirror::LeftRight),
    (Part::Whole, Mirror::TopBottom),
];
const D4_CROSS: &[(Part, Mirror)] = &[
    (Part::Upper, Mirror::None),
    (Part::Upper, Mirror::Both),
    (Part::Lower, Mirror::LeftRight),
    (Part::Lower, Mirror::TopBottom),
];
const D8: &[(Part, Mirror)] = &[
    (Part::Upper, Mirror::None),
    (Part::Upper, Mirror::Both),
    (Part::Upper, Mirror::LeftRight),
    (Part::Upper, Mirror::TopBottom),
];

impl Symmetry {
    pub const ALL: [Self; 16] = [
        Self { name: "C1", copies: C1 },
        Self { name: "C2_1", copies: C2 },
        Self { name: "C2_2", copies: C2_TRANSPOSED },
        Self { name: "C2_4", copies: C2 },
        Self { name: "C4_1", copies: C4 },
        Self { name: "C4_4", copies: C4 },
        Self { name: "D2_+1", copies: D2_PLUS },
        Self { name: "D2_+2", copies: D2_PLUS },
        Self { name: "D2_x", copies: D2_CROSS },
        Self { name: "D4_+1", copies: D4_PLUS },
        Self { name: "D4_+2", copies: D4_PLUS },
        Self { name: "D4_+4", copies: D4_PLUS },
        Self { name: "D4_x1", copies: D4_CROSS },
        Self { name: "D4_x4", copies: D4_CROSS },
        Self { name: "D8_1", copies: D8 },
        Self { name: "D8_4", copies: D8 },
    ];

    /// How many equal parts a soup has: 1, 2, 4 or 8. It is the digit after the name's letter.
    pub(super) fn order(self) -> u64 {
        (self.name.as_bytes()[1] - b'0').into()
    }

    /// The sorted cells of the soup that is made from the live cells of `square`.
    pub(super) fn arrange(self, square: &[Point], seed: &str) -> Vec<Point> {
        // apgsearch has made this one soup in two ways, and tells them apart by the seed.
        let copies = if self.copies == C2_TRANSPOSED && seed.starts_with("l_") { C2 } else { self.copies };
        let mut cells = Vec::with_capacity(copies.len() * square.len());
        for &(part, mirror) in copies {
            cells.extend(part.of(square).into_iter().map(|cell| mirror.reflect(cell, self.centre())));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Twice the centre of symmetry. A name ends in the number of cells that touch that centre.
    fn centre(self) -> Point {
        match self.name {
            "D2_+2" => Point { x: 0, y: -1 },
            name if name.ends_with('2') => Point { x: -1, y: 0 },
            name if name.ends_with('4') => Point { x: -1, y: -1 },
            _ => Point::ZERO,
        }
    }
}

impl Part {
    fn of(self, square: &[Point]) -> Vec<Point> {
        let cells = square.iter().copied();
        let transposed = |cell: Point| Point { x: cell.y, y: cell.x };
        match self {
            Self::Whole => cells.collect(),
            Self::Transposed => cells.map(transposed).collect(),
            Self::Upper => cells.filter(|cell| cell.x >= cell.y).flat_map(|cell| [cell, transposed(cell)]).collect(),
            Self::Lower => cells.filter(|cell| cell.x <= cell.y).flat_map(|cell| [cell, transposed(cell)]).collect(),
        }
    }
}

impl Mirror {
    fn reflect(self, cell: Point, twice_the_centre: Point) -> Point {
        let opposite = twice_the_centre - cell;
        match self {
            Self::None => cell,
            Self::LeftRight => Point { x: opposite.x, y: cell.y },
            Self::TopBottom => Point { x: cell.x, y: opposite.y },
            Self::Both => opposite,
        }
    }
}

/// `C1`, which is no symmetry at all.
impl Default for Symmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    /// In any case. A space stands for `+`, as it does in a web address.
    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().replace(' ', "+");
        Self::ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(&name)).ok_or_else(|| {
            let names = Self::ALL.map(|known| known.name).join(", ");
            Error::Invalid(format!("there is no symmetry {}; choose from {names}", quoted(text)))
        })
    }
}

impl TryFrom<String> for Symmetry {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Symmetry> for &'static str {
    fn from(symmetry: Symmetry) -> Self {
        symmetry.name
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl PartialSchema for Symmetry {
    fn schema() -> RefOr<Schema> {
        let names = Self::ALL.map(|symmetry| symmetry.name);
        let description = "The symmetry of a soup, by Catagolue's name for it. `C1` is none.";
        ObjectBuilder::new().schema_type(Type::String).enum_values(Some(names)).description(Some(description)).into()
    }
}

impl ToSchema for Symmetry {}
