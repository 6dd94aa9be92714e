//! Cells one by one, and boxes around them: the form in which objects are told apart.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Sub};

/// A cell, or a step from one cell to another. Points sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ZERO: Self = Self { x: 0, y: 0 };

    /// This cell and those within `reach` of it along both axes, in reading order.
    pub fn square(self, reach: i32) -> impl Iterator<Item = Self> {
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| self + Self { x, y }))
    }

    /// One number is quicker to compare and to hash than two.
    fn reading_order(self) -> i64 {
        (i64::from(self.y) << 32) + i64::from(self.x)
    }
}

impl Ord for Point {
    fn cmp(&self, other: &Self) -> Ordering {
        self.reading_order().cmp(&other.reading_order())
    }
}

impl PartialOrd for Point {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Point {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.reading_order().hash(state);
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<i32> for Point {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self { x: self.x * times, y: self.y * times }
    }
}

/// A rectangle, with both corners included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Area {
    pub low: Point,
    pub high: Point,
}

impl Area {
    /// Holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { low: Point { x: i32::MAX, y: i32::MAX }, high: Point { x: i32::MIN, y: i32::MIN } };

    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    #[inline(always)]
    pub fn including(self, point: Point) -> Self {
        self.union(Self { low: point, high: point })
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: Point { x: self.low.x.min(other.low.x), y: self.low.y.min(other.low.y) },
            high: Point { x: self.high.x.max(other.high.x), y: self.high.y.max(other.high.y) },
        }
    }

    pub fn moved(self, step: Point) -> Self {
        Self { low: self.low + step, high: self.high + step }
    }

    /// With `cells` more on every side.
    pub fn widened(self, cells: i32) -> Self {
        let border = Point { x: cells, y: cells };
        Self { low: self.low - border, high: self.high + border }
    }
}

/// Moves cells so that the first of them is at the origin, and gives where it was. Sorted lists of one shape become
/// equal.
pub(crate) fn move_to_origin(cells: &mut [Point]) -> Point {
    let anchor = cells.first().copied().unwrap_or_default();
    for cell in cells {
        *cell = *cell - anchor;
    }
    anchor
}
