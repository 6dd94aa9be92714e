//! The surface that cells live on, in Golly's notation and coordinates.

use std::fmt;

use crate::error::Error;
use crate::rect::{Rect, UNIVERSE};

/// The longest side of a bounded grid, in cells. It is Golly's, so that what we write opens there.
pub(crate) const MAX_SIDE: u64 = 2_000_000_000;

/// Where cells can live. A bounded grid is centred on the origin, and a side of 0 is infinite.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Grid {
    #[default]
    Unbounded,
    /// Everything beyond the edges is dead.
    Plane { width: u64, height: u64 },
    /// Opposite edges meet. `shift_x` slides the top and bottom edges along each other, and `shift_y` the left and
    /// right. At most one is not 0, it is smaller than its side, and then both sides are finite.
    Torus { width: u64, height: u64, shift_x: i64, shift_y: i64 },
}

impl Grid {
    /// Width and height, with 0 for an infinite side.
    pub fn size(self) -> (u64, u64) {
        match self {
            Self::Unbounded => (0, 0),
            Self::Plane { width, height } | Self::Torus { width, height, .. } => (width, height),
        }
    }

    /// The top left cell, with 0 along an infinite side.
    pub fn corner(self) -> (i128, i128) {
        let (width, height) = self.size();
        (-i128::from(width / 2), -i128::from(height / 2))
    }

    /// Every cell of the grid. An infinite side reaches as far as coordinates do.
    pub fn area(self) -> Rect {
        let (x, y) = self.corner();
        let (width, height) = self.size();
        let (x, width) = if width == 0 { (UNIVERSE.x, UNIVERSE.width) } else { (x, width.into()) };
        let (y, height) = if height == 0 { (UNIVERSE.y, UNIVERSE.height) } else { (y, height.into()) };
        Rect { x, y, width, height }
    }

    pub fn contains(self, x: i128, y: i128) -> bool {
        self.area().contains(x, y)
    }

    /// Fails if the cell is off the grid.
    pub(crate) fn check_cell(self, x: i128, y: i128) -> Result<(), Error> {
        if self.contains(x, y) {
            return Ok(());
        }
        let Rect { x: left, y: top, width, height } = self.area();
        let right = left + width as i128 - 1;
        let bottom = top + height as i128 - 1;
        Err(Error::Invalid(format!(
            "the cell ({x}, {y}) is off the grid, which runs from ({left}, {top}) to ({right}, {bottom})"
        )))
    }

    /// The grid along a finite side, and `bounds` (or one cell) along an infinite one.
    pub(crate) fn frame(self, bounds: Option<Rect>) -> Rect {
        let grid = self.area();
        let bounds = bounds.unwrap_or(Rect { x: 0, y: 0, width: 1, height: 1 });
        let (across, down) = self.size();
        let across = if across == 0 { bounds } else { grid };
        let down = if down == 0 { bounds } else { grid };
        Rect { x: across.x, width: across.width, y: down.y, height: down.height }
    }

    /// Whether a rectangle of this size can lie on the grid.
    pub(crate) fn holds(self, width: u128, height: u128) -> bool {
        width <= self.area().width && height <= self.area().height
    }

    /// Reads what follows the colon in a rule. The error completes the sentence "the rule R ...".
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let malformed = || "has a malformed grid; write :P160,90 for dead edges or :T160,90 for a torus".to_owned();
        let unsupported = |name| format!("is on a {name}, which a `Rule` cannot hold; an `Automaton` can");
        let (kind, sides) = text.split_at_checked(1).ok_or_else(malformed)?;
        let is_torus = match kind {
            "P" | "p" => false,
            "T" | "t" => true,
            "K" | "k" => return Err(unsupported("Klein bottle")),
            "C" | "c" => return Err(unsupported("cross-surface")),
            "S" | "s" => return Err(unsupported("sphere")),
            _ => return Err(malformed()),
        };
        let (first, second) = sides.split_once(',').map_or((sides, None), |(first, second)| (first, Some(second)));
        let (width, shift_x) = parse_side(first).ok_or_else(malformed)?;
        let (height, shift_y) = second.map_or(Some((width, 0)), parse_side).ok_or_else(malformed)?;
        if width.max(height) > MAX_SIDE {
            return Err(format!("has a grid with a side longer than {MAX_SIDE} cells"));
        }
        if shift_x != 0 || shift_y != 0 {
            if !is_torus || width == 0 || height == 0 {
                return Err("has a shift, which only a torus with two finite sides can have".into());
            }
            if shift_x != 0 && shift_y != 0 {
                return Err("shifts both pairs of edges; a torus can shift only one".into());
            }
            return Ok(Self::Torus {
                width,
                height,
                shift_x: shift_x % width as i64,
                shift_y: shift_y % height as i64,
            });
        }
        Ok(match (width, height) {
            (0, 0) => Self::Unbounded,
            _ if is_torus => Self::Torus { width, height, shift_x, shift_y },
            _ => Self::Plane { width, height },
        })
    }
}

/// A length and its shift, as in `30+5`.
pub(crate) fn parse_side(text: &str) -> Option<(u64, i64)> {
    let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    Some((length.parse().ok()?, if shift.is_empty() { 0 } else { shift.parse().ok()? }))
}

/// The suffix of a rule, colon included; nothing for the unbounded plane.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unbounded => Ok(()),
            Self::Plane { width, height } => write!(f, ":P{width},{height}"),
            Self::Torus { width, height, shift_x: 0, shift_y: 0 } => write!(f, ":T{width},{height}"),
            Self::Torus { width, height, shift_x: 0, shift_y } => write!(f, ":T{width},{height}{shift_y:+}"),
            Self::Torus { width, height, shift_x, .. } => write!(f, ":T{width}{shift_x:+},{height}"),
        }
    }
}
